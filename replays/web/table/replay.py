"""The replay viewer. Hands and moves count from 1 here, and move 0 is the deal."""

import re
from typing import Any

from django.urls import reverse
from django.utils.decorators import method_decorator
from django.utils.functional import cached_property
from django.views.decorators.gzip import gzip_page

from games import engine
from games.archive.commitments import Commitment, commitments_of
from games.archive.contents import Content, content_of
from games.clubs.rates import throttle
from games.common.limits import engine_language
from games.common.problems import NotFound
from games.models import Game
from replays.web.base import GamePage, SitePage

# Seats in turn order, starting with the viewer's.
SIDES = ("bottom", "right", "top", "left")


def sides_from(seat: int, seating: engine.Seating) -> list[tuple[str, int]]:
    """Each side of the table that is taken, with its seat, when `seat` is nearest."""
    seats = (seating.after(seat, turn) for turn in seating.seats)
    return [(SIDES[seating.wind(other) - seating.wind(seat)], other) for other in seats]


class HandPage(SitePage):
    """A page about one hand of `record`, which a subclass finds."""

    costly = ("review",)
    record: engine.Record

    @cached_property
    def index(self) -> int:
        number: int = self.kwargs["number"]
        if not 1 <= number <= len(self.record.hands):
            raise NotFound()
        return number - 1

    def number_in_query(self, name: str, below: int) -> int | None:
        text = self.request.GET.get(name, "")
        if text and not (re.fullmatch("[0-9]{1,9}", text) and int(text) < below):
            raise NotFound()
        return int(text) if text else None

    @cached_property
    def seat(self) -> int | None:
        return self.number_in_query("seat", len(self.record.players))

    @cached_property
    def replayer(self) -> engine.HandReplayer:
        return engine.HandReplayer(self.record, self.index)

    def viewer_context(self, verdict: engine.HandVerdict) -> dict[str, Any]:
        replay, deal = self.replayer.replay(self.seat), self.record.hands[self.index].deal
        frames = engine.to_builtins(replay.frames, engine_language())
        for frame in frames:
            del frame["legal_moves"]
        return {
            "layout": engine.layout_of(self.record.variant),
            "names": self.record.players,
            "replay": replay,
            "frames": frames,
            "illegal_move": self._illegal_move(replay.error),
            "sides": sides_from(self.seat or 0, self.record.seating),
            "hand": verdict,
            "side_stakes": self.record.hands[self.index].side_stakes,
            "explanation": engine.explain_hand(self.record, self.index) if verdict.mismatch or verdict.error else None,
            "missed_wins": [missed for missed in self.replayer.missed_wins() if self.seat in (None, missed.seat)],
            "seen_seats": [seat for seat in self.record.seating.seats if not deal or engine.UNSEEN not in deal[seat]],
            **(self._review_context() if frames and self.seat is not None and "review" in self.request.GET else {}),
        }

    def _review_context(self) -> dict[str, Any]:
        review = self.replayer.review(self.seat)
        if not review.seats:
            raise NotFound()
        (reviewed,) = review.seats
        marked = [*reviewed.costliest, *(turn for turn in reviewed.turns if turn.mark == "choice")]
        return {"review": review, "reviewed": reviewed, "marked_turns": marked}

    def _illegal_move(self, fault: engine.Fault | None) -> dict[str, Any] | None:
        moves = self.record.hands[self.index].moves
        if fault is None or fault.move is None or not moves:
            return None
        move = moves[fault.move]
        is_private = move.type == "draw" and self.seat not in (None, move.seat)
        return {"type": move.type, "seat": move.seat, "tile": engine.UNSEEN if is_private else move.tile}


class HintsPage(HandPage):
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
        return super().get_context_data(hints=hints, seat=seat, names=self.record.players, **kwargs)


def commitments_to(game: Game, index: int) -> list[Commitment]:
    return [each for each in commitments_of(game) if each.hand == index]


class StoredHandPage(GamePage, HandPage):
    @cached_property
    def content(self) -> Content:
        return content_of(self.game, self.number_in_query("revision", self.game.revision_number + 1), reader=self.actor)

    @cached_property
    def record(self) -> engine.Record:  # type: ignore[override]
        return self.content.shown_record


# Each frame nearly repeats the last, so the page compresses well.
@method_decorator(gzip_page, name="dispatch")
class ReplayPage(StoredHandPage):
    template_name = "replay/page.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        revision = self.content.revision
        is_current = revision is None or revision.number == self.game.revision_number
        return super().get_context_data(
            commitments=commitments_to(self.game, self.index) if is_current else [],
            # The accepted verdict is the one that counts, also when a newer engine would give another.
            **self.viewer_context(self.content.verdict.hands[self.index]),
            hints_url=reverse("replay-hints", args=[self.game.public_id, self.index + 1]),
            hand_count=len(self.record.hands),
            revision=revision,
            showdown=self.record.hands[self.index].showdown,
            **kwargs,
        )


class ReplayHints(StoredHandPage, HintsPage):
    pass
