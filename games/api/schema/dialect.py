"""Rewrites msgspec's JSON Schema into the dialect that client generators understand.

Each rule applies to the whole document, so a new endpoint needs no care of its own.
"""

import json
from collections.abc import Collection, Iterator
from copy import deepcopy
from typing import Any, TypeAlias

Schema: TypeAlias = dict[str, Any]

REFERENCE = "#/components/schemas/{name}"
# Tiles may be sent in either form, and are always answered as a list.
TEXT, LIST = {"type": "string"}, {"type": "array", "items": {"type": "string"}}


def adapt(document: Schema, omit_defaults: Collection[str]) -> None:
    """`omit_defaults` names the components that leave a field out of an answer when it has its default."""
    components = document["components"]["schemas"]
    sent, answered = _roots(document)
    for schema in _within(*components.values(), *sent, *answered):
        _flatten_unions(schema)
        _state_open_objects(schema)
        _leave_tuples_open(schema)
    partial = _name_inline_objects(components, [*sent, *answered])
    _separate_answers(components, sent, answered, {*omit_defaults, *partial})
    for schema in _within(*components.values(), *sent, *answered):
        _describe_default(schema)
    document["components"]["schemas"] = dict(sorted(components.items()))


def _flatten_unions(schema: Schema) -> None:
    """Generators make a class for each nested union, and show only the outermost description."""
    if "anyOf" not in schema:
        return
    # A `type` beside the alternatives becomes an intersection that nothing satisfies in TypeScript.
    schema.pop("type", None)
    if len(values := [option for option in schema["anyOf"] if option != {"type": "null"}]) == 1:
        for key in ("description", "examples"):
            if key in values[0] and "properties" not in values[0]:
                schema.setdefault(key, values[0].pop(key))
    schema["anyOf"] = [each for option in schema["anyOf"] for each in _alternatives(option)]


def _alternatives(schema: Schema) -> list[Schema]:
    if "anyOf" not in schema or "discriminator" in schema:
        return [schema]
    return [each for option in schema["anyOf"] for each in _alternatives(option)]


def _state_open_objects(schema: Schema) -> None:
    """TypeScript takes a bare `object` for one that can have no keys."""
    if schema.get("type") == "object" and "properties" not in schema:
        schema.setdefault("additionalProperties", True)


def _leave_tuples_open(schema: Schema) -> None:
    """The Python generator cannot read `items: false`, and `maxItems` says the same."""
    if schema.get("items") is False:
        del schema["items"]


def _name_inline_objects(components: Schema, roots: list[Schema]) -> set[str]:
    """Make one component of each object that is spelt out in place, as stated rules are. Returns their names."""
    before = set(components)
    named = {id(component) for component in components.values()}
    for schema in _within(*components.values(), *roots):
        if "title" in schema and "properties" in schema and id(schema) not in named:
            name = "Stated" + schema["title"]
            components.setdefault(name, schema | {"title": name})
            schema.clear()
            schema["$ref"] = REFERENCE.format(name=name)
    return set(components) - before


def _separate_answers(
    components: Schema, sent: list[Schema], answered: list[Schema], omit_defaults: Collection[str]
) -> None:
    """Answers are stricter than requests. A type that is both, and differs, gets a second name ending in `Output`."""
    in_requests, in_answers = _reachable(components, sent), _reachable(components, answered)
    strict = {name: _as_answered(components[name], name in omit_defaults) for name in in_answers}
    for schema in _within(*strict.values(), *answered):
        # Generators ignore whatever stands beside a reference, so what it requires moves to the type itself.
        if "required" in schema and (name := _referred(schema)):
            strict[name]["required"] = list(dict.fromkeys([*strict[name]["required"], *schema.pop("required")]))
    differing = {name for name in in_answers if strict[name] != components[name]}
    renamed = {
        name: f"{name}Output"
        for name in in_answers & in_requests
        if differing & ({name} | _reachable(components, [components[name]]))
    }
    for name in in_answers - in_requests:
        components[name] = strict[name]
    for name, new_name in renamed.items():
        components[new_name] = strict[name] | {"title": new_name}
    for schema in _within(*strict.values(), *answered):
        if (name := _referred(schema)) in renamed:
            schema["$ref"] = REFERENCE.format(name=renamed[name])


def _as_answered(component: Schema, omits_defaults: bool) -> Schema:
    component = deepcopy(component)
    for schema in _within(component):
        if TEXT in (options := schema.get("anyOf", [])) and LIST in options:
            options.remove(TEXT)
            schema.pop("examples", None)
            schema["description"] = "A list of tiles."
            if options == [LIST]:
                schema.update(schema.pop("anyOf")[0])
    if not omits_defaults:
        for name, field in component.get("properties", {}).items():
            if "default" in field:
                del field["default"]
                component["required"].append(name)
    return component


def _describe_default(schema: Schema) -> None:
    """Move a default into the description.

    TypeScript would require the field. Python would always send it, which overrides a club's house rule.
    """
    if (default := schema.pop("default", None)) not in (None, "", [], {}):
        schema["description"] = f"{schema.get('description', '')} Default: `{json.dumps(default)}`.".lstrip()


def _roots(document: Schema) -> tuple[list[Schema], list[Schema]]:
    """The schemas that operations take, and those that they answer with."""
    sent, answered = [], []
    for operation in (operation for path in document["paths"].values() for operation in path.values()):
        sent += [*operation.get("parameters", []), *operation.get("requestBody", {}).get("content", {}).values()]
        answered += [body for answer in operation["responses"].values() for body in answer.get("content", {}).values()]
    return [each["schema"] for each in sent], [each["schema"] for each in answered]


def _reachable(components: Schema, roots: list[Schema]) -> set[str]:
    found: set[str] = set()
    while names := {name for schema in _within(*roots) if (name := _referred(schema))} - found:
        found |= names
        roots = [components[name] for name in names]
    return found


def _referred(schema: Schema) -> str:
    return str(schema.get("$ref", "")).rpartition("/")[2]


def _within(*schemas: Any) -> Iterator[Schema]:
    """Each schema and then those inside it, so that the caller may change one before it is entered."""
    for schema in schemas:
        if isinstance(schema, dict):
            yield schema
            yield from _within(*schema.get("properties", {}).values(), *schema.get("anyOf", []))
            yield from _within(*schema.get("prefixItems", []), schema.get("items"), schema.get("additionalProperties"))
