"""Forks the processes of the service, restarts them when they die, and stops them when told to."""

import logging
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from multiprocessing.process import BaseProcess

from setproctitle import setproctitle

logger = logging.getLogger(__name__)

STOP_SECONDS = 10
LONGEST_RESTART_PAUSE_SECONDS = 30


class Child:
    """A function run in a fork of this process, which must therefore have no threads and no database connection."""

    def __init__(self, name: str, run: Callable[[], object]) -> None:
        self.name = name
        self._run = run
        self._process: BaseProcess | None = None
        self._start_at = 0.0
        self._pause = 0.0

    def start(self) -> None:
        self._start_at = time.monotonic()
        self._process = multiprocessing.get_context("fork").Process(target=self._main, args=_lifeline(), name=self.name)
        self._process.start()

    def keep_running(self) -> None:
        now = time.monotonic()
        if self._process is None:
            if now >= self._start_at:
                self.start()
        elif (status := self._process.exitcode) is not None:
            self.kill()
            ran_well = now - self._start_at > LONGEST_RESTART_PAUSE_SECONDS
            self._pause = 0 if ran_well else min(2 * self._pause + 0.5, LONGEST_RESTART_PAUSE_SECONDS)
            self._start_at = now + self._pause
            logger.warning("The %s ended with status %d; starting it again.", self.name, status)

    def wait(self, seconds: float | None = None) -> int | None:
        """The exit status, or None if it is not known in time."""
        if self._process is None:
            return None
        self._process.join(seconds)
        return self._process.exitcode

    def ask_to_stop(self) -> None:
        if self._process:
            self._process.terminate()

    def kill(self) -> None:
        """End the process and whatever it has started."""
        if self._process and self._process.pid:
            with suppress(ProcessLookupError, PermissionError):  # macOS says "not permitted" of a group of zombies.
                os.killpg(self._process.pid, signal.SIGKILL)
            self._process.kill()
            self._process.join()
            self._process = None

    def _main(self, lifeline: int, supervisors_end: int) -> None:
        # In a group of its own, so Ctrl-C reaches only the supervisor, which stops the children in order.
        # Not in a session of its own: Linux shares the cores equally among sessions, whatever their niceness.
        os.setpgrp()
        signal.signal(signal.SIGTTOU, signal.SIG_IGN)  # Or a terminal may stop that group for printing.
        os.close(supervisors_end)
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            signal.signal(number, signal.SIG_DFL)
        threading.Thread(target=_die_with_supervisor, args=[lifeline], daemon=True).start()
        setproctitle(f"zongyang: {self.name}")
        self._run()


def supervise(children: Sequence[Child]) -> None:
    """Return, with every child gone, after SIGINT, SIGTERM or SIGHUP."""
    received: list[int] = []
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # Respect nohup.
            signal.signal(number, lambda number, frame: received.append(number))
    try:
        while not received:
            for child in children:
                child.keep_running()
            time.sleep(0.1)
    finally:
        for child in children:
            child.ask_to_stop()
        deadline = time.monotonic() + STOP_SECONDS
        for child in children:
            child.wait(max(deadline - time.monotonic(), 0))
            child.kill()


@cache
def _lifeline() -> tuple[int, int]:
    """A pipe that only the supervisor keeps open for writing, so it closes however the supervisor dies."""
    return os.pipe()


def _die_with_supervisor(lifeline: int) -> None:
    os.read(lifeline, 1)
    os.killpg(os.getpid(), signal.SIGKILL)
