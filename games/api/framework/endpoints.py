"""`@endpoint` makes a method an operation of the API, from which access, parsing, retries and the schema all follow.

    class SeasonList(ClubView):
        @endpoint("createSeason", role=Role.OWNER, status=201)
        def post(self, body: SeasonIn, query: SeasonQuery) -> SeasonOut:

`body` and `query` are both optional, and arrive parsed as their annotations say. The path's values are in
`self.kwargs`. The docstring is the operation's text in the schema.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import wraps
from inspect import get_annotations
from typing import Any, get_origin

from rest_framework.request import Request

from games import engine
from games.api.framework.paging import Page, PageQuery
from games.models import Role

Handler = Callable[..., Any]
BodyReader = Callable[[bytes, engine.Limits], Any]


class Download:
    """A body that is a file in one of these media types."""

    def __init__(self, *media_types: str) -> None:
        self.media_types = media_types


@dataclass(frozen=True, kw_only=True)
class Endpoint:
    operation_id: str
    handler: Handler
    body: Any
    query: Any

    # The least role in the club. `public` admits every member, and anyone at all to a public club.
    role: Role | None = None
    public: bool = False
    # {status: a type, a `Download`, a tuple of those, or None}, the usual status first.
    returns: Mapping[int, Any]
    # Parses the body in place of `ApiView.read`.
    read: BodyReader | None = None
    # The body as the schema shows it, where that is not the annotation. A handler reads a `Download` itself.
    accepts: Any = None
    example: Any = None
    # Statuses of refusals beyond those that any such endpoint can give.
    problems: Sequence[int] = ()
    # False for a POST that changes nothing, and so ignores `Idempotency-Key` and `If-Match`.
    writes: bool = True
    # The handler has slow work to do before any transaction, and then gives its write to `ApiView.once`.
    calls_once: bool = False
    # Members of the answer that are shown once, and are null in the copy kept for retries.
    secrets: Sequence[str] = ()

    @property
    def usual_status(self) -> int:
        status: int = next(iter(self.returns))
        return status

    @property
    def queries(self) -> list[type]:
        """The Structs that between them name every query parameter."""
        paged = any(get_origin(kind) is Page for answer in self.returns.values() for kind in kinds_of(answer))
        return [shape for shape in (self.query, PageQuery if paged else None) if shape]


def endpoint(operation_id: str, *, status: int = 200, **options: Any) -> Callable[[Handler], Handler]:
    """`options` are the fields of `Endpoint`. `returns` defaults to the return annotation, and None is a 204."""

    def decorate(handler: Handler) -> Handler:
        @wraps(handler)
        def method(view: Any, request: Request, **_path: Any) -> Any:
            return view.run()

        types = get_annotations(handler)
        returns = options.get("returns", types["return"])
        if not isinstance(returns, Mapping):
            returns = {204: None} if returns is None else {status: returns}
        vars(method)["endpoint"] = Endpoint(
            operation_id=operation_id,
            handler=handler,
            body=types.get("body"),
            query=types.get("query"),
            **{"accepts": types.get("body"), **options, "returns": returns},
        )
        return method

    return decorate


def endpoint_of(view: object, method: str) -> Endpoint | None:
    return getattr(getattr(view, method.lower(), None), "endpoint", None)


def kinds_of(body: Any) -> tuple[Any, ...]:
    return body if isinstance(body, tuple) else (body,)
