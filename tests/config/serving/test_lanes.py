import subprocess
import sys
from queue import Queue
from threading import Semaphore
from types import SimpleNamespace

import pytest

from config.serving import lanes
from config.serving.admission import is_costly
from config.serving.lanes import COSTLY_THREADS, Lanes, VisitorsShare
from tests.workers import PATIENCE_SECONDS

TRY_THE_LOCK = "import fcntl; fcntl.lockf(0, fcntl.LOCK_EX | fcntl.LOCK_NB)"


class Traffic:
    """Requests that run until they are let go."""

    def __init__(self, lock):
        self.lock, self.lanes = lock, Lanes(lock, rounds=None)
        self.started, self.may_finish, self.unfinished = Queue(), Semaphore(0), 0

    def send(self, name, path, size=0):
        def answer():
            self.started.put(name)
            self.may_finish.acquire()

        self.unfinished += 1
        self.lanes.run(
            SimpleNamespace(command="GET", path=f"/api/v1/{path}", query="", headers={}, body_bytes=size), answer
        )

    def next_started(self, count):
        self.unfinished -= count
        return sorted(self.started.get(timeout=PATIENCE_SECONDS) for _ in range(count))


@pytest.fixture
def traffic(tmp_path, monkeypatch):
    monkeypatch.setattr(lanes, "is_known", lambda headers: True)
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
    traffic.lanes.run(
        SimpleNamespace(command="GET", path="/api/v1/me/", query="", body_bytes=0), lambda: answered.append(True)
    )
    assert answered
    assert traffic.started.empty()


def test_an_export_does_not_wait_for_all_of_another_clubs(traffic):
    for slug in ["riverside"] * 20 + ["hilltop"] * 20 + ["lakeside"]:
        traffic.send(slug, f"clubs/{slug}/export/")
    assert traffic.next_started(2) == ["hilltop", "riverside"]
    traffic.may_finish.release()
    assert traffic.next_started(1) == ["lakeside"]


def test_a_view_may_be_costly_only_with_some_parameters():
    queries = ["date_from=2026-01-01", "date_from=&season=a", ""]
    assert [is_costly("/api/v1/clubs/a/leaderboard/", query) for query in queries] == [True, False, False]


class Visitors:
    """Their requests take time on a clock of the test's own."""

    def __init__(self):
        self.share, self.outcomes, self.now = VisitorsShare(), Queue(), 1000.0

    def ask(self, seconds, meanwhile=lambda: None):
        def answer():
            meanwhile()
            self.now += seconds
            self.outcomes.put("answered")

        self.share.add(answer, self.outcomes.put)

    def heard(self, count=1):
        outcomes = [self.outcomes.get(timeout=PATIENCE_SECONDS) for _ in range(count)]
        self.share._worker.submit(int).result()  # The last request has been charged.
        return outcomes


@pytest.fixture
def visitors(monkeypatch):
    visitors = Visitors()
    monkeypatch.setattr(lanes, "time", SimpleNamespace(monotonic=lambda: visitors.now))
    return visitors


def test_a_visitor_is_refused_only_for_time_that_others_wanted(visitors):
    for _ in range(5):
        visitors.ask(20)
        assert visitors.heard() == ["answered"]
    for seconds, wait in ((2, 10), (600, 30)):
        visitors.ask(seconds, visitors.share.note_other_request)
        assert visitors.heard() == ["answered"]
        visitors.ask(0)
        assert visitors.heard() == [wait]
        visitors.now += wait


def test_a_crowd_gets_a_burst_and_the_rest_are_told_to_wait(visitors):
    visitors.ask(0.5, lambda: [visitors.ask(0.5) for _ in range(9)])
    assert visitors.heard(10) == ["answered"] * 3 + [4] * 7


def test_only_one_queues_behind_a_long_request(visitors):
    def later():
        visitors.now += 5
        visitors.ask(0)
        visitors.ask(0)

    visitors.ask(0, later)
    assert sorted(visitors.heard(3), key=str) == [1, "answered", "answered"]
