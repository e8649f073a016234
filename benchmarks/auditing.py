"""Hands audited a second through Celery, PostgreSQL and Redis, beside the bare engine on the same games."""

from collections.abc import Iterator
from datetime import datetime
from itertools import islice
from multiprocessing import get_context
from pathlib import Path
from time import perf_counter
from typing import Any

import config  # noqa: F401  The bare engine gets the service's settings for the garbage collector.
from benchmarks.costs import Cost
from benchmarks.figures import Figure, at_least
from benchmarks.servers import wait_until
from benchmarks.service import CLUB, Service
from games import engine

# The four take turns, so that a slow spell of the machine falls on all.
ROUNDS = 3


def audit(service: Service, hands: int, workers: int) -> Cost:
    """From the request to the last finding, by the job's own clock."""
    with service.serving(workers), service.client() as client:
        job: dict[str, Any] = client.call(f"{CLUB}/audits/", {})

        def is_over() -> bool:
            job.update(client.call(f"{CLUB}/audits/{job['id']}/"))
            return job["finished_at"] is not None

        wait_until(is_over, 3600, pause=1)
        assert (job["status"], job["hands_checked"]) == ("done", hands), job
        took = datetime.fromisoformat(job["finished_at"]) - datetime.fromisoformat(job["created_at"])
        return Cost(took.total_seconds(), service.peak_bytes())


def compare(service: Service, records: Path, hands: int) -> Iterator[Figure]:
    rounds = [
        (
            _bare_seconds(records, processes=1),
            audit(service, hands, workers=1).seconds,
            audit(service, hands, workers=2).seconds,
            _bare_seconds(records, processes=2),
        )
        for _ in range(ROUNDS)
    ]
    bare, one, two, both = (ROUNDS * hands / sum(seconds) for seconds in zip(*rounds, strict=True))
    yield at_least("Audit, one worker against the bare engine", one, bare, "hands/s", 0.7)
    yield at_least("Audit, two workers against one", two, one, "hands/s", 1.6)
    # What the machine gives a second process that shares nothing.
    yield Figure("  bare engine, two processes", f"{both:,.0f} hands/s ({both / bare:.2f}×)", f"{bare:,.0f} hands/s")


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
