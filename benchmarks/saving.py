"""How long ten tables wait to save a hand while their club is audited and imports a file, and while it is not."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from random import Random
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from threading import Event
from time import perf_counter, sleep
from uuid import uuid4

import msgspec

from benchmarks.figures import Figure, at_most, beside
from benchmarks.records import fresh_records, write_archive
from benchmarks.service import CLUB, Service

TABLES = 10
# Far quicker than people play, so that a short run saves enough hands.
MEAN_PAUSE_SECONDS = 1
ROUNDS = 2
GAMES_AN_IMPORT = 1200


class _Game(msgspec.Struct):
    players: list[str]
    hands: list[msgspec.Raw]


def run(rng: Random, scale: float) -> Iterator[Figure]:
    games = [msgspec.json.decode(record, type=_Game) for record in fresh_records(rng, 4 * TABLES)]
    quiet: list[float] = []
    busy: list[float] = []
    with TemporaryDirectory() as folder:
        service, file = Service(Path(folder, "service")), Path(folder, "games.jsonl")
        write_archive(rng, max(round(GAMES_AN_IMPORT * scale), 1), file)
        service.manage("importgames", "bench", file)
        with service.serving():
            _play(service, games, rng, partial(sleep, 3))  # To warm up.
            for _ in range(ROUNDS):
                write_archive(rng, max(round(GAMES_AN_IMPORT * scale), 1), file)
                start = perf_counter()
                busy += _play(service, games, rng, partial(_import_while_auditing, service, file.read_bytes()))
                seconds = perf_counter() - start
                service.wait_for_standings()
                quiet += _play(service, games, rng, partial(sleep, seconds))
    what = "Saving a hand during an audit and an import, against no jobs"
    yield at_most(f"{what}: 95th percentile", quantiles(busy, n=20)[-1], quantiles(quiet, n=20)[-1], "ms", 3)
    yield beside(f"  median, of {len(busy)} and {len(quiet)} hands", median(busy), median(quiet), "ms", 1)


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
