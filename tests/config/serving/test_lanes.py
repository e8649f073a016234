import subprocess
import sys
from queue import Queue
from threading import Event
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
            for _ in range(20):
                send("export", reverse("api:export", args=["riverside"]))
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
