import subprocess
import sys
from queue import Queue
from threading import Event, Semaphore
from types import SimpleNamespace

from django.urls import reverse

from config.serving.web import TRANSFER_THREADS, Lanes
from tests.workers import PATIENCE_SECONDS

TRY_THE_LOCK = "import fcntl; fcntl.lockf(0, fcntl.LOCK_EX | fcntl.LOCK_NB)"


def test_heavy_requests_wait_for_each_other_and_leave_the_rest_alone(tmp_path, settings):
    started, finish = Queue(), Event()

    def send(name, path="/", size=0):
        request = SimpleNamespace(error=None, is_paused=False, path=path, body_bytes=size)
        lanes.add_task(SimpleNamespace(requests=[request], service=lambda: started.put(name) or finish.wait()))

    def next_started(count):
        return sorted(started.get(timeout=PATIENCE_SECONDS) for _ in range(count))

    with open(tmp_path / "lock", "wb") as lock:
        lanes = Lanes(lock)
        try:
            for number in range(20):
                send("export", reverse("api:export", args=[f"club-{number}"]))
                send("file", size=settings.MAX_RECORD_BYTES + 1)
                send("large", size=3_800_000)
            expected = ["export", "file"] * TRANSFER_THREADS + ["large"]
            assert next_started(len(expected)) == sorted(expected)
            other_process = subprocess.run([sys.executable, "-c", TRY_THE_LOCK], stdin=lock, capture_output=True)
            assert b"BlockingIOError" in other_process.stderr
            send("ordinary")
            assert next_started(1) == ["ordinary"]
        finally:
            finish.set()
            lanes.close()


def test_an_export_does_not_wait_for_all_of_another_clubs(tmp_path):
    started, may_finish = Queue(), Semaphore(0)

    def send(slug):
        request = SimpleNamespace(error=None, is_paused=False, path=reverse("api:export", args=[slug]), body_bytes=0)
        lanes.add_task(SimpleNamespace(requests=[request], service=lambda: started.put(slug) or may_finish.acquire()))

    with open(tmp_path / "lock", "wb") as lock:
        lanes, slugs = Lanes(lock), ["riverside"] * 20 + ["hilltop"] * 20 + ["lakeside"]
        try:
            for slug in slugs:
                send(slug)
            assert {started.get(timeout=PATIENCE_SECONDS) for _ in range(2)} == {"riverside", "hilltop"}
            may_finish.release()
            assert started.get(timeout=PATIENCE_SECONDS) == "lakeside"
            may_finish.release(len(slugs))
            rest = [started.get(timeout=PATIENCE_SECONDS) for _ in slugs[3:]]
            assert sorted(rest) == ["hilltop"] * 19 + ["riverside"] * 19
        finally:
            may_finish.release(len(slugs))
            lanes.close()
