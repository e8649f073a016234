"""Group commit: requests that would queue for the same lock are served by one transaction."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from typing import Generic, TypeVar

Entry = TypeVar("Entry")
Result = TypeVar("Result")


class Gathering(Generic[Entry, Result]):
    """Threads take turns, and each does the work of all who are waiting by then. Nobody waits for company."""

    def __init__(self) -> None:
        self._turn = threading.Lock()
        self._waiting: list[tuple[Entry, Future[Result]]] = []

    def join(self, entry: Entry, work: Callable[[Sequence[Entry]], Sequence[Result]]) -> Result:
        """`work` gives a result for each entry, in order. If it raises, so does every call that it was serving."""
        own: Future[Result] = Future()
        self._waiting.append((entry, own))
        with self._turn:
            if not own.done():
                self._serve(work)
        return own.result()

    def _serve(self, work: Callable[[Sequence[Entry]], Sequence[Result]]) -> None:
        entries, futures = zip(*[self._waiting.pop(0) for _ in range(len(self._waiting))], strict=True)
        try:
            results = work(entries)
        except BaseException as error:
            for future in futures:
                future.set_exception(error)
        else:
            for future, result in zip(futures, results, strict=True):
                future.set_result(result)
