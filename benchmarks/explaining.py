"""One known slip in each of 1,000 simulated wins: how often is it listed, and how often first?

The slips are made here from the verdict alone, without the explainer's own list of them.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from random import Random
from typing import Any, NamedTuple

from msgspec.structs import replace

from benchmarks.figures import Figure
from games import engine
from games.engine.simulation import simulate_game

WINS = 1000
_ADDED = {
    "hard": 1,
    "nine_tiles": 1,
    "concealed": 3,
    "any_tile_wait": 3,
    "kong_bloom": 3,
    "half_flush": 6,
    "straight": 8,
}
_OTHER_HOUSES: list[dict[str, Any]] = [
    {"base_points": 1},
    {"base_points": 2},
    {"max_points": 10},
    {"dealer_bonus": False},
    {"bonus_tile_blooms": False},
    {"chain_scales": "both"},
    {"straight_needs_runs": True},
]


class Slipped(NamedTuple):
    points: int
    deltas: list[int]
    detail: object = None  # the item or rules that an explanation must name, or its wording's code


Maker = Callable[[Random, engine.Record, engine.HandVerdict], Slipped | None]


def run(rng: Random, wins: int = WINS) -> Iterator[Figure]:
    listed: Counter[str] = Counter()
    first: Counter[str] = Counter()
    tried: Counter[str] = Counter()
    games = _wins(rng)
    for number in range(wins):
        kind = list(_MAKERS)[number % len(_MAKERS)]
        game, slipped = next(
            (game, slipped)
            for game, won in games
            if (slipped := _MAKERS[kind](rng, game, won)) and slipped[:2] != (won.points, won.deltas)
        )
        game.hands[0].claim = engine.Claim(points=slipped.points, deltas=slipped.deltas)
        hits = [
            len(entry.slips) == 1 and slip.kind == kind and slipped.detail in (slip.item, slip.rules, slip.message.code)
            for entry in engine.explain_hand(game, 0).explanations
            for slip in entry.slips[:1]
        ]
        tried[kind] += 1
        listed[kind] += any(hits)
        first[kind] += any(hits[:1])
    share = listed.total() / wins
    yield Figure("True slip listed", f"{share:.1%}", f"{wins:,} wins", "≥ 99%", share >= 0.99)
    yield Figure("True slip first", f"{first.total() / wins:.1%}")
    for kind, count in tried.items():
        yield Figure(
            f"  {kind}: listed, first", f"{listed[kind] / count:.1%}, {first[kind] / count:.1%}", f"{count} wins"
        )


def _wins(rng: Random) -> Iterator[tuple[engine.Record, engine.HandVerdict]]:
    while True:
        game = replace(simulate_game(rng, hands=1), first_streak=rng.choice([0, 0, 1, 2, 3]))
        won = engine.verify(game).hands[0]
        if won.winner is not None:
            yield game, won


def _paid(
    won: engine.HandVerdict, points: int, detail: object, bonus: int | None = None, dealer: int | None = None
) -> Slipped:
    bonus, dealer = won.dealer_bonus if bonus is None else bonus, won.dealer if dealer is None else dealer
    deltas = [0 if seat == won.winner else -points - bonus * (dealer in (seat, won.winner)) for seat in range(4)]
    return Slipped(points, [delta if seat != won.winner else -sum(deltas) for seat, delta in enumerate(deltas)], detail)


def _omit(rng: Random, game: engine.Record, won: engine.HandVerdict) -> Slipped:
    item = rng.choice(won.items)
    return _paid(won, (won.points or 0) - item.points, item.id)


def _add(rng: Random, game: engine.Record, won: engine.HandVerdict) -> Slipped:
    item = rng.choice([item for item in _ADDED if item not in {held.id for held in won.items}])
    return _paid(won, (won.points or 0) + _ADDED[item], item)


def _read_lower(rng: Random, game: engine.Record, won: engine.HandVerdict) -> Slipped | None:
    """A house that prizes one item at nothing and punishes it with the rest makes the engine read around it."""
    for item in rng.sample(won.items, len(won.items)):
        other = engine.rescore(game, {"excludes": {item.id: list(engine.ITEM_IDS[:-1])}}).hands[0]
        if other.points and other.points < (won.points or 0):
            return _paid(won, other.points, "slip.lower_reading")
    return None


def _misplace_bonus(rng: Random, game: engine.Record, won: engine.HandVerdict) -> Slipped:
    points, streak = won.points or 0, won.streak + rng.choice([1, -1] if won.streak > 1 else [1])
    other_seat = rng.choice([seat for seat in range(4) if seat not in (won.dealer, won.winner)])
    return rng.choice(
        [
            _paid(won, points, "slip.bonus.omitted", bonus=0),
            _paid(won, points, "slip.bonus.wrong_streak", bonus=2 * streak - 1),
            _paid(won, points, "slip.bonus.everyone", dealer=won.winner),
            _paid(won, points, "slip.bonus.wrong_seat", dealer=other_seat),
        ]
    )


def _other_house(rng: Random, game: engine.Record, won: engine.HandVerdict) -> Slipped | None:
    rules = rng.choice(_OTHER_HOUSES)
    other = engine.verify(replace(game, rules=rules)).hands[0]
    return Slipped(other.points, other.deltas, rules) if other.points else None


def _unbalance(rng: Random, game: engine.Record, won: engine.HandVerdict) -> Slipped:
    deltas = won.deltas.copy()
    deltas[rng.randrange(4)] += rng.choice([-10, -2, -1, 1, 2, 10])
    return Slipped(won.points or 0, deltas, "slip.unbalanced.seat")


_MAKERS: dict[str, Maker] = {
    "item_omitted": _omit,
    "item_added": _add,
    "lower_reading": _read_lower,
    "dealer_bonus": _misplace_bonus,
    "house_rule": _other_house,
    "unbalanced": _unbalance,
}
