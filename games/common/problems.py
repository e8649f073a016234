"""Refusals that services raise. The API turns each into an RFC 9457 document; pages show its `detail`."""

import logging
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

import msgspec
from django.utils.translation import gettext as _

from games import engine
from games.common.limits import engine_language

logger = logging.getLogger(__name__)


class FieldFault(msgspec.Struct, frozen=True, omit_defaults=True):
    """What is wrong with one field. `pointer` is a JSON Pointer into the body, or `/name` of a query parameter.

    A fault in text notation has its `line` and `column`, from 1.
    """

    pointer: str
    code: str
    message: str
    line: int | None = None
    column: int | None = None


class Problem(Exception):
    """`code` is for programs and never changes; `detail` is for people; `extra` adds members to the document."""

    status: ClassVar[int] = 500

    def __init__(
        self,
        code: str,
        detail: object,
        /,
        *,
        pointer: str | None = None,
        errors: Sequence[FieldFault] = (),
        headers: Mapping[str, str] | None = None,
        **extra: Any,
    ) -> None:
        super().__init__(code, detail)
        self.code = code
        self.detail = str(detail)
        self.errors = list(errors) if pointer is None else [FieldFault(pointer, code, self.detail), *errors]
        self.headers = dict(headers or {})
        self.extra = extra

    def __str__(self) -> str:
        return self.detail


class BadRequest(Problem):
    status = 400


class Unauthenticated(Problem):
    status = 401


class Forbidden(Problem):
    status = 403


class NotFound(Problem):
    """With no arguments, the one answer for both what does not exist and what the caller may not know of."""

    status = 404

    def __init__(self, code: str = "not_found", detail: object = "", /, **options: Any) -> None:
        detail = detail or _("Nothing was found here. If it is in a private club, sign in or send that club's token.")
        super().__init__(code, detail, **options)


class MethodNotAllowed(Problem):
    status = 405


class Conflict(Problem):
    status = 409


class Gone(Problem):
    status = 410


class PreconditionFailed(Problem):
    status = 412


class TooLarge(Problem):
    status = 413


class Unprocessable(Problem):
    status = 422


class PreconditionRequired(Problem):
    status = 428


class TooManyRequests(Problem):
    status = 429


class Unavailable(Problem):
    status = 503


def field_faults(error: engine.Unreadable) -> list[FieldFault]:
    language = engine_language()
    return [
        FieldFault(fault.pointer, fault.code, fault.message.text(language), fault.line, fault.column)
        for fault in error.faults
    ]


def database_unavailable(error: Exception) -> Unavailable:
    """The cause goes to the log only, since it may name a host."""
    logger.error("The database is unavailable: %s", error)
    cause = error.__cause__
    is_full = getattr(cause, "sqlite_errorname", "") == "SQLITE_FULL" or getattr(cause, "sqlstate", "") == "53100"
    detail = disk_full().detail if is_full else _("The database is unavailable. Try again shortly.")
    return Unavailable("database_unavailable", detail, headers={"Retry-After": "5"})


def disk_full() -> Unavailable:
    detail = _("The server's disk is full, so this was not saved. Send it again when space has been freed.")
    return Unavailable("disk_full", detail, headers={"Retry-After": "60"})
