"""The running totals of each span of time, and posting changed games to them."""

from calendar import monthrange
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date
from typing import NamedTuple, Self

import msgspec
from django.db.models import Q
from msgspec import Struct
from msgspec.json import encode

from games.models.blobs import pack, unpack
from replays.models.standings import Ledger, LedgerEntry, LeftOutTotal, PlayerTotal, RatingTotal
from replays.standings.rating import RatingSums, fit_ratings
from replays.standings.tallies import GameResult, Tally, decode_result

# Raise it when what is stored, or how it is counted, changes. Workers then rebuild every ledger.
METHOD = 6
# A span is a number: 0 for all time, negative for a season, and positive for a month.
ALL_TIME = 0
# Totals are kept by the size of the table. Ratings are kept for all sizes together, and for each but the usual one.
ALL_SIZES, USUAL_SIZE = 0, 4
# The most points that a curve has, however long the history.
MAX_STEPS = 60

_decode_tally = msgspec.json.Decoder(Tally).decode


def season_span(season_id: int) -> int:
    return -season_id


def month_span(day: date) -> int:
    return 12 * day.year + day.month - 1


def spans_holding(day: date, season_id: int | None) -> list[int]:
    return [ALL_TIME, month_span(day), *([season_span(season_id)] if season_id else [])]


def split_range(first: date, last: date) -> tuple[tuple[int, int], list[tuple[date, date]]]:
    """The first and last months that lie wholly in the range, and the runs of days left over at its ends."""
    first_month = month_span(first) + (first.day > 1)
    last_month = month_span(last) - (last < _end_of_month(last))
    if first_month > last_month:
        return (first_month, last_month), [(first, last)]
    ends = []
    if first_month > month_span(first):
        ends.append((first, _end_of_month(first)))
    if last_month < month_span(last):
        ends.append((last.replace(day=1), last))
    return (first_month, last_month), ends


def _end_of_month(day: date) -> date:
    return day.replace(day=monthrange(day.year, day.month)[1])


class Curve(Struct, array_like=True):
    """Points gained in runs of 2**`scale` days, each under the last of its days that was played.

    Runs of one scale fit exactly into those of the next, so curves can be joined without going back to the days.
    """

    gains: dict[int, int] = {}
    scale: int = 0

    @classmethod
    def of(cls, gains: Mapping[int, int], scale: int = 0) -> Self:
        """At the finest scale, from `scale` up, that needs no more than MAX_STEPS."""
        days = sorted(gains)
        while len(last_days := {day >> scale: day for day in days}) > MAX_STEPS:
            scale += 1
        steps = dict.fromkeys(last_days.values(), 0)
        for day in days:
            steps[last_days[day >> scale]] += gains[day]
        return cls(steps, scale)

    @classmethod
    def joined(cls, curves: Iterable["Curve"]) -> Self:
        gains: Counter[int] = Counter()
        scale = 0
        for curve in curves:
            gains.update(curve.gains)
            scale = max(scale, curve.scale)
        return cls.of(gains, scale)

    def along(self, axis: "Curve") -> list[int]:
        """The gain at each step of a curve that this one was joined into."""
        gains = dict.fromkeys((day >> axis.scale for day in axis.gains), 0)
        for day, points in self.gains.items():
            gains[day >> axis.scale] += points
        return list(gains.values())


@dataclass
class LedgerChange:
    """What some games add to one span's totals."""

    tallies: defaultdict[int, Tally] = field(default_factory=lambda: defaultdict(Tally))
    left_out: Counter[str] = field(default_factory=Counter)


class _Board(NamedTuple):
    variant: str
    span: int
    seats: int


