"""One OpenAPI operation from each `@endpoint`.

msgspec describes all the types in one pass, so that each is named once. Until then they wait as `Pending`.
"""

import inspect
import json
import re
from dataclasses import dataclass
from functools import cache
from http import HTTPStatus
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Union, get_args, get_origin

import msgspec
from drf_spectacular.openapi import AutoSchema

from games import engine
from games.api.framework.endpoints import Download, Endpoint, endpoint_of, kinds_of
from games.api.framework.idempotency import MAX_KEY_LENGTH
from games.api.framework.views import ClubView
from games.api.games import GameOut
from games.api.problems import ProblemDocument
from games.api.schema import dialect

# Example answers by operation. A test plays a short season and checks that the real answers match.
ANSWERS_FILE = Path(__file__).with_name("answers.json")
BYTES = "application/octet-stream"

TEXT = {"type": "string"}
IF_MATCH = {"description": "The `ETag` as last seen. If it has changed: 412.", "schema": TEXT}
IF_NONE_MATCH = {"description": "An earlier answer's `ETag`. If it still holds: 304.", "schema": TEXT}
IDEMPOTENCY_KEY = {
    "description": "Any text that is new for each request and the same for its retries, such as a UUID.",
    "schema": TEXT | {"maxLength": MAX_KEY_LENGTH},
}
ETAG = {"description": "To send in `If-Match` or `If-None-Match`.", "schema": TEXT}
REPLAYED = {"description": "`true` on the kept answer to an earlier request with the same key.", "schema": TEXT}
RETRY_AFTER = {"description": "Seconds to wait.", "schema": {"type": "integer"}}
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
    """drf-spectacular finds the routes. It has no serializers to inspect, so each operation is written out here."""

    def get_operation(
        self, path: str, path_regex: str, path_prefix: str, method: str, registry: Any
    ) -> dict[str, Any] | None:
        endpoint = endpoint_of(self.view, method)
        return Operation(self.view, endpoint, method).describe(path, path_regex) if endpoint else None


class Operation:
    def __init__(self, view: Any, endpoint: Endpoint, method: str) -> None:
        self.view, self.endpoint, self.method = view, endpoint, method
        self.changes = method != "GET" and endpoint.writes
        self.is_retried = method == "POST" and endpoint.writes
        gives_json = any(kind and not isinstance(kind, Download) for kind in kinds_of(endpoint.returns.get(200)))
        self.is_tagged = method != "POST" and gives_json
        self.is_polled = method == "GET" and gives_json

    def describe(self, path: str, route: str) -> dict[str, Any]:
        endpoint = self.endpoint
        summary, _newline, details = (inspect.getdoc(endpoint.handler) or "").partition("\n")
        operation = {
            "operationId": endpoint.operation_id,
            "summary": summary,
            "description": f"{details}\n\n{self._access()}".strip(),
            "tags": [re.sub(r"^/api/v1/(clubs/\{slug\}/(?=.))?", "", path).split("/")[0]],
            "security": self._security(),
            "parameters": self._parameters(route),
            "responses": self._answers() | self._refusals(),
        }
        if endpoint.accepts:
            content = _content(endpoint.accepts, endpoint.example, sent=True)
            operation["requestBody"] = {"required": True, "content": content}
        return {key: value for key, value in operation.items() if value}

    def _access(self) -> str:
        if self.endpoint.role:
            return f"Least role: {self.endpoint.role.value}."
        return "For any member, and for anyone if the club is public." if self.endpoint.public else ""

    def _security(self) -> list[dict[str, Any]]:
        if not self.view.authentication_classes:
            return [{}]
        return [{"token": []}, {"session": []}] + ([] if self.endpoint.role else [{}])

    def _parameters(self, route: str) -> list[dict[str, Any]]:
        in_path = [
            {"in": "path", "name": name, "required": True, "schema": {"type": "integer"} if kind == "int" else TEXT}
            for kind, name in re.findall(r"<(\w+):(\w+)>", route)
        ]
        in_query = [
            _query_parameter(field) for query in self.endpoint.queries for field in msgspec.structs.fields(query)
        ]
        headers = {
            "If-Match": self.changes and IF_MATCH,
            "If-None-Match": self.is_polled and IF_NONE_MATCH,
            "Idempotency-Key": self.is_retried and IDEMPOTENCY_KEY,
        }
        return in_path + in_query + [{"in": "header", "name": name, **each} for name, each in headers.items() if each]

    def _answers(self) -> dict[str, Any]:
        answers: dict[str, Any] = {}
        for status, body in self.endpoint.returns.items():
            answer: dict[str, Any] = answers.setdefault(str(status), {"description": HTTPStatus(status).phrase})
            if body is not None:
                answer["content"] = _content(body, _answer_examples().get(self.endpoint.operation_id))
            if self.is_tagged or body is GameOut:
                answer.setdefault("headers", {})["ETag"] = ETAG
            if self.is_retried:
                answer.setdefault("headers", {})["Idempotent-Replayed"] = REPLAYED
        if self.is_polled:
            answers["304"] = {"description": HTTPStatus.NOT_MODIFIED.phrase}
        return answers

    def _refusals(self) -> dict[str, Any]:
        usual = {
            400: True,
            401: self.view.authentication_classes,
            403: self.view.authentication_classes,
            404: isinstance(self.view, ClubView),
            409: self.changes,
            412: self.changes,
            413: self.endpoint.accepts or self.method == "POST",
            422: self.is_retried,
            429: self.view.rate_limit or self.view.costly,
            503: self.view.authentication_classes,
        }
        statuses = {status for status, applies in usual.items() if applies} | set(self.endpoint.problems)
        return {str(status): _refusal(status) for status in sorted(statuses)}


