"""Hands audited a second through Celery, PostgreSQL and Redis the bare engine on the same games."""

from collections.abc import Iterator
from multiprocessing import get_context
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from time import perf_counter

from benchmarks.figures import Figure, at_least
from benchmarks.imported import Archive, small_archive_games
from benchmarks.records import write_archive
from benchmarks.release import CHECKOUT, release_checkout
from benchmarks.servers import postgresql, redis
from benchmarks.service import Service
from games import engine

# The four take turns, so that a slow spell of the machine falls on all.
ROUNDS = 3


def run(rng: Random, scale: float, rounds: int = ROUNDS) -> Iterator[Figure]:
    games = small_archive_games(scale)
    with TemporaryDirectory() as folder, postgresql() as new_database, redis() as broker:
        records = Path(folder, "records.jsonl")
        write_archive(rng, games, records)
        new, old = (
            Archive(Service(Path(folder, name), new_database(name), broker, checkout), records, games)
            for name, checkout in (("new", CHECKOUT), ("old", release_checkout()))
        )
        new.service.vacuum()
        turns = [
            (_bare_seconds(records), new.audit(workers=1).seconds, new.audit(workers=2).seconds, old.audit().seconds)
            for _ in range(rounds)
        ]
    bare, one, two, then = (rounds * new.hands / sum(seconds) for seconds in zip(*turns, strict=True))
    figure = at_least("Audit, one worker against the bare engine", one, bare, "hands/s", 0.8)
    yield figure._replace(baseline=f"{figure.baseline}; release {then:,.0f} hands/s")
    yield at_least("Audit, two workers against one", two, one, "hands/s", 1.6)


def _bare_seconds(records: Path) -> float:
    with get_context("spawn").Pool(1) as pool:
        return pool.apply(_replay, [records])


def _replay(path: Path) -> float:
    """From JSON in memory, by the engine's quickest reader, to a verdict that is thrown away."""
    records = path.read_bytes().splitlines()
    start = perf_counter()
    for data in records:
        engine.verify(engine.load_record(data))
    return perf_counter() - start
