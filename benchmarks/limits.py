"""Under a memory cap: how soon each limit refuses, and the CPU time of the costliest request to each open endpoint."""

import gzip
import io
import json
import resource
import zipfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.costly_requests import LIMITS, PLAYERS, costly_hands, costly_records, encoded, logged, record
from benchmarks.figures import Figure
from benchmarks.servers import HOST
from benchmarks.service import CLUB, WEB, Service

MB = 1 << 20
MEMORY_CAP = 512 * MB
MOST_SECONDS = 2
_VERIFY = "/api/v1/verify/"


class _WithDefaultLimits(Service):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        del self._env["ZONGYANG_MAX_IMPORT_BYTES"]

    def timed(self, path: str, body: Any) -> tuple[int, bytes, float]:
        """The status, the answer, and the CPU seconds that the web server spent."""
        before = self.busy_seconds(WEB)
        with closing(HTTPConnection(HOST, self._port, timeout=60)) as connection:
            with suppress(ConnectionError):  # a refusal does not wait for the rest of the body
                method = "GET" if body is None else "POST"
                connection.request(method, path, body, {"Authorization": f"Bearer {self._token}"})
            response = connection.getresponse()
            return response.status, response.read(), self.busy_seconds(WEB) - before


def run(rng: Random) -> Iterator[Figure]:
    with TemporaryDirectory() as folder:
        service = _WithDefaultLimits(Path(folder))
        with _memory_cap(), service.serving(workers=1):
            for what, path, body, code in _over_the_limits():
                status, answer, seconds = service.timed(path, body)
                problem = json.loads(answer)
                codes = {problem.get("code"), *(error.get("code") for error in problem.get("errors", ()))}
                met = code in codes and seconds <= MOST_SECONDS
                yield Figure(f"Refusing {what}", f"{status} after {seconds:.2f} s of CPU", "", f"`{code}`", met)
            records = list(costly_records())
            hands = [(what, encoded(hand)) for what, hand in costly_hands()]
            for endpoint, bodies in {"verify": records, "score": hands, "hints": hands, "explain": records}.items():
                costs = [(*service.timed(f"/api/v1/{endpoint}/", body), what) for what, body in bodies]
                *_, seconds, what = max(costs, key=lambda cost: cost[2])
                met = seconds <= MOST_SECONDS and all(status < 500 for status, *_ in costs)
                yield Figure(f"Costliest `{endpoint}/`: {what}", f"{seconds:.2f} s of CPU", "", "≤ 2 s", met)
            peak = service.peak_bytes()
            yield Figure(
                "Peak memory of a process", f"{peak // MB} MB", "", f"≤ {MEMORY_CAP // MB} MB", peak <= MEMORY_CAP
            )


@contextmanager
def _memory_cap() -> Iterator[None]:
    """Each process that is started inside inherits it."""
    before = resource.getrlimit(resource.RLIMIT_DATA)
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_DATA, before)


def _over_the_limits() -> Iterator[tuple[str, str, Any, str]]:
    hand, too_long = {"exhausted": True}, b" " * (LIMITS.record_bytes + 1)
    yield "a record's size", _VERIFY, too_long, "too_large"
    yield "a body with no declared length", _VERIFY, iter([too_long]), "too_large"
    yield "8 MB of empty objects", _VERIFY, record([{}] * 2_500_000), "too_large"
    yield "hands", _VERIFY, record([hand] * (LIMITS.hands + 1)), "too_many_hands"
    yield "moves", _VERIFY, record([logged([{"type": "win", "seat": 0}] * (LIMITS.moves + 1))]), "too_many_moves"
    yield "nesting", _VERIFY, b"[" * 90_000, "too_deep"
    yield "metadata", _VERIFY, record([hand], metadata={"note": "x" * LIMITS.metadata_bytes}), "metadata_too_large"
    yield "a name", _VERIFY, record([hand], players=["x" * 101, *PLAYERS[1:]]), "name_too_long"
    yield "a rule's value", _VERIFY, record([hand], rules={"base_points": 10_001}), "value_too_large"
    yield "a streak", _VERIFY, record([hand], first_streak=10_001), "value_too_large"
    yield "a page's size", f"{CLUB}/games/?page_size=201", None, "page_too_large"
    yield "a gzip bomb", f"{CLUB}/imports/", gzip.compress(b" " * (16 * MB)) * 256, "too_large"
    yield "a zip bomb", f"{CLUB}/imports/", _zip_bomb(), "too_large"


def _zip_bomb() -> bytes:
    packed = io.BytesIO()
    archive = zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1)
    with archive, archive.open("games.jsonl", "w") as member:
        for _ in range(1025):
            member.write(b" " * MB)
    return packed.getvalue()
