"""The API has only grown since release 1.0."""

import json

import pytest
from django.core.management import call_command

from tests.release_1_0.pinned import assert_none, pinned

LOWER_BOUNDS, UPPER_BOUNDS = ("minimum", "minLength", "minItems"), ("maximum", "maxLength", "maxItems")


class Comparison:
    def __init__(self, old, new):
        self.old, self.new = old, new

    def breaks(self):
        for path, methods in self.old["paths"].items():
            for method, operation in methods.items():
                if new := self.new["paths"].get(path, {}).get(method):
                    yield from self.operation(operation, new, f"{method} {path}")
                else:
                    yield f"{method} {path} is gone"

    def operation(self, old, new, where):
        if old["operationId"] != new["operationId"]:
            yield f"{where} has another operationId"
        yield from self.schema(parameters(old), parameters(new), where, sent=True)
        yield from self.content(old.get("requestBody", {}), new.get("requestBody", {}), f"{where} body", sent=True)
        for status, response in old["responses"].items():
            if status in new["responses"]:
                yield from self.content(response, new["responses"][status], f"{where} {status}", sent=False)
            else:
                yield f"{where} has lost {status}"

    def content(self, old, new, where, sent):
        if new.get("required") and not old.get("required"):
            yield f"{where} is required"
        for part in ("content", "headers"):
            for name, before in old.get(part, {}).items():
                # Generators know one type of uploaded file. test_conventions checks that the others still work.
                is_file = sent and "schema" not in before
                if (after := new.get(part, {}).get("application/octet-stream" if is_file else name)) is None:
                    yield f"{where} has lost {name}"
                elif "schema" in before:
                    yield from self.schema(before["schema"], after.get("schema", {}), where, sent)

    def schema(self, old, new, where, sent):
        """`sent` is true of what a client sends, and false of what it gets."""
        olds, news = alternatives(old, self.old), alternatives(new, self.new)
        if not sent and {"string", "array"} <= types(olds):
            # Tiles, which may be sent as text but have always been answered as a list.
            olds = [each for each in olds if kind(each) != "string"]
        for before in olds:
            attempts = [list(self.alternative(before, after, where, sent)) for after in news]
            yield from min(attempts, key=lambda faults: (f"{where} has another type" in faults, len(faults)))
        if not sent and (added := types(news) - types(olds)) and None not in types(olds):
            yield f"{where} may now be {added}"

    def alternative(self, old, new, where, sent):
        if kind(old) != kind(new) and not (sent and kind(new) is None):
            yield f"{where} has another type"
            return
        if "enum" in new and (lost := set(old.get("enum", ["any value"] * sent)) - set(new["enum"])):
            yield f"{where} has lost {lost}"
        before, after = set(old.get("required", [])), set(new.get("required", []))
        if sent:
            yield from (f"{where} requires {name}" for name in after - before)
            for bound, sign in (dict.fromkeys(LOWER_BOUNDS, 1) | dict.fromkeys(UPPER_BOUNDS, -1)).items():
                if bound in new and (bound not in old or sign * new[bound] > sign * old[bound]):
                    yield f"{where} has a tighter {bound}"
        else:
            yield from (f"{where} may leave out {name}" for name in before - after)
        for name, field in old.get("properties", {}).items():
            if name in new.get("properties", {}):
                yield from self.schema(field, new["properties"][name], f"{where}.{name}", sent)
            else:
                yield f"{where}.{name} is gone"
        for part in ("items", "additionalProperties"):
            if isinstance(old.get(part), dict) and isinstance(new.get(part), dict):
                yield from self.schema(old[part], new[part], f"{where}[]", sent)


def parameters(operation):
    """An operation's parameters as the fields of one object."""
    named = {f"{each['in']}:{each['name']}": each for each in operation.get("parameters", [])}
    return {
        "type": "object",
        "properties": {name: each["schema"] for name, each in named.items()},
        "required": [name for name, each in named.items() if each.get("required")],
    }


def alternatives(schema, document):
    if "$ref" in schema:
        target = document["components"]["schemas"][schema["$ref"].rpartition("/")[2]]
        if "required" in schema:  # in OpenAPI 3.1, keywords beside a reference apply as well
            target = target | {"required": [*target.get("required", []), *schema["required"]]}
        return alternatives(target, document)
    if choices := schema.get("anyOf") or schema.get("oneOf"):
        return [each for choice in choices for each in alternatives(choice, document)]
    return [schema]


def kind(schema):
    if "enum" in schema:
        return "string" if isinstance(schema["enum"][0], str) else "integer"
    return schema.get("type")


def types(schemas):
    return set(map(kind, schemas))


def test_no_operation_parameter_or_field_has_gone(tmp_path):
    path = tmp_path / "openapi.json"
    call_command("spectacular", "--format", "openapi-json", "--file", str(path))
    assert_none(Comparison(pinned("openapi"), json.loads(path.read_text())).breaks())


@pytest.mark.parametrize(
    ("edit", "fault"),
    [
        (lambda paths, schemas: paths["/api/v1/verify/"].pop("post"), "post /api/v1/verify/ is gone"),
        (lambda paths, schemas: paths["/api/v1/clubs/"]["get"]["parameters"].pop(0), "query:cursor is gone"),
        (lambda paths, schemas: schemas["Verdict"]["properties"].pop("totals"), ".totals is gone"),
        (lambda paths, schemas: schemas["Verdict"]["properties"].update(totals={"type": "string"}), "another type"),
        (lambda paths, schemas: schemas["Hand"].update(required=["dealer"]), "requires dealer"),
    ],
)
def test_the_comparison_notices_a_break(edit, fault):
    new = json.loads(json.dumps(pinned("openapi")))
    edit(new["paths"], new["components"]["schemas"])
    assert any(fault in each for each in Comparison(pinned("openapi"), new).breaks())
