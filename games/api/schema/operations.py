"""One OpenAPI operation from one `@endpoint`."""

import inspect
import json
import re
from collections.abc import Iterable
from functools import cache
from http import HTTPStatus
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Union, get_args, get_origin

import msgspec
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.utils import OpenApiParameter

from games.api.framework.endpoints import Download, Endpoint, endpoint_of, kinds_of
from games.api.framework.idempotency import MAX_KEY_LENGTH
from games.api.framework.views import ClubView
from games.api.games import GameOut
from games.api.problems import ProblemDocument
from games.api.schema.components import Pending

# Example answers by operation. A test plays a short season and checks that the real answers match.
ANSWERS_FILE = Path(__file__).with_name("answers.json")
BYTES = "application/octet-stream"

IF_NONE_MATCH = OpenApiParameter(
    "If-None-Match", str, OpenApiParameter.HEADER, description="An earlier answer's `ETag`. If it still holds: 304."
)
IF_MATCH = OpenApiParameter(
    "If-Match", str, OpenApiParameter.HEADER, description="The `ETag` as last seen. If it has changed: 412."
)
IDEMPOTENCY_KEY = OpenApiParameter(
    "Idempotency-Key",
    {"type": "string", "maxLength": MAX_KEY_LENGTH},
    OpenApiParameter.HEADER,
    description="Any text that is new for each request and the same for its retries, such as a UUID.",
)
RETRY_AFTER = OpenApiParameter(
    "Retry-After", int, OpenApiParameter.HEADER, description="Seconds to wait.", response=[429, 503]
)
REPLAYED = "`true` when this is the kept answer to an earlier request with the same `Idempotency-Key`."
REFUSALS = {
    400: "The request cannot be read; `errors` points at each fault.",
    401: "The token is unknown, expired or revoked, or one is needed.",
    403: "The caller's role is too low, or a session's CSRF token is missing.",
    404: "It does not exist, or is in a private club that the caller is not in.",
    409: "It conflicts with what is stored.",
    412: "It has changed since the `If-Match` was read. Reload it.",
    413: "The body is over a limit.",
    422: "The `Idempotency-Key` was used for another request.",
    428: "It may be a retry, so an `If-Match` or an `Idempotency-Key` is needed.",
    429: "Too many requests. Wait for `Retry-After` seconds.",
    503: "The database is unavailable. Try again.",
}


