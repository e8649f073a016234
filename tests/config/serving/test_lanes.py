import subprocess
import sys
from queue import Queue
from threading import Semaphore
from types import SimpleNamespace

import pytest

from config.serving.lanes import COSTLY_THREADS, Lanes
from tests.workers import PATIENCE_SECONDS

TRY_THE_LOCK = "import fcntl; fcntl.lockf(0, fcntl.LOCK_EX | fcntl.LOCK_NB)"


class Traffic:
    """Requests that run until they are let go."""

    def __init__(self, lock):
        self.lock, self.lanes = lock, Lanes(lock)
        self.started, self.may_finish, self.unfinished = Queue(), Semaphore(0), 0

    def send(self, name, path, size=0):
        def answer():
            self.started.put(name)
            self.may_finish.acquire()

        self.unfinished += 1
        self.lanes.run(SimpleNamespace(path=f"/api/v1/{path}", query="", headers={}, body_bytes=size), answer)

    def next_started(self, count):
        self.unfinished -= count
        return sorted(self.started.get(timeout=PATIENCE_SECONDS) for _ in range(count))


@pytest.fixture
def traffic(tmp_path):
    with open(tmp_path / "lock", "wb") as lock:
        yield (traffic := Traffic(lock))
        traffic.may_finish.release(1000)
        traffic.next_started(traffic.unfinished)


def test_costly_requests_wait_for_each_other_and_leave_the_rest_alone(traffic, settings):
    for number in range(20):
        traffic.send("costly", f"clubs/club-{number}/export")
        traffic.send("costly", f"clubs/club-{number}/imports/", settings.MAX_RECORD_BYTES + 1)
        traffic.send("large", f"clubs/club-{number}/games/", 3_800_000)
    assert traffic.next_started(COSTLY_THREADS + 1) == ["costly"] * COSTLY_THREADS + ["large"]
    other_process = subprocess.run([sys.executable, "-c", TRY_THE_LOCK], stdin=traffic.lock, capture_output=True)
    assert b"BlockingIOError" in other_process.stderr
    answered = []
    traffic.lanes.run(SimpleNamespace(path="/api/v1/me/", query="", body_bytes=0), lambda: answered.append(True))
    assert answered
    assert traffic.started.empty()


def test_an_export_does_not_wait_for_all_of_another_clubs(traffic):
    for slug in ["riverside"] * 20 + ["hilltop"] * 20 + ["lakeside"]:
        traffic.send(slug, f"clubs/{slug}/export/")
    assert traffic.next_started(2) == ["hilltop", "riverside"]
    traffic.may_finish.release()
    assert traffic.next_started(1) == ["lakeside"]
