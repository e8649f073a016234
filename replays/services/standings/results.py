"""A game boiled down to what the standings need of it."""

import logging
from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import date

import msgspec
from django.db.models import QuerySet
from msgspec import Struct

from games import engine
from games.models import Game, Seat
from games.models.blobs import unpack
from games.services.contents import current_verdicts
from replays.services.standings.counting import admitted_hands, least_evidence, seat_points

logger = logging.getLogger(__name__)

_ITEM_NUMBERS = {item: number for number, item in enumerate(engine.ITEM_IDS)}
_UNPAID = {"illegal": "illegal_hands", "incomplete": "incomplete_hands"}


class HandResult(Struct, array_like=True):
    dealer: int
    streak: int
    dealer_points: int
    winner: int | None
    # None for a reported win that gave only the payments.
    points: int | None
    # Points by the item's place in ITEM_IDS.
    items: dict[int, int]


class GameResult(Struct, array_like=True):
    """`players` and `points` are in seat order, and empty if the game is left out."""

    variant: str
    day: date
    season_id: int | None
    left_out: dict[str, int] = {}
    players: list[int] = []
    points: list[int] = []
    hands: list[HandResult] = []


decode_result = msgspec.json.Decoder(GameResult).decode


def games_to_count() -> QuerySet[Game]:
    fields = ("public_id", "state", "ranked", "variant", "played_at", "day", "season__min_evidence")
    return Game.objects.select_related("season").only(*fields)


def results_of(games: Sequence[Game]) -> dict[int, GameResult]:
    """By primary key. `games` come from `games_to_count`."""
    results = {game.pk: GameResult(game.variant, game.day, game.season_id, {_excuse(game): 1}) for game in games}
    counted = {game.pk: game for game in games if game.state == Game.State.FINISHED and game.ranked}
    players = defaultdict(list)
    for game_id, player_id in Seat.objects.filter(game__in=counted).order_by("seat").values_list("game", "player"):
        players[game_id].append(player_id)
    for game_id, blob in current_verdicts(counted).values_list("revision__game_id", "data"):
        try:
            verdict = engine.load_verdict(unpack(blob))
        except ValueError as error:
            logger.warning("Game %s is left off the leaderboards: %s", counted[game_id].public_id, error)
        else:
            results[game_id] = _result(counted[game_id], verdict, players[game_id])
    return results


def _excuse(game: Game) -> str:
    """Why a game has no result, unless its verdict gives it one."""
    if game.state != Game.State.FINISHED:
        return "open_games" if game.state == Game.State.OPEN else "void_games"
    return "unreadable_games" if game.ranked else "unranked_games"


def _result(game: Game, verdict: engine.Verdict, players: list[int]) -> GameResult:
    least = least_evidence(game.season)
    hands, points = admitted_hands(verdict, least), seat_points(verdict, least)
    left_out = Counter(_UNPAID[hand.status] for hand in hands if hand.status in _UNPAID)
    left_out.update(low_evidence_hands=len(verdict.hands) - len(hands), low_evidence_games=int(points is None))
    result = GameResult(game.variant, game.day, game.season_id, dict(+left_out))
    if points is not None:
        result.players, result.points = players, points
        result.hands = [_hand_result(hand) for hand in hands if hand.status not in _UNPAID]
    return result


def _hand_result(hand: engine.HandVerdict) -> HandResult:
    items = {_ITEM_NUMBERS[item.id]: item.points for item in hand.items}
    return HandResult(hand.dealer, hand.streak, hand.deltas[hand.dealer], hand.winner, hand.points, items)
