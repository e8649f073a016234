"""Win rates and places on a board with tables of several sizes, where they are given as at a table of four."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Self

from replays.standings.ledger import USUAL_SIZE
from replays.standings.tallies import Figures

# Each size starts with this many hands of a player at the whole board's share of hands that somebody wins.
_PRIOR_HANDS = 100


class TableSizes:
    """Made from every player's figures by size of table. On a board of one size, nothing is scaled."""

    def __init__(self, players: Iterable[Mapping[int, Figures]]) -> None:
        self._hands: Counter[int] = Counter()
        self._wins: Counter[int] = Counter()
        for by_size in players:
            for seats, figures in by_size.items():
                self._hands[seats] += figures.hands
                self._wins[seats] += figures.wins

    def counts(self) -> list[list[int]]:
        return [[seats, hands, self._wins[seats]] for seats, hands in sorted(self._hands.items())]

    @classmethod
    def restored(cls, counts: list[list[int]]) -> Self:
        return cls([{seats: Figures(hands=hands, wins=wins) for seats, hands, wins in counts}])

    def win_rate(self, wins: Mapping[int, int], hands: int) -> float | None:
        """A win counts for less where there are fewer rivals, and where fewer hands run out of tiles."""
        if not hands:
            return None
        if len(+self._hands) == 1 or not self._wins.total():
            return sum(wins.values()) / hands
        return (
            sum(count * (self._chance(USUAL_SIZE) / self._chance(seats)) for seats, count in sorted(wins.items()))
            / hands
        )

    def mean_place(self, by_size: Mapping[int, Figures]) -> float | None:
        """First is 1 and last is 4, with the places between evenly spaced."""
        if not (games := sum(figures.games for figures in by_size.values())):
            return None
        last = USUAL_SIZE if len(self._hands) > 1 else next(iter(self._hands or by_size))
        half_places = sum(
            (figures.half_places - 2 * figures.games) * (last - 1) / (seats - 1)
            for seats, figures in sorted(by_size.items())
        )
        return (half_places + 2 * games) / (2 * games)

    def _chance(self, seats: int) -> float:
        """An average player's chance to win a hand."""
        share_won = sum(size * wins for size, wins in self._wins.items()) / self._hands.total()
        return (seats * self._wins[seats] + _PRIOR_HANDS * share_won) / (self._hands[seats] + _PRIOR_HANDS) / seats
