"""What makes client generators fail, checked without them. `make clients` runs the generators themselves."""

import re
from collections import Counter

from games.api.schema.views import openapi_schema


def components():
    return openapi_schema()["components"]["schemas"]


def operations():
    return [operation for path in openapi_schema()["paths"].values() for operation in path.values()]


def objects(node, path=""):
    """Every JSON object under `node` with its path, apart from examples."""
    if isinstance(node, dict):
        yield path, node
    for key, child in node.items() if isinstance(node, dict) else enumerate(node) if isinstance(node, list) else ():
        if key not in ("example", "examples"):
            yield from objects(child, f"{path}/{key}")


def places_where(is_faulty):
    found = objects(openapi_schema())
    return [path for path, node in found if not path.endswith("/properties") and is_faulty(node)]


def test_defaults_are_only_described():
    assert places_where(lambda node: "default" in node) == []
    rules = components()["StatedZongyangRules"]
    assert (rules["properties"]["max_pungs"]["description"], rules["required"]) == ("Default: `1`.", [])


def test_an_object_says_which_keys_it_takes():
    keys = {"properties", "additionalProperties"}
    assert places_where(lambda node: node.get("type") == "object" and not keys & set(node)) == []
    assert places_where(lambda node: "anyOf" in node and "type" in node) == []


def test_every_body_has_a_schema_and_a_media_type_that_generators_read():
    known = {"application/json", "application/problem+json", "application/octet-stream"}
    for operation in operations():
        sent = operation.get("requestBody", {}).get("content", {})
        answers = [answer["content"] for answer in operation["responses"].values() if "content" in answer]
        assert set(sent) <= known
        assert all(next(iter(content)) in known for content in answers)
        assert all("schema" in body for content in (sent, *answers) for body in content.values())


def test_answers_have_lists_of_tiles_and_every_field_that_is_always_sent():
    assert components()["GameOut"]["properties"]["record"]["$ref"].endswith("/RecordOutput")
    assert components()["ShowdownOutput"]["properties"]["tiles"]["type"] == "array"
    assert {"type": "string"} in components()["Showdown"]["properties"]["tiles"]["anyOf"]
    assert {"items", "winner"} <= set(components()["HandVerdict"]["required"])
    assert components()["RecordOutput"]["required"] == ["players", "hands"]
    assert components()["HandOutput"]["required"] == []


def test_no_two_generated_classes_or_functions_share_a_name():
    """The Python generator names the class of an inline enum or object after its owner and its field."""
    names = [*components()] + [
        owner + field
        for owner, component in components().items()
        for field, schema in component.get("properties", {}).items()
        if "enum" in schema or schema.get("type") == "object"
    ]
    for group in (names, [operation["operationId"] for operation in operations()]):
        counts = Counter(re.sub(r"[\W_]", "", name).lower() for name in group)
        assert [name for name, count in counts.items() if count > 1] == []
