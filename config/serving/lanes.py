"""Costly requests wait for threads of their own, so that no number of them can hold up the scoring of a hand."""

import fcntl
import math
import sys
import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import IO

from django.conf import settings

from config.middleware import BUSY
from config.serving.admission import is_costly, is_known, is_polled
from config.serving.connections import Request
from config.serving.rounds import Respond, Rounds

LARGE_BODY_BYTES = 256 << 10
COSTLY_THREADS = 2
# While others are waiting, visitors get this share of a process's time, after a first burst.
VISITORS_SHARE = 0.1
BURST_SECONDS = 1
LONGEST_WAIT_SECONDS = 30
# While a visitor's request computes, a table waits only this long for its turn after each call to the database.
VISITORS_SWITCH_SECONDS = 0.0001
# Between two refusals, so that clients who ask again at once cannot keep the process busy with refusing.
REFUSAL_PAUSE_SECONDS = 0.02


class Lanes:
    """`memory_lock` is a file that all web processes share."""

    def __init__(self, memory_lock: IO[bytes], rounds: Rounds) -> None:
        self._memory_lock, self._rounds = memory_lock, rounds
        self._one_thread = threading.Lock()
        self._costly = TakingTurns(COSTLY_THREADS)
        self._large = TakingTurns(1)
        self._visitors = VisitorsShare()

    def run(self, request: Request, answer: Respond) -> None:
        is_poll = request.command == "GET" and is_polled(request.path)
        if is_poll and self._rounds.holds(request.path, request.headers.get("COOKIE", ""), answer):
            return
        is_file = request.body_bytes > settings.MAX_RECORD_BYTES
        is_large = request.body_bytes > LARGE_BODY_BYTES and not is_file
        if not (is_file or is_large or is_costly(request.path, request.query)):
            self._visitors.note_other_request()
            answer()
            return
        work = partial(self._alone, answer) if is_large else answer
        if is_known(request.headers):
            (self._large if is_large else self._costly).add(request.path, work)
        else:
            self._visitors.add(work, partial(_refuse, request, answer))

    def _alone(self, answer: Respond) -> None:
        """A record takes some 25 times its size in memory, so the whole service reads one large one at a time."""
        with self._one_thread:
            fcntl.lockf(self._memory_lock, fcntl.LOCK_EX)  # The system releases it if this process is killed.
            try:
                answer()
            finally:
                fcntl.lockf(self._memory_lock, fcntl.LOCK_UN)


class TakingTurns:
    """Only the first request for each path is in line for a thread, so one club's exports do not hold up another's."""

    def __init__(self, threads: int) -> None:
        self._threads = ThreadPoolExecutor(threads)
        self._waiting: dict[str, deque[Respond]] = {}
        self._lock = threading.Lock()

    def add(self, path: str, answer: Respond) -> None:
        with self._lock:
            self._waiting.setdefault(path, deque()).append(answer)
            if len(self._waiting[path]) == 1:
                self._threads.submit(self._answer_first, path)

    def _answer_first(self, path: str) -> None:
        try:
            self._waiting[path][0]()
        finally:
            with self._lock:
                self._waiting[path].popleft()
                if self._waiting[path]:
                    self._threads.submit(self._answer_first, path)
                else:
                    del self._waiting[path]


class VisitorsShare:
    """One thread for the costly requests of people whom nobody knows. Time that nobody else wants is free."""

    def __init__(self) -> None:
        self._worker, self._refuser = ThreadPoolExecutor(1), ThreadPoolExecutor(1)
        self._waiting: deque[tuple[Respond, Callable[[int], object]]] = deque()
        self._is_contended = False
        self._repaid_at = 0.0
        self._busy_since = math.inf

    def note_other_request(self) -> None:
        self._is_contended = True

    def add(self, answer: Respond, refuse: Callable[[int], object]) -> None:
        """`refuse` is given the seconds to wait."""
        is_held_up = bool(self._waiting) and time.monotonic() - self._busy_since > BURST_SECONDS
        if wait := self._seconds_to_wait() or int(is_held_up):
            self._refuser.submit(refuse, wait)
        else:
            self._waiting.append((answer, refuse))
            self._worker.submit(self._answer_first)

    def _answer_first(self) -> None:
        answer, refuse = self._waiting.popleft()
        if wait := self._seconds_to_wait():
            self._refuser.submit(refuse, wait)
            return
        self._is_contended, self._busy_since = False, time.monotonic()
        usual = sys.getswitchinterval()
        sys.setswitchinterval(VISITORS_SWITCH_SECONDS)
        try:
            answer()
        finally:
            sys.setswitchinterval(usual)
            now = time.monotonic()
            # A lone visitor's next request may already be waiting, so a crowd starts at two.
            if self._is_contended or len(self._waiting) > 1:
                owed = max(self._repaid_at - now, 0) + (now - self._busy_since) / VISITORS_SHARE
                self._repaid_at = now + min(owed, BURST_SECONDS / VISITORS_SHARE + LONGEST_WAIT_SECONDS)
            self._busy_since = math.inf

    def _seconds_to_wait(self) -> int:
        return max(math.ceil(self._repaid_at - time.monotonic() - BURST_SECONDS / VISITORS_SHARE), 0)


def _refuse(request: Request, answer: Respond, wait: int) -> None:
    request.headers[BUSY] = str(wait)
    answer()
    time.sleep(REFUSAL_PAUSE_SECONDS)