def _refusal(status: int) -> dict[str, Any]:
    refusal = {
        "description": REFUSALS.get(status, HTTPStatus(status).phrase),
        "content": {"application/problem+json": {"schema": PendingSchema(ProblemDocument)}},
    }
    return refusal | {"headers": {"Retry-After": RETRY_AFTER}} if status in (429, 503) else refusal


@cache
def _answer_examples() -> dict[str, Any]:
    examples: dict[str, Any] = json.loads(ANSWERS_FILE.read_bytes())
    return examples


def _content(body: Any, example: Any, *, sent: bool = False) -> dict[str, Any]:
    """Generators read the first media type that they know, and the only kind of file that they know is `BYTES`."""
    files = [kind for kind in kinds_of(body) if isinstance(kind, Download)]
    content: dict[str, Any] = {}
    if shapes := [PendingSchema(kind) for kind in kinds_of(body) if kind not in files]:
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
    return {"in": "query", "name": field.encode_name, "required": field.required, "schema": PendingSchema(kind)}


@dataclass(frozen=True)
class PendingSchema:
    type: Any


def fill_in_types(result: dict[str, Any], **_context: Any) -> dict[str, Any]:
    """A post-processing hook of drf-spectacular."""
    places = _pending_in(result)
    types = [holder[key].type for holder, key in places]
    schemas, components = msgspec.json.schema_components(
        types, schema_hook=engine.schema_hook, ref_template=dialect.REFERENCE
    )
    for (holder, key), schema in zip(places, schemas, strict=True):
        holder[key] = schema
    result["components"]["schemas"] = components
    result = _with_plain_page_names(result)
    structs = _structs_in(msgspec.inspect.multi_type_info(types), set())
    dialect.adapt(result, {struct.__name__ for struct in structs if struct.__struct_config__.omit_defaults})
    return result


def _with_plain_page_names(schema: dict[str, Any]) -> dict[str, Any]:
    """msgspec calls `Page[GameSummary]` "Page_GameSummary_", which a generated client would take for a class name."""
    renamed: dict[str, Any] = json.loads(re.sub(r"\bPage[_\[]([A-Za-z]+)[_\]]", r"\1Page", json.dumps(schema)))
    return renamed


def _pending_in(node: Any) -> list[tuple[Any, Any]]:
    children = node.items() if isinstance(node, dict) else enumerate(node) if isinstance(node, list) else ()
    return [
        place
        for key, child in children
        for place in ([(node, key)] if isinstance(child, PendingSchema) else _pending_in(child))
    ]


def _structs_in(node: Any, found: set[Any]) -> set[Any]:
    """Every Struct class in a tree of `msgspec.inspect` types."""
    if isinstance(node, msgspec.inspect.StructType):
        if (struct := get_origin(node.cls) or node.cls) in found and struct is node.cls:
            return found
        found.add(struct)
    if isinstance(node, msgspec.Struct):
        node = msgspec.structs.astuple(node)
    for child in node if isinstance(node, tuple) else ():
        _structs_in(child, found)
    return found
