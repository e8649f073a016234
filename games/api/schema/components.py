"""msgspec describes all the types in one pass, so that each is named once. Until then they wait as `Pending`."""

import json
import re
from dataclasses import dataclass
from typing import Any, get_origin

import msgspec

from games import engine
from games.api.schema import dialect


@dataclass(frozen=True)
class Pending:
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
        for place in ([(node, key)] if isinstance(child, Pending) else _pending_in(child))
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
