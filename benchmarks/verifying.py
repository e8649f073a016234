"""Moves verified a second on one core, from a file to written verdicts, beside riichienv's checked replay."""

import json
from collections.abc import Iterator
from itertools import islice
from multiprocessing import get_context
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from time import process_time

from riichienv import MjaiReplay

from benchmarks.figures import Figure, at_least
from benchmarks.riichi_games import riichi_games
from games import engine
from games.common.files import read_entries
from games.engine.simulation import simulate_game

GAMES = 500
PEER_GAMES = 60
_PEER_MOVES = {"tsumo", "dahai", "chi", "pon", "daiminkan", "ankan", "kakan", "reach", "hora"}


def run(rng: Random) -> Iterator[Figure]:
    with TemporaryDirectory() as folder:
        ours = Path(folder, "games.jsonl")
        games = [simulate_game(rng, evidence="moves" if number % 2 else "wall") for number in range(GAMES)]
        ours.write_bytes(b"\n".join(map(engine.canonical_json, games)))
        moves = sum(len(hand.moves or ()) for game in games for hand in game.hands)

        logs = list(islice(riichi_games(rng.randrange(1 << 30)), PEER_GAMES))
        theirs = [Path(folder, f"{number}.jsonl") for number in range(PEER_GAMES)]
        for path, log in zip(theirs, logs, strict=True):
            path.write_text("\n".join(map(json.dumps, log)))
        peer_moves = sum(event["type"] in _PEER_MOVES for log in logs for event in log)

        # A new process, so that nothing memoised while simulating these games helps to verify them.
        with get_context("spawn").Pool(1) as pool:
            seconds, peer_seconds = pool.apply(_verify, [ours]), pool.apply(_peer_replay, [theirs])
    yield at_least("Verifying records", moves / seconds, peer_moves / peer_seconds, "moves/s", 4)


def _verify(path: Path) -> float:
    start = process_time()
    with path.open("rb") as records, path.with_suffix(".verdicts").open("w", encoding="utf-8") as out:
        for _, data in read_entries(records, engine.Limits()):
            assert isinstance(data, bytes)
            verdict = engine.verify(engine.read_record(data))
            assert verdict.status == "verified"
            out.write(engine.to_json(verdict).decode() + "\n")
    return process_time() - start


def _peer_replay(paths: list[Path]) -> float:
    start = process_time()
    for path in paths:
        for hand in MjaiReplay.from_jsonl(str(path)).take_kyokus():
            for _ in hand.steps():
                pass
    return process_time() - start
