"""Pairing a file's rows with those that its source had before. A row has no id, so this goes by likeness."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from math import gcd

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
    pair: "SheetGame | None" = field(default=None, repr=False)
    # It was found to be a game from outside the source, or must not be compared for another reason.
    is_settled: bool = False
    # An old row that may be one of those that can no longer be read.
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


def pair_unchanged(old: Sequence[SheetGame], new: Sequence[SheetGame]) -> None:
    # The hands of a row that release 1.1 stored are not known.
    _pair_by(old, new, lambda row: (row.played_at, row.results, row.hands))
    _pair_by([row for row in old if not row.hands], new, lambda row: (row.played_at, row.results))


def pair_changed(old: Sequence[SheetGame], last: Sequence[SheetGame], new: Sequence[SheetGame]) -> None:
    """`last` has those of the old rows that were in the latest upload."""
    shapes = {(row.written, row.shape) for row in new if row.is_free}
    # Next month's file may repeat some figures by chance. A new version of the same file repeats most of them.
    if 2 * sum(bool(row.pair) or (row.written, row.shape) in shapes for row in last) >= len(last):
        _pair_by(last, new, lambda row: (row.written, row.shape))
        _pair_similar(last, new, lambda row: row.written)
    _pair_similar(old, new, lambda row: row.day)
    if 2 * sum(bool(row.pair) for row in last) >= len(last):
        _pair_redated(last, new)


def have_other_players(old: Iterable[SheetGame], new: Iterable[SheetGame]) -> bool:
    before, now = ({person for row in rows for person in row.totals} for rows in (old, new))
    return bool(before and now) and 2 * len(before & now) <= min(len(before), len(now))


def _pair(old: SheetGame, new: SheetGame) -> None:
    old.pair, new.pair = new, old


def _grouped(rows: Iterable[SheetGame], key: Callable[[SheetGame], Hashable]) -> dict[Hashable, list[SheetGame]]:
    groups = defaultdict(list)
    for row in rows:
        if row.is_free:
            groups[key(row)].append(row)
    return groups


def _pair_by(old: Sequence[SheetGame], new: Sequence[SheetGame], key: Callable[[SheetGame], Hashable]) -> None:
    if before := _grouped(old, key):
        for value, rows in _grouped(new, key).items():
            for pair in zip(before.get(value, ()), rows, strict=False):
                _pair(*pair)


def _pair_similar(old: Sequence[SheetGame], new: Sequence[SheetGame], key: Callable[[SheetGame], Hashable]) -> None:
    before = _grouped(old, key)
    for value, rows in _grouped(new, key).items() if before else ():
        rivals = [
            (-likeness, abs(place - at), place, one, other)
            for place, other in enumerate(rows)
            for at, one in enumerate(
                before.get(value, [])[max(place - _REACH, 0) : place + _REACH], max(place - _REACH, 0)
            )
            if (likeness := _likeness(one, other))
        ]
        for *_rank, one, other in sorted(rivals, key=lambda rival: rival[:3]):
            if one.is_free and other.is_free:
                _pair(one, other)


def _likeness(old: SheetGame, new: SheetGame) -> int:
    """0 for rows that are different games."""
    size = max(len(old.totals), len(new.totals))
    players, figures = len(old.totals.keys() & new.totals.keys()), len(old.totals.items() & new.totals.items())
    has_shape = old.shape == new.shape
    is_clear = has_shape or 2 * figures >= size
    is_likely = (players == size and old.played_at == new.played_at) or (2 * players > size and figures)
    return players + 2 * figures + size * has_shape if is_clear or (is_likely and not old.is_shielded) else 0


def _pair_redated(old: Sequence[SheetGame], new: Sequence[SheetGame]) -> None:
    """A row whose date was fixed has its figures still, and follows the same row as before."""
    following = dict(pairwise([None, *old]))
    for above, row in zip([None, *new], new, strict=False):
        if row.is_free and (not above or above.pair):
            other = following.get(above and above.pair)
            if other and other.is_free and other.results == row.results:
                _pair(other, row)
