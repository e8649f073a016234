"""The processes that make up the service, and keeping them running until told to stop."""

import logging
import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from types import FrameType

from django.conf import settings

logger = logging.getLogger(__name__)

CELERY = ["celery", "--app=config", "--quiet"]
STOP_SECONDS = 10
LONGEST_RESTART_PAUSE_SECONDS = 30
IMPORT_ROOT = Path(__file__).resolve().parents[2]


class Child:
    """A Python module run in a process group of its own, so that whatever it starts can be ended with it."""

    def __init__(self, name: str, arguments: Sequence[str], env: Mapping[str, str] = os.environ) -> None:
        self.name = name
        self._command = [sys.executable, "-P", "-m", "config.serving.child", *arguments]
        path = os.pathsep.join(filter(None, [str(IMPORT_ROOT), env.get("PYTHONPATH")]))
        self._env = {**env, "PYTHONPATH": path}
        self.process: subprocess.Popen[bytes] | None = None
        self._start_at = 0.0
        self._pause = 0.0

    def keep_running(self) -> None:
        now = time.monotonic()
        if self.process is None:
            if now >= self._start_at:
                self._start_at = now
                self.process = subprocess.Popen(
                    self._command, env=self._env, stdin=subprocess.PIPE, start_new_session=True
                )
        elif (status := self.process.poll()) is not None:
            self.kill()
            ran_well = now - self._start_at > LONGEST_RESTART_PAUSE_SECONDS
            self._pause = 0 if ran_well else min(2 * self._pause + 0.5, LONGEST_RESTART_PAUSE_SECONDS)
            self._start_at = now + self._pause
            logger.warning("The %s ended with status %d; starting it again.", self.name, status)

    def ask_to_stop(self) -> None:
        if self.process:
            self.process.terminate()

    def kill(self, after: float = 0) -> None:
        if self.process is None:
            return
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(max(after, 0))
        with suppress(ProcessLookupError, PermissionError):  # macOS says "not permitted" of a group of zombies.
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.communicate()
        self.process = None


def supervise(children: Sequence[Child], is_ready: Callable[[], bool], on_ready: Callable[[], None]) -> None:
    """Return, with every child gone, after SIGINT, SIGTERM or SIGHUP."""
    received: list[int] = []

    def note(number: int, frame: FrameType | None) -> None:
        received.append(number)

    signal.signal(signal.SIGINT, note)
    signal.signal(signal.SIGTERM, note)
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # Respect nohup.
        signal.signal(signal.SIGHUP, note)
    ready = False
    try:
        while not received:
            for child in children:
                child.keep_running()
            if not ready and (ready := is_ready()):
                on_ready()
            time.sleep(0.1)
    finally:
        for child in children:
            child.ask_to_stop()
        deadline = time.monotonic() + STOP_SECONDS
        for child in children:
            child.kill(after=deadline - time.monotonic())


def web_server(address: str, port: int) -> Child:
    return Child(
        "web server",
        [
            "granian",
            "--interface=wsgi",
            f"--host={address}",
            f"--port={port}",
            f"--workers={settings.SERVE_WEB_PROCESSES}",
            f"--blocking-threads={settings.SERVE_WEB_THREADS}",
            "--respawn-failed-workers",
            "--workers-kill-timeout=5",
            "--log-level=error",
            "config.wsgi:application",
        ],
    )


def worker(number: int, env: Mapping[str, str] = os.environ) -> Child:
    arguments = [*CELERY, "worker", f"--hostname=worker{number}@%h", "--without-mingle", "--without-gossip"]
    return Child(f"worker {number}", arguments, env)


def scheduler(env: Mapping[str, str] = os.environ) -> Child:
    return Child("scheduler", [*CELERY, "beat"], env)
