"""One recording slip in each of 1,000 simulated winning logs: does a listed repair bring the result back?

The slips are made here without the search's own list of them, and each repair is judged by applying its patch and
verifying the result.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from copy import deepcopy
from random import Random
from statistics import mean
from typing import Any, NamedTuple

from benchmarks.figures import Figure
from games import engine
from games.engine.simulation import hide_tiles, simulate_game

LOGS = 1000
Plain = dict[str, Any]  # a record or a hand, as JSON
Maker = Callable[[Random, Plain, list[str]], object]


class Trial(NamedTuple):
    """Where the first repair of each sort stands in the list, from 1, or 0 if there is none."""

    restores: int
    is_true_slip: int
    listed: int


def run(rng: Random, logs: int = LOGS) -> Iterator[Figure]:
    trials: dict[str, list[Trial]] = defaultdict(list)
    others: Counter[str] = Counter()
    for number in range(logs):
        kind = list(_MAKERS)[number % len(_MAKERS)]
        view, truth = next(
            log for log in _winning_logs(rng) if kind != "shown tile misread" or "shown" in log[1]["hands"][0]
        )
        try:
            slipped = _with_slip(rng, truth, _MAKERS[kind], as_text=view == "unseen hands, typed as text")
        except engine.Unreadable:
            others["unreadable"] += 1
            continue
        if _verdict(slipped).status != "illegal":
            others["not illegal"] += 1
            continue
        trials["with a claim"].append(_trial(slipped, truth))
        unclaimed = _trial(_without_claim(slipped), _without_claim(truth))
        for group in ("all", kind, view):
            trials[group].append(unclaimed)
    found = trials["all"]
    share = mean(bool(trial.restores) for trial in found)
    sample = f"{len(found):,} illegal of {logs:,}; {others['unreadable']} unreadable"
    yield Figure("A listed repair restores the winner and points", f"{share:.1%}", sample, "≥ 95%", share >= 0.95)
    yield Figure("  the first one does", f"{mean(trial.restores == 1 for trial in found):.1%}")
    yield Figure("The true slip is listed", f"{mean(bool(trial.is_true_slip) for trial in found):.1%}")
    yield Figure("  it is first", f"{mean(trial.is_true_slip == 1 for trial in found):.1%}")
    lengths = [trial.listed for trial in found]
    yield Figure("Repairs listed: mean, most", f"{mean(lengths):.1f}, {max(lengths)}")
    for group in filter(trials.get, ("with a claim", *_VIEWS, *_MAKERS)):
        restored, true = (mean(bool(trial[column]) for trial in trials[group]) for column in (0, 1))
        yield Figure(f"  {group}: restored, true slip", f"{restored:.1%}, {true:.1%}", f"{len(trials[group])} logs")


def patched(hand: Plain, patch: list[Plain]) -> Plain:
    """RFC 6902, as far as repairs use it."""
    hand = deepcopy(hand)
    for step in patch:
        *path, last = (int(part) if part.isdigit() else part for part in step["path"].split("/")[1:])
        owner: Any = hand
        for part in path:
            owner = owner[part]
        if step["op"] == "remove":
            del owner[last]
        elif step["op"] == "add" and isinstance(owner, list):
            owner.insert(int(last), step["value"])
        else:
            owner[last] = step["value"]
    return hand


def _trial(slipped: Plain, truth: Plain) -> Trial:
    true = _verdict(truth)
    repairs = engine.to_builtins(engine.explain_hand(engine.read_record(slipped), 0).repairs)
    repaired = [slipped | {"hands": [patched(slipped["hands"][0], repair["patch"])]} for repair in repairs]
    verdicts = [_verdict(record) for record in repaired]
    assert [(v.status, v.winner, v.points) for v in verdicts] == [
        (r["status"], r["winner"], r["points"]) for r in repairs
    ]
    restores = [(verdict.winner, verdict.points) == (true.winner, true.points) for verdict in verdicts]
    is_true = [engine.read_record(record) == engine.read_record(truth) for record in repaired]
    return Trial(_place(restores), _place(is_true), len(repairs))


def _place(hits: list[bool]) -> int:
    return hits.index(True) + 1 if any(hits) else 0


def _verdict(record: Plain) -> engine.HandVerdict:
    return engine.verify(engine.read_record(record)).hands[0]


def _without_claim(record: Plain) -> Plain:
    return record | {"hands": [record["hands"][0] | {"claim": None}]}


_VIEWS = ("every tile seen", "unseen hands", "unseen hands, typed as text", "a third of the tiles unseen")


def _winning_logs(rng: Random) -> Iterator[tuple[str, Plain]]:
    while True:
        rules = {"variant": "hongzhong"} if rng.random() < 0.2 else {}
        game = simulate_game(rng, hands=1, rules=rules, evidence="moves")
        if engine.verify(game).hands[0].winner is None:
            continue
        view, filmed = rng.choices(_VIEWS, (5, 2, 2, 1))[0], rng.randrange(4)
        if view.startswith("unseen hands"):
            game = hide_tiles(game, filmed.__ne__)
        elif view != "every tile seen":
            game = hide_tiles(game, lambda seat: rng.random() < 1 / 3)
        yield view, engine.to_builtins(game)


def _with_slip(rng: Random, truth: Plain, make: Maker, *, as_text: bool) -> Plain:
    """Someone who types text leaves unseen draws out, so a slip there also moves the draws that are implied."""
    record = deepcopy(truth)
    hand = record["hands"][0]
    kinds = [name for name in engine.TILE_NAMES if "indicator" in hand or len(name) == 2 or name == "C"]
    if as_text:
        hand["moves"] = [move for move in hand["moves"] if move.get("tile") != engine.UNSEEN]
    make(rng, hand, kinds)
    if as_text:
        lines = [f"{engine.seat_name(move['seat'])} {move['type']} {move.get('tile', '')}" for move in hand["moves"]]
        fields = engine.write_text(engine.read_record(record | {"hands": [hand | {"moves": []}]}))
        return dict(engine.to_builtins(engine.read_record((fields + "\n".join(lines)).encode())))
    return dict(engine.to_builtins(engine.read_record(record)))


def _misread(rng: Random, tile: str, kinds: list[str]) -> str:
    """Half of the time a tile that looks alike, otherwise any."""
    others = [other for other in kinds if other != tile]
    alike = [other for other in others if _look_alike(tile, other)]
    return rng.choice(alike if alike and rng.random() < 0.5 else others)


def _look_alike(one: str, other: str) -> bool:
    if len(one) == 1 or len(other) == 1:
        return len(one) == len(other)
    return one[0] == other[0] or (one[1] == other[1] and abs(int(one[0]) - int(other[0])) == 1)


def _pick(rng: Random, hand: Plain, *types: str) -> int:
    """A move of one of these types whose tile was seen, or else the first move."""
    places = [at for at, move in enumerate(hand["moves"]) if move["type"] in types and move["tile"] != engine.UNSEEN]
    return rng.choice(places or [0])


def _misread_move(kind: str) -> Maker:
    def make(rng: Random, hand: Plain, kinds: list[str]) -> None:
        at = _pick(rng, hand, kind)
        move, *following = hand["moves"][at : at + 2]
        if "tile" in move:
            move["tile"] = _misread(rng, move["tile"], kinds)
        if kind == "discard" and following and following[0]["type"] in ("pung", "kong"):
            following[0]["tile"] = move["tile"]  # a claim is entered without its tile

    return make


def _misread_among(rng: Random, tiles: list[str], kinds: list[str]) -> None:
    at = rng.choice([at for at, tile in enumerate(tiles) if tile != engine.UNSEEN])
    tiles[at] = _misread(rng, tiles[at], kinds)


def _misread_deal(rng: Random, hand: Plain, kinds: list[str]) -> None:
    _misread_among(rng, rng.choice([held for held in hand["deal"] if held[0] != engine.UNSEEN]), kinds)


def _misread_indicator(rng: Random, hand: Plain, kinds: list[str]) -> None:
    if "indicator" in hand:
        hand["indicator"] = _misread(rng, hand["indicator"], kinds)
    else:
        _misread_among(rng, hand["horses"], kinds)


def _miss_turn(rng: Random, hand: Plain, kinds: list[str]) -> None:
    at = _pick(rng, hand, "discard")
    moves = hand["moves"]
    start = at - 1 if at and moves[at - 1]["seat"] == moves[at]["seat"] else at
    del moves[start : at + 1]


def _repeat_move(rng: Random, hand: Plain, kinds: list[str]) -> None:
    at = rng.randrange(len(hand["moves"]))
    hand["moves"].insert(at, dict(hand["moves"][at]))


def _wrong_seat(rng: Random, hand: Plain, kinds: list[str]) -> None:
    move = rng.choice(hand["moves"])
    move["seat"] = (move["seat"] + rng.randint(1, 3)) % 4


def _wrong_action(rng: Random, hand: Plain, kinds: list[str]) -> None:
    confused = {"draw": "discard", "discard": "draw", "pung": "kong", "kong": "pung", "bonus": "discard"}
    move = hand["moves"][_pick(rng, hand, *confused)]
    move["type"] = confused.get(move["type"], move["type"])


def _swap_moves(rng: Random, hand: Plain, kinds: list[str]) -> None:
    at = rng.randrange(max(len(hand["moves"]) - 1, 1))
    hand["moves"][at : at + 2] = hand["moves"][at : at + 2][::-1]


_MAKERS: dict[str, Maker] = {
    "draw misread": _misread_move("draw"),
    "discard misread": _misread_move("discard"),
    "dealt tile misread": _misread_deal,
    "shown tile misread": lambda rng, hand, kinds: _misread_among(rng, hand["shown"], kinds),
    "indicator or horse misread": _misread_indicator,
    "move missed": lambda rng, hand, kinds: hand["moves"].pop(rng.randrange(len(hand["moves"]))),
    "turn missed": _miss_turn,
    "move entered twice": _repeat_move,
    "wrong seat": _wrong_seat,
    "wrong action": _wrong_action,
    "two moves swapped": _swap_moves,
}
