"""Pairing a file's rows with those that its source had before. A row has no id, so this goes by likeness."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from math import gcd
from typing import Any, TypeVar

# A player's primary key, or the key of a name that no one player goes by.
Person = int | str
# Rows of one day are compared with the old ones that stand this near their place.
_REACH = 50


@dataclass(eq=False, slots=True)
class SheetGame:
    """`written` is the date as the sheet gives it, and `hands` a digest of its hands if it has any."""

    played_at: str
    totals: dict[Person, int]
    written: str = ""
    hands: str = ""
    # The old row of a new one, and the other way round.
    pair: Any = field(default=None, repr=False)
    # It is known by its key, so must not be compared.
    is_settled: bool = False
    # An old row that only a clear likeness pairs, as it may be one of those that can no longer be read.
    is_shielded: bool = False

    @property
    def day(self) -> str:
        return self.played_at[:10]

    @property
    def is_free(self) -> bool:
        return not (self.pair or self.is_settled)

    @property
    def results(self) -> Hashable:
        return frozenset(self.totals.items())

    @property
    def shape(self) -> Hashable:
        """The same under other names, and at another scale."""
        unit = gcd(*self.totals.values()) or 1
        return tuple(total // unit for total in self.totals.values())


Old = TypeVar("Old", bound=SheetGame)
New = TypeVar("New", bound=SheetGame)
Key = Callable[[SheetGame], Hashable]


def pair_unchanged(old: Sequence[SheetGame], new: Sequence[SheetGame]) -> None:
    # The hands of a row that release 1.1 stored are not known.
    pair_by(old, new, lambda row: (row.played_at, row.results, row.hands))
    pair_by([row for row in old if not row.hands], new, lambda row: (row.played_at, row.results))


def pair_changed(old: Sequence[SheetGame], last: Sequence[SheetGame], new: Sequence[SheetGame]) -> None:
    """`last` has those of the old rows that were in the latest upload."""
    shapes = {(row.written, row.shape) for row in new if row.is_free}
    # Next month's file may repeat some figures by chance. A new version of the same file repeats most of them.
    if 2 * sum(bool(row.pair) or (row.written, row.shape) in shapes for row in last) >= len(last):
        pair_by(last, new, lambda row: (row.written, row.shape))
        _pair_all(_similar(last, new, lambda row: row.written))
    # Rows that took a default date may since have been given their own.
    undated, results = [row for row in last if not row.written], {row.results for row in new if row.is_free}
    if 2 * sum(row.is_free and row.results in results for row in undated) >= len(undated):
        pair_by(undated, [row for row in new if row.written], lambda row: row.results)
    # A file that only begins on the day when the last one ended may hold that day's later games.
    is_version = any(row.pair for row in old) or {row.day for row in last} <= {row.day for row in new}
    pairs = _similar(old, new, lambda row: row.day)
    _pair_all((a, b) for a, b in pairs if is_version or a.shape == b.shape or a.totals.items() & b.totals.items())
    if 2 * sum(bool(row.pair) for row in last) >= len(last):
        _pair_redated(last, new)


def moved(last: Sequence[Old], new: Sequence[New]) -> list[tuple[Old, New]]:
    """The latest upload's games, if they have all come again in another year, or its only game on another day."""

    def key(row: SheetGame) -> Hashable:
        return row.results, len(last) > 1 and row.day[4:]

    after = _grouped(new, key)
    found = [
        pair for each, rows in _grouped(last, key).items() for pair in zip(rows, after.get(each, ()), strict=False)
    ]
    return found if 2 * len(found) > len(last) else []


def likely_revisions(old: Sequence[Old], new: Sequence[New], *, has_overlap: bool) -> list[tuple[Old, New]]:
    """Games with rows that may be other versions of them. Unless some rows were imported before, it must be clear."""
    for row in old:
        row.is_shielded = not has_overlap
    pairs = _similar(old, new, lambda row: row.day)
    return [(one, other) for one, other in pairs if not have_other_players([one], [other])]


def have_other_players(old: Iterable[SheetGame], new: Iterable[SheetGame]) -> bool:
    before, now = ({person for row in rows for person in row.totals} for rows in (old, new))
    return bool(before and now) and 2 * len(before & now) <= min(len(before), len(now))


def pair(old: SheetGame, new: SheetGame) -> None:
    old.pair, new.pair = new, old


def _pair_all(pairs: Iterable[tuple[SheetGame, SheetGame]]) -> None:
    for old, new in pairs:
        pair(old, new)


def _grouped(rows: Iterable[Old], key: Key) -> dict[Hashable, list[Old]]:
    groups = defaultdict(list)
    for row in rows:
        if row.is_free:
            groups[key(row)].append(row)
    return groups


def pair_by(old: Sequence[SheetGame], new: Sequence[SheetGame], key: Key) -> None:
    if before := _grouped(old, key):
        for value, rows in _grouped(new, key).items():
            _pair_all(zip(before.get(value, ()), rows, strict=False))


def _similar(old: Sequence[Old], new: Sequence[New], key: Key) -> Iterator[tuple[Old, New]]:
    """The likest first, and each row once."""
    before, taken = _grouped(old, key), set[SheetGame]()
    for value, rows in _grouped(new, key).items() if before else ():
        olds = list(enumerate(before.get(value, ())))
        rivals = [
            (-likeness, abs(place - at), place, one, other)
            for place, other in enumerate(rows)
            for at, one in olds[max(place - _REACH, 0) : place + _REACH]
            if (likeness := _likeness(one, other))
        ]
        for *_rank, one, other in sorted(rivals, key=lambda rival: rival[:3]):
            if taken.isdisjoint((one, other)):
                taken |= {one, other}
                yield one, other


def _likeness(old: SheetGame, new: SheetGame) -> int:
    """0 for rows that are different games."""
    size = max(len(old.totals), len(new.totals))
    players, figures = len(old.totals.keys() & new.totals.keys()), len(old.totals.items() & new.totals.items())
    has_shape = old.shape == new.shape
    is_clear = has_shape or 2 * figures >= size
    is_likely = (players == size and old.played_at == new.played_at) or (2 * players > size and figures)
    return players + 2 * figures + size * has_shape if is_clear or (is_likely and not old.is_shielded) else 0


def _pair_redated(old: Sequence[SheetGame], new: Sequence[SheetGame]) -> None:
    """A row whose date was fixed has most of its figures still, and follows the same row as before."""
    following = dict(pairwise([None, *old]))
    for above, row in zip([None, *new], new, strict=False):
        if row.is_free and (not above or above.pair):
            other = following.get(above and above.pair)
            if other and other.is_free and 2 * len(other.totals.items() & row.totals.items()) >= len(row.totals):
                pair(other, row)
