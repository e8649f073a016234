"""Results as counts and sums only, so that removing a game is adding it with the opposite sign.

Even the best hand is kept as a count of each score, so that it can fall when a game is voided.
"""

import logging
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from operator import add, neg
from typing import Self

import msgspec
from django.db.models import QuerySet
from msgspec import Struct
from msgspec.structs import astuple

from games import engine
from games.archive.contents import current_verdicts
from games.models import Game, Seat
from games.models.blobs import unpack
from replays.standings.counting import Key, admitted_hands, least_evidence, seat_points

logger = logging.getLogger(__name__)

Counts = dict[int, list[int]]

OWN_ITEM = "+"
_LUCK_SCALE = 10**9
# In ratings, a game recorded only as totals is weighed as four rounds.
HANDS_OF_TOTALS = 16
_UNPAID = {"illegal": "illegal_hands", "incomplete": "incomplete_hands"}


class HandResult(Struct, array_like=True):
    dealer: int
    streak: int
    dealer_points: int
    winner: int | None
    # None for a reported win that gave only the payments.
    points: int | None
    # Points by the item's number, or by OWN_ITEM and the name of a club's own.
    items: dict[str, int]


class GameResult(Struct, array_like=True):
    """`players` and `points` are in seat order, and empty if the game is left out."""

    variant: str
    day: date
    season_id: int | None
    left_out: dict[str, int] = {}
    players: list[int] = []
    points: list[int] = []
    hands: list[HandResult] = []
    # Its weight in ratings, in hands.
    length: int = 0
    seats: int = 4
    # For each seat, as `luck_row` gives it. Empty without a log in which every tile was seen.
    luck: list[list[int]] = []


decode_result = msgspec.json.Decoder(GameResult).decode


def games_to_count() -> QuerySet[Game]:
    fields = ("public_id", "state", "ranked", "variant", "played_at", "day", "totals", "season__min_evidence")
    return Game.objects.select_related("club", "season").only(*fields, "club__min_evidence")


def results_of(games: Sequence[Game]) -> dict[int, GameResult]:
    """By primary key. `games` come from `games_to_count`."""
    results = {game.pk: _left_out(game, {_reason_left_out(game): 1}) for game in games}
    counted = {game.pk: game for game in games if game.state == Game.State.FINISHED and game.ranked}
    players = defaultdict(list)
    for game_id, player_id in Seat.objects.filter(game__in=counted).order_by("seat").values_list("game", "player"):
        players[game_id].append(player_id)
    for game_id, blob, record in current_verdicts(counted).values_list("revision__game_id", "data", "revision__data"):
        try:
            verdict = engine.load_verdict(unpack(blob))
        except ValueError as error:
            logger.warning("Game %s is left off the leaderboards: %s", counted[game_id].public_id, error)
        else:
            results[game_id] = _result(counted[game_id], verdict, players[game_id])
            if any(hand.evidence in ("wall", "moves") for hand in verdict.hands):
                # The verdict of a damaged record still counts, and an audit reports the damage.
                with suppress(ValueError, TypeError, LookupError):
                    lucks = engine.luck(engine.load_record(unpack(record)), verdict)
                    results[game_id].luck = list(map(luck_row, lucks))
    return results


def _left_out(game: Game, counts: dict[str, int]) -> GameResult:
    return GameResult(game.variant, game.day, game.season_id, counts, seats=len(game.totals))


def luck_row(luck: engine.Luck) -> list[int]:
    """Whole numbers, so that taking a game out again leaves exactly what was there."""
    figures = (figure for share in (luck.wilds, luck.bonus_tiles) for figure in astuple(share))
    return [luck.hands, *(round(figure * _LUCK_SCALE) for figure in figures)]


