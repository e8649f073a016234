"""Hands audited a second through Celery, PostgreSQL and Redis, beside the bare engine on the same games."""

from collections.abc import Iterator
from itertools import islice
from multiprocessing import get_context
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from time import perf_counter

from benchmarks.figures import Figure, at_least, beside
from benchmarks.imported import Archive, small_archive_games
from benchmarks.records import write_archive
from benchmarks.servers import postgresql, redis
from benchmarks.service import Service
from games import engine

# The four take turns, so that a slow spell of the machine falls on all.
ROUNDS = 3


def run(rng: Random, scale: float) -> Iterator[Figure]:
    games = small_archive_games(scale)
    with TemporaryDirectory() as folder, postgresql() as new_database, redis() as broker:
        records = Path(folder, "records.jsonl")
        write_archive(rng, games, records)
        archive = Archive(Service(Path(folder, "audited"), new_database("audited"), broker), records, games)
        archive.service.vacuum()
        rounds = [
            (
                _bare_seconds(records, processes=1),
                archive.audit(workers=1).seconds,
                archive.audit(workers=2).seconds,
                _bare_seconds(records, processes=2),
            )
            for _ in range(ROUNDS)
        ]
    bare, one, two, both = (ROUNDS * archive.hands / sum(seconds) for seconds in zip(*rounds, strict=True))
    yield at_least("Audit, one worker against the bare engine", one, bare, "hands/s", 0.7)
    yield at_least("Audit, two workers against one", two, one, "hands/s", 1.6)
    # What the machine gives a second process that shares nothing.
    yield beside("  bare engine, two processes", both, bare, "hands/s")


def _bare_seconds(records: Path, processes: int) -> float:
    with get_context("spawn").Pool(processes) as pool:
        return max(pool.starmap(_replay, [(records, share, processes) for share in range(processes)], chunksize=1))


def _replay(path: Path, share: int, shares: int) -> float:
    """From JSON in memory, by the engine's quickest reader, to a verdict that is thrown away."""
    with path.open("rb") as file:
        records = list(islice(file, share, None, shares))
    start = perf_counter()
    for data in records:
        engine.verify(engine.load_record(data))
    return perf_counter() - start
