"""A crowd that polls one address is answered in rounds, and shares an answer that is the same for all who may see it.

A shared answer is made after all of its requests have arrived, so it is never older than a request.
"""

import logging
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cache, partial
from typing import Any, NoReturn

from django.conf import settings
from django.http import parse_cookie

from config.serving.admission import session_key
from games.clubs.access import members_among
from games.models import Club
from replays.web.base import SAME_FOR_ALL

logger = logging.getLogger(__name__)

Respond = Callable[[], object]
Application = Callable[..., Any]
# A response's status, headers and body.
Whole = tuple[Any, ...]

ROUND_SECONDS = 3
# An address is crowded when it gets more polls than this in a round.
FEW = 6
_ASKED_BY = ("PATH_INFO", "QUERY_STRING", "HTTP_HOST", "HTTP_X_FORWARDED_PROTO", "HTTP_ACCEPT_LANGUAGE")


class _Round:
    """The answers made so far. A private club's members are found for the whole crowd at once."""

    def __init__(self, sessions: set[str]) -> None:
        self._answers: dict[object, tuple[Club, Whole]] = {}
        self._members = cache(partial(members_among, sessions))

    def share(self, asked: object, club: Club, answer: Whole) -> None:
        self._answers[asked] = club, answer

    def shared(self, asked: object, session: str) -> Whole | None:
        if asked not in self._answers:
            return None
        club, answer = self._answers[asked]
        return answer if club.is_public or session in self._members(club) else None


class Rounds:
    """A WSGI application around another. One thread answers all crowds, so they cannot hold up the tables."""

    def __init__(self, application: Application) -> None:
        self._application = application
        self._lock = threading.Lock()
        self._polls, self._polls_before = Counter[str](), Counter[str]()
        self._waiting: list[tuple[str, Respond]] = []
        self._thread = threading.local()

    def holds(self, path: str, cookies: str, answer: Respond) -> bool:
        """Whether this poll is one of a crowd. If so, `answer` is called in the next round."""
        with self._lock:
            self._polls[path] += 1
            is_crowded = max(self._polls[path], self._polls_before[path]) > FEW
            if is_crowded:
                self._waiting.append((session_key(cookies), answer))
        return is_crowded

    def run(self) -> NoReturn:
        while True:
            time.sleep(ROUND_SECONDS - time.monotonic() % ROUND_SECONDS)
            self.answer_waiting()

    def answer_waiting(self) -> None:
        with self._lock:
            waiting, self._waiting = self._waiting, []
            self._polls_before, self._polls = self._polls, Counter()
        self._thread.round = _Round({session for session, _ in waiting})
        for _, answer in waiting:
            try:
                answer()
            except Exception:
                logger.exception("A poll could not be answered.")
        del self._thread.round

    def __call__(self, environ: dict[str, Any], start_response: Application) -> Iterable[bytes]:
        if (this_round := getattr(self._thread, "round", None)) is None:
            return self._application(environ, start_response)  # type: ignore[no-any-return]
        cookies = environ.get("HTTP_COOKIE", "")
        asked = (*map(environ.get, _ASKED_BY), parse_cookie(cookies).get(settings.LANGUAGE_COOKIE_NAME))
        answer = this_round.shared(asked, session_key(cookies)) or self._whole_answer(environ)
        status, headers, body = answer
        if SAME_FOR_ALL in environ and "Set-Cookie" not in dict(headers):
            this_round.share(asked, environ[SAME_FOR_ALL], answer)
        start_response(status, headers)
        return [body]

    def _whole_answer(self, environ: dict[str, Any]) -> Whole:
        head: list[Any] = []
        response = self._application(environ, lambda *given: head.extend(given))
        try:
            return *head, b"".join(response)
        finally:
            response.close()
