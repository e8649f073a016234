"""schemathesis over every operation, as an owner, on the objects of the permission table.

The random requests are slow, so they are a drill. FUZZ_EXAMPLES=200 makes a long run.
"""

import json
import os

import pytest
import schemathesis
from django.core import signals
from django.core.handlers.wsgi import WSGIHandler
from django.db import close_old_connections, transaction
from hypothesis import HealthCheck, Phase, given, settings, strategies
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from games.api.schema.views import openapi_schema
from games.models import Role
from tests.games.api.helpers import signed_in
from tests.permissions.table import SIGNED_IN, World, all_rows, sections

CHECKS = [not_a_server_error, status_code_conformance, content_type_conformance, response_schema_conformance]
EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", "8"))
CSRF_TOKEN = "x" * 32


@pytest.fixture
def schema(db):
    """The application runs in this test's transaction, so a request must not close the connection."""
    request_signals = (signals.request_started, signals.request_finished)
    for signal in request_signals:
        signal.disconnect(close_old_connections)
    schema = schemathesis.openapi.from_dict(openapi_schema())
    schema.app = WSGIHandler()
    yield schema
    for signal in request_signals:
        signal.connect(close_old_connections)


def operation_of(row, world, schema):
    method = getattr(row.match(world).func.view_class, row.method.lower())
    return schema.find_operation_by_id(method.endpoint.operation_id) if hasattr(method, "endpoint") else None


def by_session(user):
    session = signed_in(user).cookies["sessionid"].value
    return {"cookies": {"sessionid": session, "csrftoken": CSRF_TOKEN}, "headers": {"X-CSRFToken": CSRF_TOKEN}}


def send(case, caller):
    with transaction.atomic():
        response = case.call_and_validate(**caller, checks=CHECKS)
        transaction.set_rollback(True)
    return response


def send_own_request(row, world, operation, caller):
    """Random bodies seldom succeed, so the table's own request puts the successful answer to the schema."""
    body = row.body(world) if callable(row.body) else row.body
    parts = {"path_parameters": row.match(world).kwargs, "query": row.query(world)}
    if body is not None:
        raw = body if isinstance(body, bytes | str) else json.dumps(body)
        is_json = row.content_type == "application/json"
        parts |= {"body": json.loads(raw) if is_json else raw, "media_type": row.content_type}
    response = send(operation.Case(**parts), caller | {"headers": caller["headers"] | row.headers})
    assert response.status_code == row.status if row.status else response.status_code < 300, response.text


def fuzz(operation, path_parameters, caller):
    modes = [operation.as_strategy(mode, path_parameters=path_parameters) for mode in GenerationMode]

    @settings(max_examples=EXAMPLES, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
    @given(strategies.one_of(modes))
    def run(case):
        send(case, caller)

    run()


def calls(rows, world, schema, owner, user):
    by_token = {"headers": {"Authorization": f"Bearer {owner.secret}"}}
    for row in rows:
        if operation := operation_of(row, world, schema):
            yield row, operation, by_session(user) if row.who == SIGNED_IN else by_token


@pytest.mark.drill
@pytest.mark.parametrize("section", sections())
def test_no_random_request_gives_a_server_error_or_an_answer_off_the_schema(section, schema, club, owner, member):
    world = World(club).complete()
    for row, operation, caller in calls(sections()[section].ROWS, world, schema, owner, member(club, Role.OWNER)):
        fuzz(operation, row.match(world).kwargs, caller)


def test_every_operation_answers_as_the_schema_says(schema, club, owner, member):
    world, reached = World(club).complete(), set()
    for row, operation, caller in calls(all_rows(), world, schema, owner, member(club, Role.OWNER)):
        send_own_request(row, world, operation, caller)
        reached.add(operation.label)
    assert reached == {result.ok().label for result in schema.get_all_operations()}
