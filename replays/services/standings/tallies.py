"""A player's results as counts and sums only, so that taking a game out is adding it with the other sign.

Even the best hand is kept as how often each score was made. That is how it comes down when a game is voided.
"""

from operator import add, neg
from typing import Self

from msgspec import Struct
from msgspec.structs import astuple

from replays.services.standings.results import GameResult

Table = dict[int, list[int]]


class Figures(Struct, array_like=True):
    """What a leaderboard needs of a tally."""

    games: int = 0
    points: int = 0
    half_places: int = 0
    hands: int = 0
    wins: int = 0
    scored_wins: int = 0
    winning_points: int = 0
    best_hand: int = 0
    longest_streak: int = 0

    def __add__(self, other: "Figures") -> "Figures":
        total = Figures(*map(add, astuple(self), astuple(other)))
        total.best_hand = max(self.best_hand, other.best_hand)
        total.longest_streak = max(self.longest_streak, other.longest_streak)
        return total


class Profile(Struct, array_like=True):
    """All of a tally but its days, which a reader is then spared decoding."""

    places: Table = {}  # twice the finishing place: games, points
    hands: Table = {}  # 0 for all: hands, wins
    dealt: Table = {}  # streak: hands, wins, points
    scores: Table = {}  # a winning hand's points: times
    items: Table = {}  # place in ITEM_IDS: times, points
    opponents: Table = {}  # player: games, ahead, behind, own points, theirs

    def add(self, other: "Profile", sign: int = 1) -> None:
        for mine, theirs in zip(astuple(self), astuple(other), strict=False):
            for key, values in theirs.items():
                if sign > 0 and key not in mine:
                    mine[key] = values  # Rows are replaced, never changed, so tables can share them.
                else:
                    _count(mine, key, values if sign > 0 else list(map(neg, values)))

    def figures(self) -> Figures:
        games, points = column_sums(self.places, 2)
        hands, wins = column_sums(self.hands, 2)
        return Figures(
            games=games,
            points=points,
            half_places=sum(place * row[0] for place, row in self.places.items()),
            hands=hands,
            wins=wins,
            scored_wins=sum(times for (times,) in self.scores.values()),
            winning_points=sum(score * times for score, (times,) in self.scores.items()),
            best_hand=max(self.scores, default=0),
            longest_streak=max(self.dealt, default=0),
        )


class Tally(Profile):
    days: Table = {}  # ordinal: games, points

    @classmethod
    def of(cls, game: GameResult, seat: int) -> Self:
        own = game.points[seat]
        tally = cls(places={_half_places(game.points, own): [1, own]}, days={game.day.toordinal(): [1, own]})
        for other, (player, theirs) in enumerate(zip(game.players, game.points, strict=True)):
            if other != seat:
                tally.opponents[player] = [1, int(own > theirs), int(own < theirs), own, theirs]
        won = [hand for hand in game.hands if hand.winner == seat]
        _count(tally.hands, 0, [len(game.hands), len(won)])
        for hand in game.hands:
            if hand.dealer == seat:
                _count(tally.dealt, hand.streak, [1, int(hand.winner == seat), hand.dealer_points])
        for hand in won:
            if hand.points is not None:
                _count(tally.scores, hand.points, [1])
            for item, points in hand.items.items():
                _count(tally.items, item, [1, points])
        return tally


def column_sums(table: Table, width: int) -> list[int]:
    return [sum(column) for column in zip([0] * width, *table.values(), strict=True)]


def _count(table: Table, key: int, values: list[int]) -> None:
    row = list(map(add, table[key], values)) if key in table else values
    if any(row):
        table[key] = row
    else:
        table.pop(key, None)


def _half_places(points: list[int], own: int) -> int:
    """Seats that tie share the mean of their places, so a table's places always add up to 10."""
    return 2 * sum(other > own for other in points) + points.count(own) + 1
