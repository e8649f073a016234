"""What a long piece of work took, and how fast the machine was meanwhile."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from statistics import harmonic_mean, mean
from threading import Event
from time import thread_time
from typing import NamedTuple

PROBE_EVERY_SECONDS = 0.25


class Cost(NamedTuple):
    seconds: float
    peak_bytes: int
    # The processor time of a fixed loop. A shared machine's speed drifts, over minutes as well as seconds.
    probe_seconds: float = 0

    @classmethod
    def mean(cls, costs: Iterable["Cost"]) -> "Cost":
        seconds, peaks, probes = zip(*costs, strict=True)
        return cls(mean(seconds), round(mean(peaks)), mean(probes))


def probed(work: Callable[[], Cost]) -> Cost:
    over = Event()
    with ThreadPoolExecutor(1) as beside:
        probing = beside.submit(_probe_until, over)
        try:
            cost = work()
        finally:
            over.set()
    return cost._replace(probe_seconds=probing.result())


def _probe_until(over: Event) -> float:
    times: list[float] = []
    while not times or not over.wait(PROBE_EVERY_SECONDS):
        start = thread_time()
        sorted(str(number * 7919 % 10007) for number in range(5000))
        times.append(thread_time() - start)
    return harmonic_mean(times)
