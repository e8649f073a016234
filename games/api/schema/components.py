"""msgspec describes all the types in one pass, so that each is named once. Until then they wait as `Pending`."""

import json
import re
from dataclasses import dataclass
from typing import Any

import msgspec

from games import engine


@dataclass(frozen=True)
class Pending:
    type: Any


def fill_in_types(result: dict[str, Any], **_context: Any) -> dict[str, Any]:
    """A post-processing hook of drf-spectacular."""
    places = _pending_in(result)
    schemas, components = msgspec.json.schema_components(
        [holder[key].type for holder, key in places],
        schema_hook=engine.schema_hook,
        ref_template="#/components/schemas/{name}",
    )
    for (holder, key), schema in zip(places, schemas, strict=True):
        holder[key] = schema
    result["components"]["schemas"] = components
    result = _with_plain_page_names(result)
    result["components"]["schemas"] = dict(sorted(result["components"]["schemas"].items()))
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
        for place in ([(node, key)] if isinstance(child, Pending) else _pending_in(child))
    ]
