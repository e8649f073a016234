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

from games.common.rows import upsert_rows
from games.models.blobs import pack, unpack
from replays.models.standings import Board, Ledger, LedgerEntry, LedgerTotal, LeftOutTotal
from replays.standings.tallies import GameResult, Tally, decode_result

# Raise it when what is stored, or how it is counted, changes. Workers then rebuild every ledger.
METHOD = 7
# A span is a number: 0 for all time, negative for a season, and positive for a month.
ALL_TIME = 0
USUAL_SIZE = 4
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


class _Key(NamedTuple):
    variant: str
    span: int
    seats: int


class LedgerUpdate:
    """Brings a ledger up to date with some games. Rows are computed first, so `save` holds the lock only to write."""

    def __init__(self, ledger: Ledger, results: Mapping[int, GameResult], *, adjusts: bool = False) -> None:
        """`adjusts` says that an adjustment has changed too."""
        self.ledger, self._version, self._adjusts = ledger, ledger.version + 1, adjusts
        self._entries: list[tuple[object, ...]] = []
        self._totals: list[tuple[object, ...]] = []
        self._left_out: list[LeftOutTotal] = []
        self._differences: defaultdict[_Key, LedgerChange] = defaultdict(LedgerChange)
        # The days whose results have changed, by variant and season.
        self._days: defaultdict[tuple[str, int], set[date]] = defaultdict(set)

        stored = ledger.entries.filter(game_id__in=results).values_list("game_id", "data")
        before = {game_id: decode_result(data) for game_id, data in stored}
        for game_id, result in results.items():
            if result != before.get(game_id):
                if game_id in before:
                    self._count(before[game_id], -1)
                self._count(result, 1)
                self._entries.append((ledger.pk, game_id, result.day, encode(result)))
        while self._differences:
            key, difference = self._differences.popitem()
            self._total(key, difference.tallies)
            self._leave_out(key, difference.left_out)

    def save(self) -> None:
        upsert_rows(LedgerEntry, ["ledger_id", "game_id"], ["day", "data"], self._entries)
        columns = ["figures", "curve", "tally", "version"]
        upsert_rows(LedgerTotal, ["ledger_id", *_Key._fields, "player_id"], columns, self._totals)
        LeftOutTotal.objects.bulk_create(
            self._left_out, update_conflicts=True, unique_fields=["ledger", *_Key._fields], update_fields=["counts"]
        )
        kept = {(variant, season) for variant, season_id in self._days for season in (0, season_id)}
        boards = [Board(ledger=self.ledger, variant=variant, season_id=season) for variant, season in sorted(kept)]
        Board.objects.bulk_create(boards, ignore_conflicts=True)
        touched = Q(pk__in=[])
        for (variant, season_id), days in self._days.items():
            touched |= Q(variant=variant, season_id__in=[0, season_id], first__lte=max(days), last__gte=min(days))
        self.ledger.boards.filter(Q() if self._adjusts else touched).update(changed_version=self._version)

    def _count(self, result: GameResult, sign: int) -> None:
        tallies = {player: Tally.of(result, seat) for seat, player in enumerate(result.players)}
        if tallies:
            self._days[result.variant, result.season_id or 0].add(result.day)
        for span in spans_holding(result.day, result.season_id):
            difference = self._differences[_Key(result.variant, span, result.seats)]
            for reason, count in result.left_out.items():
                difference.left_out[reason] += sign * count
            for player, tally in tallies.items():
                difference.tallies[player].add(tally, sign)

    def _total(self, key: _Key, differences: Mapping[int, Tally]) -> None:
        rows = self.ledger.totals.filter(**key._asdict(), player_id__in=differences)
        stored = dict(rows.values_list("player_id", "tally"))
        for player, difference in differences.items():
            tally = difference
            if player in stored:
                tally = _decode_tally(unpack(stored[player]))
                tally.add(difference)
            blobs = encode(tally.figures()), encode(curve_of(tally)), pack(encode(tally))
            self._totals.append((self.ledger.pk, *key, player, *blobs, self._version))

    def _leave_out(self, key: _Key, difference: Counter[str]) -> None:
        if any(difference.values()):
            stored = self.ledger.left_out.filter(**key._asdict()).first()
            counts = Counter(stored.counts if stored else {}) + difference
            self._left_out.append(LeftOutTotal(ledger=self.ledger, **key._asdict(), counts=counts))


def curve_of(tally: Tally) -> Curve:
    return Curve.of({day: points for day, (_, points) in tally.days.items()})
