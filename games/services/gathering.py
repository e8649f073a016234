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
        # Not held during the work: whoever has been served must not queue behind later turns to hear of it.
        self._state = threading.Condition()
        self._busy = False
        self._waiting: list[tuple[Entry, Future[Result]]] = []

    def join(self, entry: Entry, work: Callable[[Sequence[Entry]], Sequence[Result]]) -> Result:
        """`work` gives a result for each entry, in order. If it raises, so does every call that it was serving."""
        own: Future[Result] = Future()
        with self._state:
            self._waiting.append((entry, own))
            self._state.wait_for(lambda: own.done() or not self._busy)
            if own.done():
                return own.result()
            entries, futures = zip(*self._waiting, strict=True)
            self._busy, self._waiting = True, []
        try:
            served = list(zip(futures, work(entries), strict=True))
        except BaseException as error:
            for future in futures:
                future.set_exception(error)
        else:
            for future, result in served:
                future.set_result(result)
        finally:
            with self._state:
                self._busy = False
                self._state.notify_all()
        return own.result()
