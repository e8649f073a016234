"""Games verified and stored a second for 16 clients of one club, beside the release."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPException
from os import cpu_count
from pathlib import Path
from random import Random
from statistics import mean
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import NamedTuple
from urllib.parse import urlsplit
from uuid import uuid4

from benchmarks.figures import Figure, at_least, at_most, beside
from benchmarks.records import fresh_records
from benchmarks.release import CHECKOUT, release_checkout
from benchmarks.servers import postgresql, redis
from benchmarks.service import CLUB, SLUG, WEB, WORKERS, Service, both_releases

CLIENTS = 16
# The two releases take turns, so that a slow spell of the machine affects both. One more round warms up.
ROUNDS = 4
GAMES_A_ROUND = 160
PAGE_VIEWS = 15


def run(rng: Random, scale: float) -> Iterator[Figure]:
    records = fresh_records(rng, (ROUNDS + 1) * max(round(GAMES_A_ROUND * scale), CLIENTS))
    yield from on_sqlite(records)
    with TemporaryDirectory() as folder:
        checkouts = {"new": CHECKOUT, "old": release_checkout()}
        with postgresql() as new_database, redis() as broker:
            new, old = (
                Service(Path(folder, f"postgresql-{name}"), new_database(name), broker, checkout)
                for name, checkout in checkouts.items()
            )
            yield from _measure("PostgreSQL", new, old, records)


def on_sqlite(records: Sequence[bytes]) -> Iterator[Figure]:
    """Also the games page, in the club that the posts have filled."""
    with TemporaryDirectory() as folder:
        new, old = both_releases(folder)
        yield from _measure("SQLite", new, old, records)
        Path(folder, "record.json").write_bytes(records[0])
        now, then = (service.inside("statements", f"{folder}/record.json") for service in (new, old))
        yield Figure("  statements", str(now), str(then), "≤ 10", now <= 10)
        with new.serving(), old.serving():
            turns = [[_games_page_milliseconds(service) for service in (new, old)] for _ in range(ROUNDS + 1)]
        now, then = map(mean, zip(*turns[1:], strict=True))
        yield at_most("The games page", now, then, "ms of CPU", 0.42)


def _games_page_milliseconds(service: Service) -> float:
    before = service.busy_seconds(WEB)
    with service.visitor() as client:
        statuses = [client.send(f"/clubs/{SLUG}/")[0] for _ in range(PAGE_VIEWS)]
    assert set(statuses) == {200}
    return 1000 * (service.busy_seconds(WEB) - before) / PAGE_VIEWS


def _measure(database: str, new: Service, old: Service, records: Sequence[bytes]) -> Iterator[Figure]:
    now, then, size = _Load(new), _Load(old), len(records) // (ROUNDS + 1)
    with new.serving(), old.serving():
        for start in range(0, len(records), size):
            now.post(records[start : start + size])
            then.post(records[start : start + size])
        lost = len(records) - _count_games(new)
    what = f"POST of a game with an `Idempotency-Key`, {database}"
    yield at_least(what, now.rate(), then.rate(), "requests/s", 1)
    (web, workers), (web_then, workers_then) = now.cost(), then.cost()
    yield at_most("  in the web server", web, web_then, "ms of CPU", 0.57)
    yield beside("  in the workers", workers, workers_then, "ms of CPU", 1)
    yield Figure("  errors, games lost", f"{now.errors}, {lost}", "", "0, 0", now.errors == lost == 0)


class _Round(NamedTuple):
    requests: float
    seconds: float
    web_seconds: float
    worker_seconds: float


class _Load:
    def __init__(self, service: Service) -> None:
        self._service = service
        self._rounds: list[_Round] = []
        self.errors = 0

    def post(self, bodies: Sequence[bytes]) -> None:
        busy = self._service.busy_seconds
        waiting, in_web, in_workers, start = iter(bodies), busy(WEB), busy(WORKERS), perf_counter()
        with ThreadPoolExecutor(CLIENTS) as clients:
            self.errors += sum(clients.map(self._post_each, [waiting] * CLIENTS))
        seconds, in_web, by_then = perf_counter() - start, busy(WEB) - in_web, busy(WORKERS)
        self._service.wait_for_standings()
        # Work that the workers have put off is charged to the round that caused it.
        seconds += (busy(WORKERS) - by_then) / (cpu_count() or 1)
        self._rounds.append(_Round(len(bodies), seconds, in_web, busy(WORKERS) - in_workers))

    def rate(self) -> float:
        total = self._total()
        return total.requests / total.seconds

    def cost(self) -> list[float]:
        total = self._total()
        return [1000 * seconds / total.requests for seconds in total[2:]]

    def _total(self) -> _Round:
        return _Round(*map(sum, zip(*self._rounds[1:], strict=True)))

    def _post_each(self, bodies: Iterator[bytes]) -> int:
        errors = 0
        with self._service.client() as client:
            for body in bodies:
                try:
                    errors += client.send(f"{CLUB}/games/", body, uuid4().hex)[0] != 201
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
