"""How long ten tables wait to save a hand while jobs run or visitors ask for costly things, and while all is quiet."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import chain, count, cycle, takewhile
from pathlib import Path
from random import Random
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from threading import Event
from time import perf_counter, sleep
from uuid import uuid4

import msgspec

from benchmarks.costly_requests import costly_records
from benchmarks.figures import Figure, at_most, beside
from benchmarks.records import fresh_records, write_archive
from benchmarks.service import CLUB, Service, both_releases

TABLES = 10
# Far quicker than people play, so that a short run saves enough hands.
MEAN_PAUSE_SECONDS = 1
VISITORS = 20
VISIT_SECONDS = 8
# The import lasts long enough for a 95th percentile that does not hang on three or four hands.
EARLIER_GAMES, GAMES_AN_IMPORT = 1200, 3600


class _Game(msgspec.Struct):
    players: list[str]
    hands: list[msgspec.Raw]


def run(rng: Random, scale: float) -> Iterator[Figure]:
    games = _games(rng)
    with TemporaryDirectory() as folder:
        new, old = both_releases(folder)
        earlier, file = Path(folder, "earlier.jsonl"), Path(folder, "games.jsonl")
        for path, size in ((earlier, EARLIER_GAMES), (file, GAMES_AN_IMPORT)):
            write_archive(rng, max(round(size * scale), 1), path)
        times = []
        for service in (new, old):
            service.manage("importgames", "bench", earlier)
            with service.serving():
                _play(service, games, rng, partial(sleep, 2))  # To warm up.
                start = perf_counter()
                busy = _play(service, games, rng, partial(_import_while_auditing, service, file.read_bytes()))
                seconds = perf_counter() - start
                service.wait_for_standings()
                times.append((busy, _play(service, games, rng, partial(sleep, seconds))))
        (busy, quiet), (busy_then, quiet_then) = times
        what = "Saving a hand during an audit and an import, against no jobs: 95th percentile"
        figure = at_most(what, _high(busy), _high(quiet), "ms", 2)
        yield figure._replace(baseline=f"{figure.baseline}; release {_high(busy_then) / _high(quiet_then):.1f}×")
        yield beside(f"  median, of {len(busy)} and {len(quiet)} hands", median(busy), median(quiet), "ms", 1)
        with new.serving(), old.serving():
            body = dict(costly_records())["false wins to repair"]
            yield from among_visitors("`explain/`", new, old, rng, [("/api/v1/explain/", body)])


def among_visitors(
    what: str, new: Service, old: Service | None, rng: Random, requests: Sequence[tuple[str, bytes | None]]
) -> Iterator[Figure]:
    """The visitors ask again at once, whatever they are told."""
    games, statuses = _games(rng), Counter[int]()
    quiet = _play(new, games, rng, partial(sleep, VISIT_SECONDS))
    busy = _play(new, games, rng, partial(_visit, new, requests, statuses))
    title = f"Saving a hand while {VISITORS} visitors loop {what}, against none"
    figure = at_most(f"{title}: median", median(busy), median(quiet), "ms", 3)
    if old:
        then = _play(old, games, rng, partial(_visit, old, requests, Counter()))
        figure = figure._replace(
            baseline=f"{figure.baseline}; release {median(then):,.0f} ms, at worst {max(then):,.0f}"
        )
    yield figure
    yield beside("  95th percentile", _high(busy), _high(quiet), "ms", 1)
    yield Figure("  the visitors' answers", ", ".join(f"{times} × {status}" for status, times in statuses.items()))


def _visit(service: Service, requests: Sequence[tuple[str, bytes | None]], statuses: Counter[int]) -> None:
    deadline, turns = perf_counter() + VISIT_SECONDS, cycle(requests)

    def loop(_: int) -> list[int]:
        with service.visitor() as client:
            return [client.send(*next(turns))[0] for _ in takewhile(lambda _: perf_counter() < deadline, count())]

    with ThreadPoolExecutor(VISITORS) as visitors:
        statuses.update(chain.from_iterable(visitors.map(loop, range(VISITORS))))


def _games(rng: Random) -> list[_Game]:
    return [msgspec.json.decode(record, type=_Game) for record in fresh_records(rng, 2 * TABLES)]


def _high(times: Sequence[float]) -> float:
    return quantiles(times, n=20)[-1]


def _import_while_auditing(service: Service, file: bytes) -> None:
    """A new audit starts whenever the last has ended, until the import has."""
    with service.client() as client:
        audit = client.call(f"{CLUB}/audits/", {})
        job = msgspec.json.decode(client.send(f"{CLUB}/imports/", file)[1])
        while not (job := client.call(f"{CLUB}/imports/{job['id']}/"))["finished_at"]:
            if client.call(f"{CLUB}/audits/{audit['id']}/")["finished_at"]:
                audit = client.call(f"{CLUB}/audits/", {})
            sleep(0.25)
        client.call(f"{CLUB}/audits/{audit['id']}/cancel/", {})
    if job["status"] != "done":
        raise RuntimeError(f"The import failed: {job}")


def _play(service: Service, games: Sequence[_Game], rng: Random, meanwhile: Callable[[], None]) -> list[float]:
    """The milliseconds that each hand took to save, for as long as `meanwhile` ran."""
    stop = Event()
    with ThreadPoolExecutor(TABLES) as pool:
        tables = [pool.submit(_table, service, games, Random(rng.random()), stop) for _ in range(TABLES)]
        try:
            meanwhile()
        finally:
            stop.set()
    return [milliseconds for table in tables for milliseconds in table.result()]


def _table(service: Service, games: Sequence[_Game], rng: Random, stop: Event) -> list[float]:
    times: list[float] = []
    with service.client() as client:
        while True:
            game = rng.choice(games)
            opened = client.call(f"{CLUB}/games/", {"title": uuid4().hex, "players": game.players, "hands": []})
            path = f"/api/v1/games/{opened['id']}"
            for hand in game.hands:
                if stop.wait(rng.expovariate(1 / MEAN_PAUSE_SECONDS)):
                    return times
                start = perf_counter()
                status, answer = client.send(f"{path}/hands/", bytes(hand), uuid4().hex)
                times.append(1000 * (perf_counter() - start))
                if status != 201:
                    raise RuntimeError(f"Saving a hand answered {status}: {answer[:500]!r}")
            client.call(f"{path}/finish/", {})