class EndpointSchema(AutoSchema):
    endpoint: Endpoint

    def get_operation(
        self, path: str, path_regex: str, path_prefix: str, method: str, registry: Any
    ) -> dict[str, Any] | None:
        described = endpoint_of(self.view, method)
        if described is None:
            return None
        self.endpoint = described
        return super().get_operation(path, path_regex, path_prefix, method, registry)

    def get_operation_id(self) -> str:
        return self.endpoint.operation_id

    def get_tags(self) -> list[str]:
        return [re.sub(r"^/api/v1/(clubs/\{slug\}/(?=.))?", "", self.path).split("/")[0]]

    def get_summary(self) -> str:
        return self._docstring().partition("\n")[0]

    def get_description(self) -> str:  # type: ignore[override]
        access = ""
        if self.endpoint.public:
            access = "For any member, and for anyone if the club is public."
        elif self.endpoint.role:
            access = f"Least role: {self.endpoint.role.value}."
        return "\n\n".join(filter(None, [self._docstring().partition("\n")[2].strip(), access]))

    def _docstring(self) -> str:
        return inspect.getdoc(getattr(self.view, self.method.lower())) or ""

    def get_auth(self) -> list[dict[str, Any]]:
        if not self.view.authentication_classes:
            return [{}]
        needed = self.endpoint.role and not self.endpoint.public
        return [{"token": []}, {"session": []}] + ([] if needed else [{}])

    def get_override_parameters(self) -> list[Any]:
        parameters = [RETRY_AFTER, IF_MATCH] if self._changes() else [RETRY_AFTER]
        if self._is_retried():
            parameters += [IDEMPOTENCY_KEY, _answer_header("Idempotent-Replayed", REPLAYED, self.endpoint.returns)]
        if with_game := [status for status, answer in self.endpoint.returns.items() if answer is GameOut]:
            parameters.append(_answer_header("ETag", "The game's version, to send in `If-Match`.", with_game))
        elif self._is_conditional():
            parameters.append(_answer_header("ETag", "To send in `If-None-Match`.", [200]))
        return [*parameters, IF_NONE_MATCH] if self._is_conditional() else parameters

    def _is_list_view(self, serializer: Any = None) -> bool:
        """There are no serializers to guess from, and paging is described below."""
        return False

    def _is_conditional(self) -> bool:
        kinds = kinds_of(self.endpoint.returns.get(200))
        return self.method == "GET" and any(kind and not isinstance(kind, Download) for kind in kinds)

    def _changes(self) -> bool:
        return self.method != "GET" and self.endpoint.writes

    def _is_retried(self) -> bool:
        return self.method == "POST" and self.endpoint.writes

    def _get_parameters(self) -> list[dict[str, Any]]:
        fields = [field for query in self.endpoint.queries for field in msgspec.structs.fields(query)]
        return [*map(_query_parameter, fields), *super()._get_parameters()]

    def _get_request_body(self, direction: str = "request") -> dict[str, Any] | None:
        if self.endpoint.accepts is None:
            return None
        return {"required": True, "content": _content(self.endpoint.accepts, self.endpoint.example, sent=True)}

    def _get_response_bodies(self, direction: str = "response") -> dict[str, Any]:
        answers: dict[str, Any] = {}
        for status, answer in self.endpoint.returns.items():
            answers[str(status)] = {"description": HTTPStatus(status).phrase}
            if answer is not None:
                answers[str(status)]["content"] = _content(answer, _answer_examples().get(self.get_operation_id()))
        if self._is_conditional():
            answers["304"] = {"description": HTTPStatus.NOT_MODIFIED.phrase}
        for status in sorted(self._refusals()):
            answers[str(status)] = {
                "description": REFUSALS.get(status, HTTPStatus(status).phrase),
                "content": {"application/problem+json": {"schema": Pending(ProblemDocument)}},
            }
        for status_code, described in answers.items():
            if headers := self._get_response_headers_for_code(status_code):
                described["headers"] = headers
        return answers

    def _refusals(self) -> set[int]:
        usual = {
            400: True,
            401: self.view.authentication_classes,
            403: self.view.authentication_classes,
            404: isinstance(self.view, ClubView),
            409: self._changes(),
            412: self._changes(),
            413: self.endpoint.accepts is not None or self.method == "POST",
            422: self._is_retried(),
            429: getattr(self.view, "rate_limit", None),
            503: self.view.authentication_classes,
        }
        return {status for status, applies in usual.items() if applies} | set(self.endpoint.problems)


@cache
def _answer_examples() -> dict[str, Any]:
    examples: dict[str, Any] = json.loads(ANSWERS_FILE.read_bytes())
    return examples


def _answer_header(name: str, description: str, statuses: Iterable[int]) -> OpenApiParameter:
    return OpenApiParameter(name, str, OpenApiParameter.HEADER, description=description, response=list(statuses))


def _content(body: Any, example: Any, *, sent: bool = False) -> dict[str, Any]:
    """Generators read the first media type that they know, and the only kind of file that they know is `BYTES`."""
    files = [kind for kind in kinds_of(body) if isinstance(kind, Download)]
    content: dict[str, Any] = {}
    if shapes := [Pending(kind) for kind in kinds_of(body) if kind not in files]:
        schema = shapes[0] if len(shapes) == 1 else {"anyOf": shapes}
        content["application/json"] = {"schema": schema} | ({} if example is None else {"example": example})
    if files:
        # The server ignores a request's media type, so one stands for them all.
        media_types = [] if sent else [media_type for file in files for media_type in file.media_types]
        for media_type in (BYTES, *media_types):
            content.setdefault(media_type, {"schema": {"type": "string", "format": "binary"}})
    return content


def _query_parameter(field: msgspec.structs.FieldInfo) -> dict[str, Any]:
    kind = field.type
    # A query string has no null: an optional parameter is just left out.
    if get_origin(kind) in (Union, UnionType):
        kind = next(option for option in get_args(kind) if option not in (NoneType, msgspec.UnsetType))
    return {"in": "query", "name": field.encode_name, "required": field.required, "schema": Pending(kind)}
