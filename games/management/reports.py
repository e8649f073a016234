"""The engine's answers, for people at a terminal."""

from collections.abc import Sequence
from typing import IO, cast

from django.core.management.base import OutputWrapper
from django.utils.translation import gettext as _
from rich import box
from rich.console import Console
from rich.table import Table

from games import engine

_COLOURS = {"verified": "green", "unverified": "yellow", "incomplete": "yellow"}


class Printout:
    def __init__(self, out: OutputWrapper, language: str, *, colour: bool) -> None:
        self.language = language
        out.ending = ""
        # No markup: names are the users' own text.
        self._console = Console(
            file=cast(IO[str], out), no_color=not colour, markup=False, emoji=False, highlight=False
        )

    def line(self, text: str | engine.Message = "", style: str | None = None) -> None:
        self._console.print(self._words(text), style=style, soft_wrap=True)

    def heading(self, text: str) -> None:
        self.line(f"== {text}", "dim")

    def table(self, headers: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
        table = Table(box=box.SIMPLE_HEAD, show_edge=False)
        for header, value in zip(headers, rows[0], strict=True):
            table.add_column(header, justify="right" if isinstance(value, int) else "left", overflow="fold")
        for row in rows:
            table.add_row(*map(self._words, row))
        self._console.print(table)

    def unreadable(self, unreadable: engine.Unreadable) -> None:
        self.line(_("Unreadable"), "bold red")
        for fault in unreadable.faults:
            pointer = "" if fault.line else "".join(sign for sign in fault.pointer if sign.isprintable())
            self.line(f"  {pointer}{': ' if pointer else ''}{self._words(fault.message)}")

    def score(self, score: engine.Score) -> None:
        if score.error:
            self.line(_("No win"), "bold red")
            self._fault(score.error)
            return
        self.line(_("Points: %(points)s") % {"points": score.points}, "bold green")
        self._win(score)
        if score.deltas:
            self._payments(engine.Seating(len(score.deltas)).names(self.language), score.deltas)

    def verdict(self, record: engine.Record, verdict: engine.Verdict) -> None:
        for number, hand in enumerate(verdict.hands, 1):
            self._hand(number, hand, record.players)
            self.line()
        self.line(_("Game: %(status)s") % {"status": self._status(verdict.status)}, _style(verdict.status))
        if record.totals is None:
            rows = list(zip(record.seating.names(self.language), record.players, verdict.totals, strict=True))
            self.table((_("Seat"), _("Player"), _("Total")), rows)
        else:
            self.table((_("Player"), _("Total")), list(zip(record.players, verdict.totals, strict=True)))
        if verdict.imbalance:
            self.line(engine.Message("note.unbalanced", total=verdict.imbalance), "red")

    def hints(self, hints: engine.Hints) -> None:
        self.line(hints.message, "bold")
        if hints.advice:
            self.line(hints.advice.message, "bold green")
        if hints.now and hints.now.valid:
            self._win(hints.now)
        elif hints.now and hints.now.error:
            self._fault(hints.now.error)
        if rows := [(self._tile(wait.tile), wait.points, wait.unseen) for wait in (*hints.waits, *hints.if_drawn)]:
            self.table((_("Tile"), _("Points"), _("Unseen")), rows)
        for miss in hints.near_misses:
            self.line(f"{self._tile(miss.tile)}: {self._words(miss.error.message)}")
        if hints.useful and not hints.waits:
            self.table((_("Tile"), _("Unseen")), [(self._tile(each.tile), each.unseen) for each in hints.useful])
        if discards := [
            (self._tile(each.tile), each.distance, max((wait.points for wait in each.waits), default=""), each.message)
            for each in hints.discards
            if each.distance
        ]:
            self.table((_("Discard"), _("Distance"), _("Most points"), _("Then")), discards)

    def review(self, players: list[str], review: engine.GameReview) -> None:
        self.line(engine.Message("review.note"), "dim")
        for number, hand in enumerate(review.hands, 1):
            self.line(_("Hand %(number)s") % {"number": number}, "bold")
            if not hand.distances:
                self.line(_("No moves were recorded for this hand, so there is nothing to play back."))
            lines = [
                (turn.frame + 1, seat.seat, self._words(turn.message))
                for seat in hand.seats
                for turn in seat.turns
                if turn.mark in ("mistake", "choice")
            ]
            for missed in hand.missed_wins:
                message = engine.Message("review.missed_win", points=missed.points)
                lines.append((missed.frame + 1, missed.seat, self._words(message)))
            for move, seat, words in sorted(lines):
                self.line(f"  {move:>3}  {players[seat]}  {words}")
        if rows := [
            (players[each.seat], each.discards, each.best, each.choices, each.mistakes, each.missed_wins)
            for each in review.seats
        ]:
            self.table((_("Player"), _("Discards"), _("Best"), _("Choices"), _("Mistakes"), _("Wins passed up")), rows)
        for each in review.seats:
            for message in each.luck.messages:
                self.line(f"{players[each.seat]}  {self._words(message)}")

    def explanation(self, answer: engine.RequestExplanation | engine.RecordExplanation) -> None:
        if isinstance(answer, engine.RequestExplanation):
            if answer.score.valid:
                self.score(answer.score)
            self._explain_hand(answer)
            return
        if answer.message:
            self.line(answer.message)
        for number, hand in enumerate(answer.hands, 1):
            self.line(_("Hand %(number)s") % {"number": number}, "bold")
            self._explain_hand(hand)

    def _explain_hand(self, explanation: engine.HandExplanation) -> None:
        self._mismatch(explanation.mismatch)
        self.line(explanation.message)
        for place, entry in enumerate(explanation.explanations, 1):
            self.line(f"  {place}. {self._words(entry.message)}")
        if explanation.repairs_note:
            self.line(explanation.repairs_note)
        for place, repair in enumerate(explanation.repairs, 1):
            self.line(f"  {place}. {self._words(repair.message)}")

    def _hand(self, number: int, hand: engine.HandVerdict, players: list[str]) -> None:
        title = _("Hand %(number)s") % {"number": number}
        self.line(f"{title}: {self._status(hand.status)}", _style(hand.status))
        self.line(_("Dealer: %(name)s, streak %(streak)s") % {"name": players[hand.dealer], "streak": hand.streak})
        if hand.error:
            if hand.error.move is not None:
                self.line(_("At move %(number)s:") % {"number": hand.error.move + 1})
            self._fault(hand.error)
        elif hand.winner is not None:
            self.line(_("Winner: %(name)s") % {"name": players[hand.winner]})
            self._win(hand)
            if hand.points is not None:
                self.line(_("Points: %(points)s") % {"points": hand.points})
            if hand.dealer_bonus:
                self.line(_("Dealer bonus: %(points)s") % {"points": hand.dealer_bonus})
        elif hand.is_payment:
            self.line(_("A payment between seats. No hand was played."))
        elif hand.status != "incomplete" and hand.evidence != "reported" and not hand.is_abandoned:
            self.line(_("Nobody won: the wall ran out."))
        if any(hand.deltas):
            self._payments(players, hand.deltas)
        self._mismatch(hand.mismatch)
        for note in hand.notes:
            self.line(note.message)

    def _win(self, win: engine.Score | engine.HandVerdict) -> None:
        if win.reading is None or win.wild is None:
            return
        self.line(_("Wild: %(tile)s") % {"tile": self._tile(win.wild)})
        self.line("  ".join(self._group(group) for group in win.reading.groups))
        if win.items:
            self.table(
                (_("Item"), _("Points"), _("Reason")), [(item.name, item.points, item.reason) for item in win.items]
            )

    def _group(self, group: engine.Group) -> str:
        tiles = [
            self._tile(tile) + ("" if kind in (tile, None) else f"={self._tile(kind or tile)}")
            for tile, kind in zip(group.tiles, group.read_as, strict=True)
        ]
        return f"[{' '.join(tiles)}]"

    def _payments(self, names: Sequence[str], deltas: list[int]) -> None:
        payments = ", ".join(f"{name} {delta:+}" for name, delta in zip(names, deltas, strict=True))
        self.line(_("Payments: %(payments)s") % {"payments": payments})

    def _mismatch(self, mismatch: engine.Mismatch | None) -> None:
        for figure in (mismatch.points, mismatch.deltas) if mismatch else ():
            if figure:
                figures = {"claimed": figure.claimed, "computed": figure.computed}
                self.line(_("The table said %(claimed)s; the rules give %(computed)s.") % figures, "red")

    def _fault(self, fault: engine.Fault | engine.Refusal) -> None:
        self.line(f"{self._words(fault.message)} ({fault.code})")
        self.line(f"{fault.rule}: {self._words(engine.Message(f'rule.{fault.rule}'))}", "dim")

    def _tile(self, name: str) -> str:
        return self._words(engine.Message("tiles", tiles=[name]))

    def _status(self, status: engine.Status) -> str:
        return self._words(engine.Message(f"status.{status}"))

    def _words(self, value: object) -> str:
        return value.text(self.language) if isinstance(value, engine.Message) else str(value)


def _style(status: engine.Status) -> str:
    return f"bold {_COLOURS.get(status, 'red')}"
