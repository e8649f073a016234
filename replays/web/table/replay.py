"""The replay viewer. Hands and moves count from 1 here, and move 0 is the deal."""

import re
from typing import Any

from django.utils.decorators import method_decorator
from django.utils.functional import cached_property
from django.views.decorators.gzip import gzip_page

from games import engine
from games.archive.contents import Content, content_of
from games.clubs.rates import throttle
from games.common.limits import engine_language
from games.common.problems import NotFound
from replays.web.base import GamePage

# Seats in turn order, starting with the viewer's.
SIDES = ("bottom", "right", "top", "left")


class HandPage(GamePage):
    def number_in_query(self, name: str, below: int) -> int | None:
        text = self.request.GET.get(name, "")
        if text and not (re.fullmatch("[0-9]{1,9}", text) and int(text) < below):
            raise NotFound()
        return int(text) if text else None

    @cached_property
    def content(self) -> Content:
        return content_of(self.game, self.number_in_query("revision", self.game.revision_number + 1), reader=self.actor)

    @cached_property
    def seat(self) -> int | None:
        return self.number_in_query("seat", len(SIDES))

    @cached_property
    def replayer(self) -> engine.HandReplayer:
        try:
            return engine.HandReplayer(self.content.record, self.kwargs["number"] - 1)
        except IndexError:
            raise NotFound() from None


# Each frame nearly repeats the last, so the page compresses well.
@method_decorator(gzip_page, name="dispatch")
class Replay(HandPage):
    template_name = "replay/page.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        replay, record, index = self.replayer.replay(self.seat), self.content.record, self.kwargs["number"] - 1
        # The accepted verdict is the one that counts, also when a newer engine would give another.
        hand = self.content.verdict.hands[index]
        frames = engine.to_builtins(replay.frames, engine_language())
        for frame in frames:
            del frame["legal_moves"]
        return super().get_context_data(
            layout=engine.layout_of(record.variant),
            names=record.players,
            hand_count=len(record.hands),
            revision=self.content.revision,
            replay=replay,
            frames=frames,
            sides=[(side, ((self.seat or 0) + turn) % len(SIDES)) for turn, side in enumerate(SIDES)],
            hand=hand,
            showdown=record.hands[index].showdown,
            explanation=engine.explain_hand(record, index) if hand.mismatch else None,
            missed_wins=[missed for missed in self.replayer.missed_wins() if self.seat in (None, missed.seat)],
            **kwargs,
        )


class ReplayHints(HandPage):
    template_name = "replay/hints.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        throttle(self.request, "open")
        move = self.number_in_query("move", self.replayer.frame_count)
        if move is None:
            raise NotFound()
        frame = self.replayer.frame(move)
        # With all hands showing, the hints are for whoever has just moved.
        seat = self.seat if self.seat is not None else frame.move.seat if frame.move else self.replayer.verdict.dealer
        hints = self.replayer.hints(move, seat)
        return super().get_context_data(hints=hints, seat=seat, name=self.content.record.players[seat], **kwargs)
