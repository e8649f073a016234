import copy
import json
from dataclasses import dataclass
from itertools import product

import pytest
from django.db import transaction
from django.urls import URLResolver
from rest_framework.test import APIClient

from config.urls import api
from games.models import Role
from tests.permissions.table import ANYONE, IDENTIFIED, PUBLIC, SIGNED_IN, World, all_rows, roles_to_ask, sections

METHODS = ("get", "post", "put", "patch", "delete")


@dataclass
class Caller:
    role: Role | None
    credential: str | None
    client: APIClient

    def __str__(self):
        return f"{self.role or 'outsider'} by {self.credential}" if self.credential else "anonymous"


@pytest.fixture
def callers(club, other_club, client_for, member, settings):
    settings.ANYONE_CREATES_CLUBS = True
    found = [Caller(None, None, APIClient())]
    for role in [*Role, None]:
        home, held = (club, role) if role else (other_club, Role.OWNER)
        browser = APIClient()
        browser.force_login(member(home, held))
        found += [Caller(role, "token", client_for(home, held)), Caller(role, "session", browser)]
    return found


def refusal(row, caller, club):
    """The status that the table promises this caller, or None if they are let in."""
    if row.who == ANYONE:
        return None
    if row.who in (IDENTIFIED, SIGNED_IN):
        return {None: 401, "token": 403 if row.who == SIGNED_IN else None, "session": None}[caller.credential]
    if caller.role:
        return None if row.who == PUBLIC or caller.role.includes(row.who) else row.refusal
    if not club.is_public:
        return 404
    if row.who == PUBLIC:
        return None
    return 403 if caller.credential else 401


def call(row, client, world, url=None):
    """Make the row's request, and undo whatever it did."""
    body = row.body(world) if callable(row.body) else row.body
    data = b"" if body is None else body if isinstance(body, bytes | str) else json.dumps(body)
    cookies = copy.deepcopy(client.cookies)
    with transaction.atomic():
        response = client.generic(row.method, url or row.url(world), data, row.content_type, headers=row.headers)
        transaction.set_rollback(True)
    client.cookies = cookies
    return response


def worth_asking(row, callers, club):
    """In a public club, the members who are let in are represented by the lowest. The private club asks the rest."""
    callers = [caller for caller in callers if caller.role in (None, *roles_to_ask(row.who))]
    admitted = [caller for caller in callers if caller.role and not refusal(row, caller, club)]
    lowest = [caller for caller in admitted if all(other.role.includes(caller.role) for other in admitted)][:1]
    return [caller for caller in callers if not club.is_public or caller not in admitted or caller in lowest]


@pytest.mark.parametrize("section", sections())
@pytest.mark.one_database
def test_each_caller_gets_what_the_table_says(section, club, callers, anonymous):
    world = World(club).complete()
    nothing_there = anonymous.get("/api/v1/clubs/no-such-club/").content
    wrong = []
    for is_public, row in product([False, True], sections()[section].ROWS):
        club.is_public = is_public
        club.save(update_fields=["is_public"])
        for caller in worth_asking(row, callers, club):
            response = call(row, caller.client, world)
            expected = refusal(row, caller, club) or row.status
            right = response.status_code == expected if expected else 200 <= response.status_code < 300
            if not right or (expected == 404 and response.content != nothing_there):
                asked = f"{row.method} {row.path} as {caller}, {is_public=}"
                wrong.append(f"{asked}: {response.status_code}, not {expected or '2xx'}")
    assert wrong == []


def test_one_clubs_ids_are_not_found_under_another_club(club, other_club, outsider):
    world = World(club).complete()
    rows = [row for row in all_rows() if row.path.startswith("clubs/{slug}/") and row.path.split("?")[0].count("{") > 1]
    answers = {
        (row.method, row.path): call(row, outsider, world, row.url(world).replace(club.slug, other_club.slug, 1))
        for row in rows
    }
    assert answers
    assert [route for route, response in answers.items() if response.status_code != 404] == []


def test_no_request_ignores_an_unknown_parameter(club, member):
    world = World(club).complete()
    browser = APIClient()
    browser.force_login(member(club, Role.OWNER))
    rows = [row for row in all_rows() if row.path != "docs/"]
    answers = [call(row, browser, world, row.url(world).partition("?")[0] + "?stray=1") for row in rows]
    assert [row.path for row, response in zip(rows, answers, strict=True) if response.status_code != 400] == []
    assert {response.json()["errors"][0]["code"] for response in answers} == {"unknown_parameter"}


def routes(patterns, prefix="api/v1/"):
    for pattern in patterns:
        route = prefix + str(pattern.pattern)
        if isinstance(pattern, URLResolver):
            yield from routes(pattern.url_patterns, route)
        else:
            yield from ((method.upper(), route) for method in METHODS if hasattr(pattern.callback.view_class, method))


def test_every_route_and_method_has_a_row(club):
    world = World(club).complete()
    assert set(routes(api)) == {(row.method, row.match(world).route) for row in all_rows()}
