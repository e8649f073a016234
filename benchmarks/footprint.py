"""What `serve` takes from a small server, and how quickly it and `verify` start, beside the release."""

import json
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from random import Random
from statistics import median
from tempfile import TemporaryDirectory
from time import sleep

from benchmarks.costly_requests import costly_records
from benchmarks.figures import Figure, at_most, beside
from benchmarks.release import CHECKOUT
from benchmarks.service import CLUB, Service, both_releases

MB = 1_000_000
SERVER_MB = 512
IDLE_SECONDS = 60
RESTARTS = 5
VERIFICATIONS = 15
LARGE_REQUESTS = 8


def run(rng: Random) -> Iterator[Figure]:
    with TemporaryDirectory() as folder:
        new, old = both_releases(folder)
        yield idle_memory(new, old)
        with new.serving(), old.serving():
            sleep(5)
            new_writes, old_writes = _written_a_second(new, old)
            new_peak, old_peak = map(_peak_under_large_requests, (new, old))
        yield _memory(f"  peak, during {LARGE_REQUESTS} large requests at once", new_peak, old_peak, SERVER_MB)
        yield at_most("Written to disk while idle", new_writes / 1000, old_writes / 1000, "kB/s", 1.1)

        restart, check = _medians(RESTARTS, new.seconds_to_first_answer, lambda: new.seconds_to_run("check"))
        yield at_most("A restart, to the first answer, against `manage.py check`", restart, check, "ms", 2)
        verify = ("verify", str(CHECKOUT / "examples/clean-game.json"))
        now, then = _medians(VERIFICATIONS, lambda: new.seconds_to_run(*verify), lambda: old.seconds_to_run(*verify))
        yield at_most("`verify` of one small game, whole process", now, then, "ms", 1.1)


def idle_memory(new: Service, old: Service) -> Figure:
    """One at a time, so that they share no library."""
    megabytes = []
    for service in (new, old):
        with service.serving():
            _use(service)
            megabytes.append(service.proportional_bytes() / MB)
    return at_most("Idle memory of all of `serve` (PSS)", megabytes[0], megabytes[1], "MB", 1.1)


def _use(service: Service) -> None:
    """Memory counts only once every process has done some work, since a fork that has done none shares all of it."""
    # With a Chinese title in UTF-8, as a club would send it: reading that may load more than ASCII does.
    record = json.loads((CHECKOUT / "examples/clean-game.json").read_bytes()) | {"title": "周六晚上"}
    game = json.dumps(record, ensure_ascii=False).encode()

    def visit(_: int) -> None:
        with service.client() as client:
            for path, body in ((f"{CLUB}/games/", game), (f"{CLUB}/leaderboard/", None), ("/clubs/bench/", None)):
                if (status := client.send(path, body)[0]) >= 300:
                    raise RuntimeError(f"{path} answered {status}.")

    with ThreadPoolExecutor(8) as clients:
        list(clients.map(visit, range(40)))
    for _ in range(2):
        service.call(f"{CLUB}/audits/", {})
    service.wait_for_standings()
    sleep(3)


def _memory(what: str, new: int, old: int, target: int) -> Figure:
    return beside(what, new / MB, old / MB, "MB")._replace(target=f"≤ {target} MB", met=new <= target * MB)


def _written_a_second(*services: Service) -> list[float]:
    before = [service.written_bytes() for service in services]
    sleep(IDLE_SECONDS)
    return [(service.written_bytes() - start) / IDLE_SECONDS for service, start in zip(services, before, strict=True)]


def _peak_under_large_requests(service: Service) -> int:
    body = max((body for _what, body in costly_records()), key=len)

    def verify() -> None:
        with service.client() as client:
            client.send("/api/v1/verify/", body)

    peak = 0
    with ThreadPoolExecutor(LARGE_REQUESTS) as clients:
        requests = [clients.submit(verify) for _ in range(LARGE_REQUESTS)]
        while not all(request.done() for request in requests):
            peak = max(peak, service.proportional_bytes())
            sleep(0.05)
    return peak


def _medians(turns: int, *timers: Callable[[], float]) -> list[float]:
    """In milliseconds. The timers take turns, so that a slow spell of the machine affects each."""
    seconds = [[timer() for timer in timers] for _ in range(turns)]
    return [1000 * median(column) for column in zip(*seconds, strict=True)]
