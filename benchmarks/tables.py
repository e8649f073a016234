"""Live tables at a move a second: how many hold, what a move and a crowd of watchers cost, and two instances."""

import json
import re
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from copy import copy
from itertools import pairwise
from pathlib import Path
from random import Random
from statistics import mean, quantiles
from tempfile import TemporaryDirectory
from time import perf_counter, sleep
from typing import Any, NamedTuple

import psycopg

from benchmarks.client import Client
from benchmarks.figures import Figure, at_most
from benchmarks.records import fresh_records
from benchmarks.servers import postgresql, redis
from benchmarks.service import CLUB, WEB, Service, both_releases

CROWDS = (100, 160, 240)
SECONDS = 8
# One more turn warms up.
TURNS, TURN_SECONDS = 8, 2
# Tables hold while they make this share of their moves, and 95% of those are answered within a second.
HOLDING = 0.95
WATCHERS, WATCH_SECONDS, POLL_SECONDS = 100, 12, 2
GATHERING_SECONDS = 4
SCALED_OUT_TABLES = 80


class _Table:
    """Plays a record's hands, from somewhere in the first, so that hands end at all times."""

    def __init__(self, service: Service, record: dict[str, Any], rng: Random) -> None:
        self._hands, self.delay = record["hands"], rng.random()
        self.id = service.call(f"{CLUB}/games/", {"players": record["players"]})["id"]
        self._path = f"/api/v1/games/{self.id}/"
        self._hand, self._after = 0, rng.randrange(len(self._hands[0]["moves"]))
        service.call(f"{self._path}hands/", self._dealt())

    def _dealt(self) -> dict[str, Any]:
        hand = self._hands[self._hand]
        return {key: value for key, value in hand.items() if key != "claim"} | {"moves": hand["moves"][: self._after]}

    def move(self, client: Client) -> None:
        if self._after == len(self._hands[self._hand]["moves"]):
            self._hand, self._after = self._hand + 1, 0
            client.call(f"{self._path}hands/", self._dealt())
        move = self._hands[self._hand]["moves"][self._after]
        client.call(f"{self._path}hands/{self._hand}/moves/", {"after": self._after, "moves": [move]})
        self._after += 1

    def lost_moves(self, service: Service) -> int:
        sent = sum(len(hand["moves"]) for hand in self._hands[: self._hand]) + self._after
        return sent - sum(len(hand["moves"]) for hand in service.call(self._path)["record"]["hands"])


class _Round(NamedTuple):
    tables: int
    rate: float
    high_seconds: float
    move_milliseconds: float

    @property
    def holds(self) -> bool:
        return self.rate >= HOLDING * self.tables and self.high_seconds < 1

    def __str__(self) -> str:
        return f"{self.rate:.0f} moves/s, 95% in {1000 * self.high_seconds:,.0f} ms"


def run(rng: Random) -> Iterator[Figure]:
    records = _records(rng)
    with TemporaryDirectory() as folder:
        rounds, old_rounds = (_crowds(each, records, rng) for each in both_releases(folder))
    for now, then in zip(rounds, old_rounds, strict=True):
        goal, is_met = ("hold", now.holds) if now.tables <= 160 else ("no fall", now.rate >= HOLDING * rounds[-2].rate)
        yield Figure(f"{now.tables} live tables", str(now), str(then), goal, is_met)
    yield from _scaled_out(records, rng)


def _records(rng: Random) -> list[Any]:
    return [json.loads(record) for record in fresh_records(rng, 40)]


def _crowds(service: Service, records: Sequence[Any], rng: Random) -> list[_Round]:
    with service.serving():
        tables = [_Table(service, rng.choice(records), rng) for _ in range(max(CROWDS))]
        _play([service], tables[:20], 2)  # To warm up.
        return [_play([service], tables[:count], SECONDS) for count in CROWDS]


def costs(rng: Random) -> Iterator[Figure]:
    """Of a move and of watchers. The releases play the same moves, in short turns, so a slow spell affects both."""
    records, seed = _records(rng), rng.random()
    with TemporaryDirectory() as folder, ExitStack() as stack:
        tables: dict[Service, list[_Table]] = {}
        for service in both_releases(folder):
            stack.enter_context(service.serving())
            same = Random(seed)
            tables[service] = [_Table(service, record, same) for record in records]
        turns = [[_play([each], own, TURN_SECONDS) for each, own in tables.items()] for _ in range(TURNS + 1)]
        move, old_move = (mean(turn.move_milliseconds for turn in own) for own in zip(*turns[1:], strict=True))
        # A private club costs more than a public one, since each watcher's session is checked.
        (watching, gap), (old_watching, _) = (
            _watching(each, each.inside("private_members", str(WATCHERS)), own[0]) for each, own in tables.items()
        )
    yield at_most("A live move", move, old_move, "ms of CPU", 0.5)
    yield Figure(
        f"{WATCHERS} people watching one game",
        f"{watching:.0f} ms of CPU a second: {watching / move:.1f} tables, {watching / old_move:.1f} of the release",
        f"{old_watching:.0f} ms: {old_watching / old_move:.1f} tables",
        "≤ 5 tables",
        watching <= 5 * move,
    )
    yield Figure("  longest time between two answers", f"{gap:.1f} s")


