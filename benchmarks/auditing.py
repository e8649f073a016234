"""Hands audited a second through Celery, PostgreSQL and Redis, beside the bare engine on the same games."""

from collections.abc import Iterator
from datetime import datetime
from itertools import islice
from multiprocessing import get_context
from pathlib import Path
from time import perf_counter
from typing import Any

from benchmarks.figures import Figure, at_least
from benchmarks.servers import wait_until
from benchmarks.service import CLUB, Cost, Service
from games import engine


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


def compare(service: Service, records: Path, hands: int, one_worker: Cost) -> Iterator[Figure]:
    bare, one = hands / _bare_seconds(records, processes=1), hands / one_worker.seconds
    yield at_least("Audit, one worker against the bare engine", one, bare, "hands/s", 0.7)
    yield at_least("Audit, two workers against one", hands / audit(service, hands, 2).seconds, one, "hands/s", 1.6)
    # What the machine gives a second process that shares nothing.
    both = hands / _bare_seconds(records, processes=2)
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
