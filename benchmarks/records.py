"""Records for the service's benchmarks: 8 hands each with full move logs, half of them with the wall."""

import re
from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import permutations, product
from multiprocessing import get_context
from pathlib import Path
from random import Random

import msgspec

from games import engine
from games.engine.simulation import simulate_game

HANDS_A_GAME = 8
PLAYERS = [f"Simulated {number:03}" for number in range(200)]
YEARS = (2023, 2024, 2025)
MIS_SCORED_EVERY = 50
_SUITS = "mps"
_WINDS = "ESWN"
_TILE = re.compile(rb'("(?:[1-9][mps]|[ESWN])")')


def _renaming(suits: tuple[str, ...], turn: int) -> dict[bytes, bytes]:
    letters = str.maketrans(_SUITS + _WINDS, "".join(suits) + _WINDS[turn:] + _WINDS[:turn])
    return {f'"{name}"'.encode(): f'"{name.translate(letters)}"'.encode() for name in engine.TILE_NAMES}


# No rule tells the suits apart, and of the winds only their cycle matters (T2). So these keep a game legal.
_SYMMETRIES = [_renaming(suits, turn) for suits, turn in product(permutations(_SUITS), range(len(_WINDS)))]
# An archive grows by whole blocks, so what the engine has memoised helps a large one no more than a small one.
_SIMULATED_A_BLOCK = 521


def fresh_records(rng: Random, count: int) -> list[bytes]:
    """Each is simulated for itself."""
    return [_record(rng, hands, number / count) for number, hands in enumerate(_simulate(rng, count))]


def write_archive(rng: Random, count: int, path: Path) -> None:
    """JSON Lines, in which each simulated game comes under all 24 symmetries with other players and dates."""
    with path.open("wb") as file:
        for number, hands in zip(range(count), _varied(rng, count), strict=False):
            file.write(_record(rng, hands, number / count) + b"\n")


def _varied(rng: Random, count: int) -> Iterator[bytes]:
    games = _simulate(rng, -(-count // len(_SYMMETRIES)))
    for start in range(0, len(games), _SIMULATED_A_BLOCK):
        block = [_TILE.split(hands) for hands in games[start : start + _SIMULATED_A_BLOCK]]
        for renaming, pieces in product(_SYMMETRIES, block):
            renamed = pieces.copy()
            renamed[1::2] = map(renaming.__getitem__, pieces[1::2])
            yield b"".join(renamed)


def _record(rng: Random, hands: bytes, place: float) -> bytes:
    played_at = datetime(YEARS[0], 1, 1) + timedelta(days=place * 365 * len(YEARS))
    header = {"played_at": played_at.isoformat(timespec="seconds"), "players": rng.sample(PLAYERS, 4)}
    return msgspec.json.encode(header | {"hands": msgspec.Raw(hands)})


def _simulate(rng: Random, count: int) -> list[bytes]:
    with get_context("spawn").Pool() as pool:
        return pool.starmap(_hands, [(number, rng.getrandbits(64)) for number in range(count)], chunksize=20)


def _hands(number: int, seed: int) -> bytes:
    hands = simulate_game(Random(seed), HANDS_A_GAME, evidence="moves" if number % 2 else "wall").hands
    if number % MIS_SCORED_EVERY == 0 and (claim := hands[0].claim):
        hands[0].claim = engine.Claim(points=(claim.points or 0) + 1)
    return msgspec.json.encode(hands)
