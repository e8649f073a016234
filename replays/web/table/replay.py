"""The replay viewer. Hands and moves count from 1 here, and move 0 is the deal."""

import re
from typing import Any

from django.http import HttpResponse
from django.urls import reverse
from django.views.decorators.gzip import gzip_page

from games import engine
from games.archive.commitments import commitments_of
from games.archive.contents import Content, content_of
from games.clubs.rates import throttle
from games.common.limits import engine_language
from games.common.problems import NotFound
from games.models import Game
from replays.web.base import PUBLIC, Visit, index_of, page

# Seats in turn order, starting with the viewer's.
SIDES = ("bottom", "right", "top", "left")


def sides_from(seat: int, seating: engine.Seating) -> list[tuple[str, int]]:
    """Each side of the table that is taken, with its seat, when `seat` is nearest."""
    seats = (seating.after(seat, turn) for turn in seating.seats)
    return [(SIDES[seating.wind(other) - seating.wind(seat)], other) for other in seats]


class Viewer:
    """One hand of a record, from the `seat` in the query or else with all hands showing."""

    def __init__(self, visit: Visit, record: engine.Record, number: int = 1) -> None:
        self.visit, self.record, self.index = visit, record, index_of(number, len(record.hands))
        self.hand, self.replayer = record.hands[self.index], engine.HandReplayer(record, self.index)
        self.seat = _number_in_query(visit, "seat", len(record.players))

    def show(self, template: str, verdict: engine.HandVerdict, **context: Any) -> HttpResponse:
        record, replay, deal = self.record, self.replayer.replay(self.seat), self.hand.deal
        frames = engine.to_builtins(replay.frames, engine_language())
        for frame in frames:
            del frame["legal_moves"]
        if frames and self.seat is not None and "review" in self.visit.GET:
            context |= self._review()
        return self.visit.show(
            template,
            layout=engine.layout_of(record.variant),
            names=record.players,
            replay=replay,
            frames=frames,
            illegal_move=self._illegal_move(replay.error),
            sides=sides_from(self.seat or 0, record.seating),
            hand=verdict,
            hand_count=len(record.hands),
            showdown=self.hand.showdown,
            side_stakes=self.hand.side_stakes,
            explanation=engine.explain_hand(record, self.index) if verdict.mismatch or verdict.error else None,
            missed_wins=[missed for missed in self.replayer.missed_wins() if self.seat in (None, missed.seat)],
            seen_seats=[seat for seat in record.seating.seats if not deal or engine.UNSEEN not in deal[seat]],
            **context,
        )

    def show_stored(self, template: str, content: Content, hints_url: str, **context: Any) -> HttpResponse:
        held = [each for each in commitments_of(content.game) if content.is_current and each.hand == self.index]
        # The accepted verdict is the one that counts, also when a newer engine would give another.
        return self.show(template, content.verdict.hands[self.index], commitments=held, hints_url=hints_url, **context)

    def show_hints(self) -> HttpResponse:
        move = _number_in_query(self.visit, "move", self.replayer.frame_count)
        if move is None:
            raise NotFound()
        frame = self.replayer.frame(move)
        # With all hands showing, the hints are for whoever has just moved.
        seat = self.seat if self.seat is not None else frame.move.seat if frame.move else self.replayer.verdict.dealer
        hints = self.replayer.hints(move, seat)
        return self.visit.show("replay/hints.html", hints=hints, seat=seat, names=self.record.players)

    def _review(self) -> dict[str, Any]:
        review = self.replayer.review(self.seat)
        if not review.seats:
            raise NotFound()
        (reviewed,) = review.seats
        marked = [*reviewed.costliest, *(turn for turn in reviewed.turns if turn.mark == "choice")]
        return {"review": review, "reviewed": reviewed, "marked_turns": marked}

    def _illegal_move(self, fault: engine.Fault | None) -> dict[str, Any] | None:
        if fault is None or fault.move is None or not self.hand.moves:
            return None
        move = self.hand.moves[fault.move]
        is_private = move.type == "draw" and self.seat not in (None, move.seat)
        return {"type": move.type, "seat": move.seat, "tile": engine.UNSEEN if is_private else move.tile}


@gzip_page  # Each frame nearly repeats the last, so the page compresses well.
@page(get=PUBLIC, costly=["review"])
def replay(visit: Visit, game: Game, number: int) -> HttpResponse:
    content, hints_url = _content(visit, game), reverse("replay-hints", args=[game.public_id, number])
    viewer = Viewer(visit, content.shown_record, number)
    return viewer.show_stored("replay/page.html", content, hints_url, revision=content.revision)


@page(get=PUBLIC)
def hints(visit: Visit, game: Game, number: int) -> HttpResponse:
    throttle(visit.request, "open")
    return Viewer(visit, _content(visit, game).shown_record, number).show_hints()


def _content(visit: Visit, game: Game) -> Content:
    return content_of(game, _number_in_query(visit, "revision", game.revision_number + 1), reader=visit.actor)


def _number_in_query(visit: Visit, name: str, below: int) -> int | None:
    text = visit.GET.get(name, "")
    if text and not (re.fullmatch("[0-9]{1,9}", text) and int(text) < below):
        raise NotFound()
    return int(text) if text else None