class Posting:
    """Brings a ledger up to date with some games. Rows are computed first, so `save` holds the lock only to write."""

    def __init__(self, ledger: Ledger, results: Mapping[int, GameResult]) -> None:
        self.ledger = ledger
        self.entries: list[LedgerEntry] = []
        self.totals: list[PlayerTotal] = []
        self.left_out: list[LeftOutTotal] = []
        self.ratings: list[RatingTotal] = []
        self.emptied: list[Q] = []
        self._differences: defaultdict[_Board, LedgerChange] = defaultdict(LedgerChange)
        self._rating_sums: defaultdict[_Board, RatingSums] = defaultdict(RatingSums)

        stored = ledger.entries.filter(game_id__in=results).values_list("game_id", "data")
        before = {game_id: decode_result(data) for game_id, data in stored}
        for game_id, result in results.items():
            if result != before.get(game_id):
                if game_id in before:
                    self._count(before[game_id], -1)
                self._count(result, 1)
                entry = LedgerEntry(ledger_id=ledger.pk, game_id=game_id, day=result.day, data=encode(result))
                self.entries.append(entry)
        while self._differences:
            board, difference = self._differences.popitem()
            self._total(board, difference.tallies)
            self._leave_out(board, difference.left_out)
        while self._rating_sums:
            self._rate(*self._rating_sums.popitem())

    def save(self) -> None:
        span = ["ledger", *_Board._fields]
        LedgerEntry.objects.bulk_create(
            self.entries, update_conflicts=True, unique_fields=["ledger", "game_id"], update_fields=["day", "data"]
        )
        PlayerTotal.objects.bulk_create(
            self.totals,
            update_conflicts=True,
            unique_fields=[*span, "player_id"],
            update_fields=["figures", "curve", "tally"],
        )
        LeftOutTotal.objects.bulk_create(
            self.left_out, update_conflicts=True, unique_fields=span, update_fields=["counts"]
        )
        RatingTotal.objects.bulk_create(
            self.ratings, update_conflicts=True, unique_fields=span, update_fields=["sums", "ratings"]
        )
        for emptied in self.emptied:
            self.ledger.totals.filter(emptied).delete()

    def _count(self, result: GameResult, sign: int) -> None:
        tallies = {player: Tally.of(result, seat) for seat, player in enumerate(result.players)}
        for span in spans_holding(result.day, result.season_id):
            difference = self._differences[_Board(result.variant, span, result.seats)]
            for seats in {ALL_SIZES, result.seats} - {USUAL_SIZE}:
                result.count_in(self._rating_sums[_Board(result.variant, span, seats)], sign)
            for reason, count in result.left_out.items():
                difference.left_out[reason] += sign * count
            for player, tally in tallies.items():
                difference.tallies[player].add(tally, sign)

    def _total(self, board: _Board, differences: Mapping[int, Tally]) -> None:
        rows = self.ledger.totals.filter(**board._asdict(), player_id__in=differences)
        stored = dict(rows.values_list("player_id", "tally"))
        for player, difference in differences.items():
            tally = difference
            if player in stored:
                tally = _decode_tally(unpack(stored[player]))
                tally.add(difference)
            key = {**board._asdict(), "player_id": player}
            if not tally.places:
                self.emptied.append(Q(**key))
                continue
            derived = {"figures": encode(tally.figures()), "curve": encode(curve_of(tally))}
            self.totals.append(PlayerTotal(ledger_id=self.ledger.pk, tally=pack(encode(tally)), **key, **derived))

    def _leave_out(self, board: _Board, difference: Counter[str]) -> None:
        if any(difference.values()):
            stored = self.ledger.left_out.filter(**board._asdict()).first()
            counts = Counter(stored.counts if stored else {}) + difference
            self.left_out.append(LeftOutTotal(ledger=self.ledger, **board._asdict(), counts=counts))

    def _rate(self, board: _Board, difference: RatingSums) -> None:
        if difference != RatingSums():
            stored = self.ledger.ratings.filter(**board._asdict()).values_list("sums", flat=True).first()
            sums = unpack_rating_sums(stored) if stored else RatingSums()
            sums.add(difference)
            # A range of months, or one size of table, is fitted when it is read.
            ratings = encode(fit_ratings(sums)) if board.span <= ALL_TIME and board.seats == ALL_SIZES else b""
            key = {"ledger_id": self.ledger.pk, **board._asdict()}
            self.ratings.append(RatingTotal(sums=pack(encode(sums)), ratings=ratings, **key))


def unpack_rating_sums(blob: bytes | memoryview) -> RatingSums:
    return msgspec.json.decode(unpack(blob), type=RatingSums)


def curve_of(tally: Tally) -> Curve:
    return Curve.of({day: points for day, (_, points) in tally.days.items()})
