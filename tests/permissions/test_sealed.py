"""No route or page tells anyone but its opener a concealed tile of a sealed game.

Two hands look the same to an onlooker and differ in every other way. Each row of both permission tables is called
with the game holding first one and then the other. An answer that differs has leaked something.
"""

import re

import pytest
from django.db import transaction

from games import engine
from games.archive.live import add_hand, take_back_hand
from games.archive.submit import read_submission, submit
from games.clubs.access import Actor
from games.models import Role
from tests.effort import THOROUGH
from tests.live import DEAL, DISCARD, DRAW, HAND
from tests.permissions.table import Row, World, all_rows
from tests.permissions.test_leaks import DOWNLOADS, signed_in, text_of
from tests.permissions.test_table import call
from tests.records import PLAYERS
from tests.replays.web.routes import ROUTES

pytestmark = pytest.mark.one_database

ONE = HAND | {"moves": [DISCARD, DRAW], "metadata": {"note": "South is waiting."}}
OTHER = HAND | {
    "deal": ["567m 1199p 678s CCP N", DEAL[2], DEAL[1], "12346789m 4s 234p E"],
    "moves": [DISCARD, DRAW | {"tile": "5m"}],
}
# What differs between any two answers: CSRF tokens, new ids and secrets, the clock, and checksums of those.
NOISE = re.compile(r"[\w-]*\d[\w-]{14,}|\b[a-zA-Z0-9]{16,}\b|(\d{4}-\d\d-\d\d[T ])?\d\d:\d\d(:[\d.]+)?")


@pytest.fixture
def opener(club, member):
    user = member(club, Role.RECORDER)
    return Actor(Role.RECORDER, user.name, user)


@pytest.fixture
def world(club, opener):
    """Every game in the tables' paths is the sealed one."""
    club.is_public = True
    club.save(update_fields=["is_public"])
    world = World(club).complete()
    world.sealed = submit(club, read_submission({"players": PLAYERS}).record, opener).game
    add_hand(world.sealed, engine.read_hand(ONE), opener)
    world.ids |= {name: world.sealed.public_id for name in world.ids if name.endswith("game_id")}
    return world


def requests(world):
    rows = [row for row in all_rows() if row.method == "GET" or "game_id}" in row.path]
    rows += [Row("GET", "clubs/{slug}/" + path, None) for path in DOWNLOADS]
    yield from ((row, row.url(world)) for row in rows if row.path not in ("schema/", "rules/"))
    pages = [route.path.format(**world.ids) for route in ROUTES if route.get]
    pages += [f"{path}?move=2&seat=1" for path in pages if "/hands/" in path]
    yield from ((Row("GET", path, None), path) for path in pages)


def answers(world, client, asked):
    responses = {key: call(row, client, world, url) for key, (row, url) in asked.items()}
    return {key: (response.status_code, text_of(response)) for key, response in responses.items()}


def differ(one, other):
    return one != other and (one[0] != other[0] or NOISE.sub("", one[1]) != NOISE.sub("", other[1]))


@pytest.fixture
def telling(world, opener):
    """telling(client) gives the requests whose answers depend on the concealed tiles."""

    def after_dealing(hand, client, asked):
        with transaction.atomic():
            take_back_hand(world.sealed, opener)
            add_hand(world.sealed, engine.read_hand(hand), opener)
            found = answers(world, client, asked)
            transaction.set_rollback(True)
        return found

    def find(client, only=None):
        asked = {f"{row.method} {url}": (row, url) for row, url in requests(world)}
        asked = {key: asked[key] for key in only} if only else asked
        one, other = (after_dealing(hand, client, asked) for hand in (ONE, OTHER))
        return {key for key in asked if differ(one[key], other[key])}

    return find


def test_what_a_visitor_gets_does_not_depend_on_the_concealed_tiles(telling, anonymous):
    assert telling(anonymous) == set()


def test_an_owner_learns_them_only_by_finishing_the_game(telling, world, club, member):
    """A referee may end an abandoned game, and a finished game has no secrets."""
    assert telling(signed_in(member(club, Role.OWNER))) == {f"POST /api/v1/games/{world.sealed.public_id}/finish/"}


def test_the_opener_sees_them(telling, world, opener):
    game = f"/games/{world.sealed.public_id}/"
    shown = {f"GET /api/v1{game}", f"GET /api/v1{game}hands/0/frames/", f"GET {game}hands/1/"}
    assert telling(signed_in(opener.user), only=None if THOROUGH else shown) >= shown
