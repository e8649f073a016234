import pytest
import schemathesis
from jsonschema import Draft202012Validator

from games.api.schema.views import openapi_schema
from tests.games.api.helpers import API


def operations():
    return [operation for path in openapi_schema()["paths"].values() for operation in path.values()]


def json_bodies():
    for operation in operations():
        for part in (operation.get("requestBody", {}), *operation["responses"].values()):
            if content := part.get("content", {}).get("application/json"):
                yield operation["operationId"], content


def test_the_schema_is_valid_openapi():
    assert openapi_schema()["openapi"] == "3.1.0"
    schemathesis.openapi.from_dict(openapi_schema()).validate()
    with pytest.raises(Exception, match="version"):
        schemathesis.openapi.from_dict(openapi_schema() | {"info": {"title": "Faulty"}}).validate()


def test_it_is_served_with_its_browser_from_this_host(anonymous):
    assert anonymous.get(f"{API}/schema").json() == openapi_schema()
    page = anonymous.get(f"{API}/docs/").text
    assert "//" not in page
    bundle = "/static/drf_spectacular_sidecar/swagger-ui-dist/swagger-ui-bundle.js"
    assert bundle in page
    assert anonymous.head(bundle).status_code == 200
    assert f"{API}/schema/" in anonymous.get(f"{API}/docs/?script").text


def test_every_operation_has_a_summary():
    assert [operation["operationId"] for operation in operations() if not operation.get("summary")] == []


def test_no_two_types_share_a_name():
    """msgspec would tell them apart by module, and moving a file would rename a client's class."""
    assert [name for name in openapi_schema()["components"]["schemas"] if "games." in name or "replays." in name] == []


def test_request_bodies_refuse_unknown_keys():
    components = openapi_schema()["components"]["schemas"]
    names = {
        reference.rpartition("/")[2]
        for operation in operations()
        for content in operation.get("requestBody", {}).get("content", {}).values()
        if (reference := content.get("schema", {}).get("$ref"))
    }
    assert "SeasonIn" in names
    assert [name for name in names if components[name].get("additionalProperties") is not False] == []


def test_the_examples_fit_their_schemas():
    examples = [(name, content) for name, content in json_bodies() if "example" in content]
    assert examples
    for name, content in examples:
        validator = Draft202012Validator(content["schema"] | {"components": openapi_schema()["components"]})
        if faults := [fault.message for fault in validator.iter_errors(content["example"])]:
            pytest.fail(f"{name}: {faults}")


def test_the_names_of_types_would_do_for_a_clients_classes():
    names = set(openapi_schema()["components"]["schemas"])
    assert "GameSummaryPage" in names
    assert [name for name in names if not name.isalpha() or name in ("Kind", "Outcome", "State", "Status")] == []


def test_the_headers_and_members_that_a_client_needs_are_described():
    assert "ETag" in openapi_schema()["paths"]["/api/v1/games/{game_id}/"]["get"]["responses"]["200"]["headers"]
    assert {"candidates", "game", "etag"} <= set(
        openapi_schema()["components"]["schemas"]["ProblemDocument"]["properties"]
    )
