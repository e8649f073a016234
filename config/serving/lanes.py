"""Costly requests wait for threads of their own, so that no number of them can hold up the scoring of a hand."""

import fcntl
import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import IO

from django.conf import settings

from config.serving.admission import is_costly
from config.serving.connections import Request

Answer = Callable[[], object]

LARGE_BODY_BYTES = 256 << 10
COSTLY_THREADS = 2


class Lanes:
    """`memory_lock` is a file that all web processes share."""

    def __init__(self, memory_lock: IO[bytes]) -> None:
        self._memory_lock = memory_lock
        self._one_thread = threading.Lock()
        self._costly = TakingTurns(COSTLY_THREADS)
        self._large = TakingTurns(1)

    def run(self, request: Request, answer: Answer) -> None:
        is_file = request.body_bytes > settings.MAX_RECORD_BYTES
        if request.body_bytes > LARGE_BODY_BYTES and not is_file:
            self._large.add(request.path, partial(self._alone, answer))
        elif is_file or is_costly(request.path, request.query):
            self._costly.add(request.path, answer)
        else:
            answer()

    def _alone(self, answer: Answer) -> None:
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
        self._waiting: dict[str, deque[Answer]] = {}
        self._lock = threading.Lock()

    def add(self, path: str, answer: Answer) -> None:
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