def _watching(service: Service, sessions: Sequence[str], table: _Table) -> tuple[float, float]:
    """What the watchers add in milliseconds of CPU a second, and the longest that one went without an answer."""
    alone = _play([service], [table], WATCH_SECONDS // 2).move_milliseconds
    with ThreadPoolExecutor(WATCHERS) as pool:
        watchers = [pool.submit(_watch, service, sessions[n], table.id, n / WATCHERS) for n in range(WATCHERS)]
        sleep(GATHERING_SECONDS)
        watched = _play([service], [table], WATCH_SECONDS)
        return watched.move_milliseconds * watched.rate - alone, max(watcher.result() for watcher in watchers)


def _play(instances: Sequence[Service], tables: Sequence[_Table], seconds: int) -> _Round:
    """Each table's moves go to the instances in turn. One that falls behind moves again as soon as it is answered."""
    before, start = sum(each.busy_seconds(WEB) for each in instances), perf_counter()

    def play(table: _Table) -> list[float]:
        waits = []
        with ExitStack() as stack:
            clients = [stack.enter_context(each.client()) for each in instances]
            for second in range(seconds):
                sleep(max(start + table.delay + second - perf_counter(), 0))
                if (sent := perf_counter()) > start + seconds + 0.1:
                    break
                table.move(clients[second % len(clients)])
                waits.append(perf_counter() - sent)
        return waits

    with ThreadPoolExecutor(len(tables)) as pool:
        waits = [wait for own in pool.map(play, tables) for wait in own]
    sleep(max(start + seconds - perf_counter(), 0))
    took, busy = perf_counter() - start, sum(each.busy_seconds(WEB) for each in instances) - before
    return _Round(len(tables), len(waits) / took, quantiles(waits, n=20)[-1], 1000 * busy / len(waits))


def _watch(service: Service, session: str, game: str, phase: float) -> float:
    """Polls as the page does, a pause after each answer. Returns the longest time between two answers."""
    start, version, answered = perf_counter(), "0", list[float]()
    sleep(phase * POLL_SECONDS)
    with service.visitor(session) as client:
        while perf_counter() < start + GATHERING_SECONDS + WATCH_SECONDS:
            status, answer = client.send(f"/games/{game}/watch/update/?version={version}")
            assert status in (200, 204), status
            if found := re.search(rb'data-version="(\w+)"', answer):
                version = found[1].decode()
            answered.append(perf_counter())
            sleep(POLL_SECONDS)
    return max(later - earlier for earlier, later in pairwise(answered))


def _scaled_out(records: Sequence[Any], rng: Random) -> Iterator[Figure]:
    with TemporaryDirectory() as folder, postgresql() as new_database, redis() as broker:
        one = Service(Path(folder), database := new_database("tables"), broker)
        instances = [one, copy(one)]
        with one.serving(workers=1), instances[1].serving(workers=1), ThreadPoolExecutor(1) as beside:
            tables = [_Table(one, rng.choice(records), rng) for _ in range(SCALED_OUT_TABLES)]
            _play(instances, tables[:20], 2)
            sampling = beside.submit(_lock_waits, database)
            played, lost = _play(instances, tables, SECONDS), sum(table.lost_moves(one) for table in tables)
            waits = sampling.result()
    what = f"{SCALED_OUT_TABLES} live tables of one club, on PostgreSQL and Redis with two instances"
    yield Figure(what, f"{played}; {played.move_milliseconds:.1f} ms of CPU a move", "", "hold", played.holds)
    yield Figure("  moves lost", str(lost), "", "0", lost == 0)
    share = sum(map(bool, waits)) / len(waits)
    yield Figure(
        "  share of the time that any waited for a lock, longest wait", f"{share:.1%}, {1000 * max(waits):.0f} ms"
    )


def _lock_waits(database: str) -> list[float]:
    """Fifty times a second, how long the oldest statement that is waiting for a lock has taken."""
    oldest = "SELECT extract(epoch FROM max(now() - query_start)) FROM pg_stat_activity WHERE wait_event_type = 'Lock'"
    waits, deadline = [], perf_counter() + SECONDS
    with psycopg.connect(database, autocommit=True) as server:
        while perf_counter() < deadline:
            waits.append(float(server.execute(oldest).fetchall()[0][0] or 0))
            sleep(0.02)
    return waits
