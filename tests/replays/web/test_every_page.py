"""What holds for all the pages, driven by the table in routes.py."""

import copy
import re

import pytest
from django.db import connection, transaction
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import URLResolver, resolve

from games.archive.adjustments import make_adjustment
from games.clubs.invitations import invite
from games.clubs.tokens import issue_token
from games.models import Role
from replays.audits.schedule import start_audit
from replays.audits.scope import AuditScope
from replays.jobs.runner import run_here
from replays.standings.upkeep import bring_up_to_date
from replays.web.urls import urlpatterns
from tests.permissions.table import ANYONE, PUBLIC, SIGNED_IN, World, roles_to_ask
from tests.records import won
from tests.replays.web.records import SCRIPT, store
from tests.replays.web.routes import ROUTES, requests

LET_IN, SIGN_IN = "let in", "sent to sign in"


@pytest.fixture
def world(club, settings):
    settings.ANYONE_CREATES_CLUBS = True
    world = World(club).complete()
    run_here(club.jobs.get(public_id=world.ids["import_id"]))
    bring_up_to_date(club)
    return world


def browser(user, **options):
    client = Client(**options)
    if user:
        client.force_login(user)
    return client


def visit(client, method, path):
    """Make the request, and undo whatever it did."""
    cookies = copy.deepcopy(client.cookies)
    with transaction.atomic():
        response = client.generic(method.upper(), path)
        transaction.set_rollback(True)
    client.cookies = cookies
    return response


def outcome(response):
    if response.status_code == 302 and response["Location"].startswith("/sign-in/"):
        return SIGN_IN
    # An empty form is found faulty only after its sender has been let in.
    faulty = response.status_code == 400 and response.request["REQUEST_METHOD"] == "POST"
    return LET_IN if faulty or response.status_code in (200, 302) else response.status_code


def promised(route, who, role, user, club):
    if who == SIGNED_IN and not user:
        return SIGN_IN
    if who in (ANYONE, SIGNED_IN) or (who == PUBLIC and (role or club.is_public)) or (role and role.includes(who)):
        return route.status or LET_IN
    if role:
        return route.refusal
    return 404 if not club.is_public else 403 if user else SIGN_IN


def pages(world):
    return [route.path.format(**world.ids) for route in ROUTES if route.get and not route.status]


MACHINE_TEXT = {
    "an id": r"\b(?=[a-z]*\d)[a-z\d]{16}\b|#[a-z\d]{4}\b",
    "a model": r"\w+ object \(\d+\)",
    "a digest": r"[0-9a-f]{12,}",
    "an ISO date": r"\d{4}-\d\d-\d\d",
    "a bare row of figures": r"[-+−]\d+\s*[/,]\s*[-+−]?\d+\s*[/,]\s*[-+−]?\d+",
    "a code": r"\b[a-z]+_[a-z_]+\b|\b[A-Z][a-z]+/[A-Z][a-z]+|JSON Lines",
}
FOLDED_OR_LINK = r'<details.*?</details>|<div class="on-paper">.*?</div>|<code class="secret">.*?</code>'
# These are there to be copied.
NOT_PROSE = r"<(code|pre|textarea|script)\b.*?</\1>"


def machine_text(response):
    def words(left_out):
        return re.sub("<[^>]*>", " ", re.sub(left_out, "", response.text, flags=re.S))

    if response["Content-Type"].startswith("text/html"):
        prose, unfolded = words(NOT_PROSE), words(FOLDED_OR_LINK)
        for kind, pattern in MACHINE_TEXT.items():
            found = re.findall(pattern, unfolded if kind == "a digest" else prose, re.ASCII)
            yield from (f"{kind}, {match}" for match in found)


@pytest.mark.parametrize(("is_public", "language"), [(False, "en"), (True, "zh-hans")], ids=["private", "public"])
@pytest.mark.one_database
def test_each_visitor_gets_what_the_table_says_and_pages_show_words(
    is_public, language, world, club, other_club, member
):
    club.is_public = is_public
    club.save(update_fields=["is_public"])
    wrong = []
    for role, user in [
        *((role, member(club, role)) for role in Role),
        (None, member(other_club, "owner")),
        (None, None),
    ]:
        client = browser(user, headers={"Accept-Language": language})
        for method, route, who in requests():
            is_proofread = (role, method) == (Role.OWNER, "get") and not route.status
            if role not in (None, *roles_to_ask(who)) and not is_proofread:
                continue
            response = visit(client, method, route.path.format(**world.ids))
            if (got := outcome(response)) != promised(route, who, role, user, club):
                wrong.append(f"{method} {route.path} as {user}: {got}")
            if is_proofread:
                wrong += (f"{route.path} shows {text}" for text in machine_text(response))
    assert wrong == []


