"""A crowd that polls one address is answered in rounds, and shares an answer that is the same for everyone.

A shared answer is made after all of its requests have arrived, so it is never older than a request.
"""

import logging
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any, NoReturn

from django.conf import settings
from django.http import parse_cookie

from replays.web.base import SAME_FOR_ALL

logger = logging.getLogger(__name__)

Answer = Callable[[], object]
Application = Callable[..., Any]

ROUND_SECONDS = 3
# An address is crowded when it gets more polls than this in a round.
FEW = 6
_ASKED_BY = ("PATH_INFO", "QUERY_STRING", "HTTP_HOST", "HTTP_X_FORWARDED_PROTO", "HTTP_ACCEPT_LANGUAGE")


class Rounds:
    """A WSGI application around another. One thread answers all crowds, so they cannot hold up the tables."""

    def __init__(self, application: Application) -> None:
        self._application = application
        self._lock = threading.Lock()
        self._polls, self._polls_before = Counter[str](), Counter[str]()
        self._waiting: list[Answer] = []
        self._round = threading.local()

    def holds(self, path: str, answer: Answer) -> bool:
        """Whether this poll is one of a crowd. If so, `answer` is called in the next round."""
        with self._lock:
            self._polls[path] += 1
            is_crowded = max(self._polls[path], self._polls_before[path]) > FEW
            if is_crowded:
                self._waiting.append(answer)
        return is_crowded

    def run(self) -> NoReturn:
        while True:
            time.sleep(ROUND_SECONDS - time.monotonic() % ROUND_SECONDS)
            self.answer_waiting()

    def answer_waiting(self) -> None:
        with self._lock:
            waiting, self._waiting = self._waiting, []
            self._polls_before, self._polls = self._polls, Counter()
        self._round.answers = {}
        for answer in waiting:
            try:
                answer()
            except Exception:
                logger.exception("A poll could not be answered.")
        del self._round.answers

    def __call__(self, environ: dict[str, Any], start_response: Application) -> Iterable[bytes]:
        if (answers := getattr(self._round, "answers", None)) is None:
            return self._application(environ, start_response)  # type: ignore[no-any-return]
        language = parse_cookie(environ.get("HTTP_COOKIE", "")).get(settings.LANGUAGE_COOKIE_NAME)
        asked = (*map(environ.get, _ASKED_BY), language)
        status, headers, body = answer = answers.get(asked) or self._whole_answer(environ)
        if environ.get(SAME_FOR_ALL) and "Set-Cookie" not in dict(headers):
            answers[asked] = answer
        start_response(status, headers)
        return [body]

    def _whole_answer(self, environ: dict[str, Any]) -> tuple[Any, ...]:
        head: list[Any] = []
        response = self._application(environ, lambda *given: head.extend(given))
        try:
            return *head, b"".join(response)
        finally:
            response.close()
