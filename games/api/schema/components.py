"""msgspec describes all the types in one pass, so that each is named once. Until then they wait as `Pending`."""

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
    result["components"]["schemas"] = dict(sorted(components.items()))
    return result


def _pending_in(node: Any) -> list[tuple[Any, Any]]:
    children = node.items() if isinstance(node, dict) else enumerate(node) if isinstance(node, list) else ()
    return [
        place
        for key, child in children
        for place in ([(node, key)] if isinstance(child, Pending) else _pending_in(child))
    ]