def served(patterns, prefix=""):
    for pattern in patterns:
        route = prefix + str(pattern.pattern)
        if isinstance(pattern, URLResolver):
            yield from served(pattern.url_patterns, route)
        else:
            methods = getattr(pattern.callback, "methods", ["GET"])
            yield from ((verb, route) for verb in ("get", "post") if verb.upper() in methods)


def test_every_page_and_method_is_in_the_table(world):
    listed = {(method, resolve(route.path.format(**world.ids).split("?")[0]).route) for method, route, _ in requests()}
    assert set(served(urlpatterns)) - listed == set()


def test_no_post_is_taken_without_a_csrf_token_or_under_another_club(world, club, other_club, member):
    owner, neighbour = browser(member(club, "owner"), enforce_csrf_checks=True), browser(member(other_club, "owner"))
    posts = [route.path.format(**world.ids) for route in ROUTES if route.post]
    assert {visit(owner, "post", path).status_code for path in posts} == {403}
    elsewhere = world.ids | {"slug": other_club.slug}
    nested = [
        (method, route.path) for method, route, _ in requests() if "{slug}" in route.path and "_id}" in route.path
    ]
    assert {visit(neighbour, method, path.format(**elsewhere)).status_code for method, path in nested} == {404}


@pytest.mark.one_database
def test_what_people_wrote_stays_text(world, club, member):
    owner = member(club, "owner")
    club.name = SCRIPT
    club.save(update_fields=["name"])
    type(owner).objects.update(display_name=SCRIPT)
    for rows, fields in [
        (club.players, "name"),
        (club.players.get(name="Ann").names.filter(is_alias=False), "name"),
        (club.games, "title external_id"),
        (club.seasons, "name"),
        (club.meets, "name"),
        (club.share_links, "created_by"),
        (club.tokens, "name"),
        (club.invitations, "note"),
        (club.adjustments, "reason author"),
        (club.jobs, "requested_by"),
        (world.game.revisions, "reason author"),
    ]:
        rows.update(**dict.fromkeys(fields.split(), SCRIPT))
    client = browser(owner)
    shown = {path: client.get(path).content.decode(errors="replace") for path in pages(world)}
    as_is = [path for path, text in shown.items() if SCRIPT in text]
    assert [(path, client.get(path)["Content-Type"]) for path in as_is] == [
        ("/clubs/riverside/suggest-players/", "application/json")
    ]
    assert sum("&lt;script&gt;alert" in text for text in shown.values()) > 30


def test_no_page_makes_more_queries_as_the_club_grows(world, club, member, actor):
    owner = member(club, "owner")

    def grow(number):
        names = ["Ann", *(f"Player {number}{seat}" for seat in "SWN")]
        game = store(club, players=names, hands=[won(claim={"points": 1})])
        store(club, players=names)
        make_adjustment(club, actor, player=game.seats.last().player, points=1, reason="Early.", game=world.game)
        invite(club, actor, "viewer")
        issue_token(club, actor, name="App", role="viewer", membership=member(club, "viewer").memberships.get())
        bring_up_to_date(club)
        world.ids["audit_id"] = run_here(start_audit(club, actor, AuditScope(), here=True)).public_id

    def counts():
        client = browser(owner)  # With middleware of its own, which has drawn nothing yet.
        for path in pages(world):
            with CaptureQueriesContext(connection) as queries:
                client.get(path)
            yield resolve(path.split("?")[0]).url_name, len(queries)

    grow(0)
    dict(counts())  # Fills what is remembered between requests.
    before = dict(counts())
    for number in (1, 2, 3):
        grow(number)
    assert dict(counts()) == before


def test_odd_queries_never_break_a_page(world, club, member):
    client = browser(member(club, "owner"))
    names = "cursor page revision kind status season player variant sort order date_from date_to min_points name"
    for value in ("9" * 30, "0001-01-01", "%00"):
        query = "&".join(f"{name}={value}" for name in names.split())
        assert {client.get(f"{path.split('?')[0]}?{query}").status_code for path in pages(world)} <= {
            200,
            302,
            400,
            404,
        }
