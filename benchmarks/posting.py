"""Games verified and stored a second for 16 clients of one club."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPException
from itertools import islice
from os import cpu_count
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import NamedTuple
from urllib.parse import urlsplit
from uuid import uuid4

from benchmarks.figures import Figure, beside
from benchmarks.records import fresh_records
from benchmarks.servers import postgresql, redis
from benchmarks.service import CLUB, Service

CLIENTS = 16
# Requests with and without a key take turns, so that a slow spell of the machine affects both. One more round warms up.
ROUNDS = 5
GAMES_A_ROUND = 400


def run(rng: Random, scale: float) -> Iterator[Figure]:
    records = fresh_records(rng, 2 * (ROUNDS + 1) * max(round(GAMES_A_ROUND * scale), CLIENTS))
    with TemporaryDirectory() as folder:
        yield from _measure("SQLite", Service(Path(folder, "sqlite")), records)
        with postgresql() as new_database, redis() as broker:
            service = Service(Path(folder, "postgresql"), new_database("posting"), broker)
            yield from _measure("PostgreSQL", service, records)


def _measure(database: str, service: Service, records: Sequence[bytes]) -> Iterator[Figure]:
    plain, keyed = _Load(service), _Load(service, keyed=True)
    unsent, size = iter(records), len(records) // (2 * (ROUNDS + 1))
    with service.serving():
        for _ in range(ROUNDS + 1):
            plain.post(list(islice(unsent, size)))
            keyed.post(list(islice(unsent, size)))
        lost = len(records) - _count_games(service)
    yield Figure(f"POST of a game, {database}", f"{plain.rate():.0f} requests/s")
    yield Figure("  processor time a request: web server, workers", plain.cost())
    yield beside("  with an `Idempotency-Key`", keyed.rate(), plain.rate(), "requests/s")
    errors = plain.errors + keyed.errors
    yield Figure("  errors, games lost", f"{errors}, {lost}", f"{len(records):,} games", "0, 0", errors == lost == 0)


class _Round(NamedTuple):
    requests: float
    seconds: float
    web_seconds: float
    worker_seconds: float


class _Load:
    def __init__(self, service: Service, *, keyed: bool = False) -> None:
        self._service, self._keyed = service, keyed
        self._rounds: list[_Round] = []
        self.errors = 0

    def post(self, bodies: Sequence[bytes]) -> None:
        busy = self._service.busy_seconds
        waiting, in_all, in_workers, start = iter(bodies), busy(), busy("worker"), perf_counter()
        with ThreadPoolExecutor(CLIENTS) as clients:
            self.errors += sum(clients.map(self._post_each, [waiting] * CLIENTS))
        seconds, by_then = perf_counter() - start, busy("worker")
        self._service.wait_for_standings()
        # Work that the workers have put off is charged to the round that caused it.
        seconds += (busy("worker") - by_then) / (cpu_count() or 1)
        in_workers = busy("worker") - in_workers
        self._rounds.append(_Round(len(bodies), seconds, busy() - in_all - in_workers, in_workers))

    def rate(self) -> float:
        total = self._total()
        return total.requests / total.seconds

    def cost(self) -> str:
        total = self._total()
        return ", ".join(f"{1000 * seconds / total.requests:.1f} ms" for seconds in total[2:])

    def _total(self) -> _Round:
        return _Round(*map(sum, zip(*self._rounds[1:], strict=True)))

    def _post_each(self, bodies: Iterator[bytes]) -> int:
        errors = 0
        with self._service.client() as client:
            for body in bodies:
                try:
                    errors += client.send(f"{CLUB}/games/", body, uuid4().hex if self._keyed else "")[0] != 201
                except (OSError, HTTPException):
                    errors += 1
                    client.close()
        return errors


def _count_games(service: Service) -> int:
    ids: set[str] = set()
    address = f"{CLUB}/games/?page_size=200"
    while address:
        page = service.call(urlsplit(address)._replace(scheme="", netloc="").geturl())
        ids.update(game["id"] for game in page["results"])
        address = page["next"]
    return len(ids)