def luck_in(profile: "Profile") -> engine.Luck:
    hands, *figures = column_sums(profile.luck, 7)
    shares = (
        engine.Share(received // _LUCK_SCALE, expected / _LUCK_SCALE, variance / _LUCK_SCALE)
        for received, expected, variance in (figures[:3], figures[3:])
    )
    return engine.Luck(hands, *shares)


def _reason_left_out(game: Game) -> str:
    """Why a game has no result, unless its verdict gives it one."""
    if game.state != Game.State.FINISHED:
        return "open_games" if game.state == Game.State.OPEN else "void_games"
    return "unreadable_games" if game.ranked else "unranked_games"


def _result(game: Game, verdict: engine.Verdict, players: list[int]) -> GameResult:
    if verdict.is_abandoned:
        return _left_out(game, {"abandoned_games": 1})
    least = least_evidence(game.club, game.season)
    hands, points = admitted_hands(verdict, least), seat_points(verdict, least)
    left_out = Counter(_UNPAID[hand.status] for hand in hands if hand.status in _UNPAID)
    played_out = sum(not hand.is_abandoned for hand in verdict.hands)
    left_out.update(low_evidence_hands=played_out - len(hands), low_evidence_games=int(points is None))
    result = _left_out(game, dict(+left_out))
    if points is not None:
        result.players, result.points = players, points
        result.hands = [_hand_result(hand) for hand in hands if hand.status not in _UNPAID and not hand.is_payment]
        paid = sum(hand.status not in _UNPAID for hand in hands)
        result.length = HANDS_OF_TOTALS if verdict.evidence == "totals" else paid
    return result


def _hand_result(hand: engine.HandVerdict) -> HandResult:
    items = {
        OWN_ITEM + item.id if item.declared else str(engine.ITEM_NUMBERS[item.id]): item.points for item in hand.items
    }
    return HandResult(hand.dealer, hand.streak, hand.deltas[hand.dealer], hand.winner, hand.points, items)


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
    # Without games that have only totals.
    hand_points: int = 0

    def __add__(self, other: "Figures") -> "Figures":
        total = Figures(*map(add, astuple(self), astuple(other)))
        total.best_hand = max(self.best_hand, other.best_hand)
        total.longest_streak = max(self.longest_streak, other.longest_streak)
        return total


class Profile(Struct, array_like=True):
    """A tally without its days, for readers that need not decode them."""

    places: Counts = {}  # twice the finishing place: games, points
    hands: Counts = {}  # 0 for all: hands, wins, points of the games that have hands
    dealt: Counts = {}  # streak: hands, wins, points
    scores: Counts = {}  # a winning hand's points: times
    items: dict[str, list[int]] = {}  # as in `HandResult`: times, points
    opponents: Counts = {}  # player: games, ahead, behind, own points, theirs
    luck: Counts = {}  # 0 for all: see `luck_row`

    def add(self, other: "Profile", sign: int = 1) -> None:
        for mine, theirs in zip(astuple(self), astuple(other), strict=False):
            for key, values in theirs.items():
                if sign > 0 and key not in mine:
                    mine[key] = values  # Rows are replaced, never changed, so tables can share them.
                else:
                    _count(mine, key, values if sign > 0 else list(map(neg, values)))

    def figures(self) -> Figures:
        games, points = column_sums(self.places, 2)
        hands, wins, hand_points = column_sums(self.hands, 3)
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
            hand_points=hand_points,
        )


class Tally(Profile):
    days: Counts = {}  # ordinal: games, points

    @classmethod
    def of(cls, game: GameResult, seat: int) -> Self:
        own = game.points[seat]
        tally = cls(places={_half_places(game.points, own): [1, own]}, days={game.day.toordinal(): [1, own]})
        for other, (player, theirs) in enumerate(zip(game.players, game.points, strict=True)):
            if other != seat:
                tally.opponents[player] = [1, int(own > theirs), int(own < theirs), own, theirs]
        won = [hand for hand in game.hands if hand.winner == seat]
        _count(tally.hands, 0, [len(game.hands), len(won), own if game.hands else 0])
        if game.luck:
            _count(tally.luck, 0, game.luck[seat])
        for hand in game.hands:
            if hand.dealer == seat:
                _count(tally.dealt, hand.streak, [1, int(hand.winner == seat), hand.dealer_points])
        for hand in won:
            if hand.points is not None:
                _count(tally.scores, hand.points, [1])
            for item, points in hand.items.items():
                _count(tally.items, item, [1, points])
        return tally


def column_sums(table: Counts, width: int) -> list[int]:
    return [sum(column) for column in zip([0] * width, *table.values(), strict=True)]


def _count(table: dict[Key, list[int]], key: Key, values: list[int]) -> None:
    row = list(map(add, table[key], values)) if key in table else values
    if any(row):
        table[key] = row
    else:
        table.pop(key, None)


def _half_places(points: list[int], own: int) -> int:
    """Seats that tie share the mean of their places, so four players' places always add up to 10."""
    return 2 * sum(other > own for other in points) + points.count(own) + 1
