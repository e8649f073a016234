"""Whatever a visitor may read of a public club holds none of what the club keeps to itself."""

import io
import re
import zipfile
from itertools import islice
from typing import get_origin

import msgspec
import pytest
from msgspec import inspect
from rest_framework.test import APIClient

from games.api.framework.endpoints import Download, endpoint_of, kinds_of
from games.api.games import PlayerRef
from games.clubs.visitors import ALLOWED, for_visitor, private_fields
from games.erasure.erase import erase_player
from games.models import Role
from games.transfer.envelope import End, EnvelopeLine
from replays.standings.upkeep import bring_up_to_date
from tests.effort import THOROUGH
from tests.permissions.table import PUBLIC, Row, World, all_rows
from tests.replays.web.routes import ROUTES
from tests.transfers import REFEREE, fill

DOWNLOADS = [f"export/?format={form}&table={table}" for form in ("csv", "xlsx") for table in ("games", "hands")]


def public_urls(club):
    """Every public row of the table, for every game and each of its revisions and hands."""
    ids = {"slug": club.slug, "frame": 0}
    for name in ("player", "season", "meet", "adjustment"):
        ids[f"{name}_id"] = getattr(club, f"{name}s").earliest("pk").public_id
    places = [
        {"game_id": game.public_id, "live_game_id": game.public_id, "number": number, "hand": hand}
        for game in club.games.all()
        for number in range(1, max(game.revision_number, 1) + 1)
        for hand in range(game.hand_count)
    ]
    paths = [row.path for row in all_rows() if row.who == PUBLIC] + ["clubs/{slug}/" + path for path in DOWNLOADS]
    paths = ["/api/v1/" + path for path in paths] + [route.path for route in ROUTES if route.get == PUBLIC]
    return {path.format(**ids | place) for path in paths for place in places}


def signed_in(user):
    client = APIClient()
    client.force_login(user)
    return client


def text_of(response):
    data = response.getvalue()
    if data.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(data)) as workbook:
            data = b"".join(map(workbook.read, workbook.namelist()))
    return data.decode(errors="replace")


@pytest.mark.one_database
def test_a_visitor_sees_no_metadata_member_reason_or_dispute(club, anonymous, member):
    fill(club)
    club.is_public = True
    club.save(update_fields=["is_public"])
    urls = public_urls(club)
    bring_up_to_date(club)
    kept = ["secret-", '"metadata"', REFEREE.name, *club.disputes.values_list("public_id", flat=True)]

    def shown_to(client):
        for url in sorted(urls):
            text = text_of(client.get(url))
            yield from ((word, url) for word in kept if word in text)

    unseen = set(kept)
    for word, _url in shown_to(signed_in(member(club, Role.VIEWER))):
        unseen.discard(word)
        if not (unseen or THOROUGH):
            break
    assert (unseen, list(shown_to(anonymous))) == (set(), [])


def test_no_route_or_page_shows_an_erased_name(club, member):
    world, client = World(club).complete(), signed_in(member(club, Role.OWNER))
    rows = [row for row in all_rows() if row.method == "GET" and row.path not in ("schema/", "rules/")]
    rows += [Row("GET", "clubs/{slug}/" + path, None) for path in DOWNLOADS]
    urls = [row.url(world) for row in rows] + [route.path.format(**world.ids) for route in ROUTES if route.get]

    def naming(name):
        bring_up_to_date(club)
        return (url for url in dict.fromkeys(urls) if re.search(rf"\b{name}\b", text_of(client.get(url))))

    assert len(list(islice(naming("Cai"), 41))) == 41
    erase_player(club.players.get(name="Cai"), world.actor, reason="Asked.")
    assert list(naming("Cai")) == []


def structs_in(kind):
    """Of a type from `msgspec.inspect`, down to the engine's values and to private fields."""
    if isinstance(kind, inspect.StructType):
        shape = get_origin(kind.cls) or kind.cls
        if shape.__name__ == "Record" or not shape.__module__.startswith("games.engine"):
            yield shape
            parts = [field.type for field in kind.fields if field.name not in private_fields(shape)]
            yield from (found for part in parts for found in structs_in(part))
    for name in ("type", "types", "item_type", "value_type"):
        for part in kinds_of(getattr(kind, name, ())):
            yield from structs_in(part)


def test_what_is_private_is_meant_to_be(club):
    """A new field that visitors may have goes in `ALLOWED`, and any other here."""
    world = World(club).complete()
    endpoints = [endpoint_of(row.match(world).func.cls, row.method) for row in all_rows() if row.who == PUBLIC]
    answers = [kind for each in endpoints for answer in each.returns.values() for kind in kinds_of(answer)]
    kinds = inspect.multi_type_info([EnvelopeLine, *(kind for kind in answers if not isinstance(kind, Download))])
    shapes = {shape for kind in kinds for shape in structs_in(kind)} - {End}
    assert {shape.__name__ for shape in shapes} == set(ALLOWED)
    assert {
        f"{shape.__name__}.{name}" for shape in shapes for name in private_fields(shape).keys() - {"author", "reason"}
    } == {
        "AdjustmentLine.cancel_reason",
        "AdjustmentLine.cancelled_by",
        "ExportedPlayer.external_id",
        "GameLine.disputes",
        "GameSnapshot.edits",
        "GameSnapshot.keys",
        "PlayerOut.external_id",
        "Record.metadata",
    }


def test_a_new_field_is_private():
    shape = msgspec.defstruct("WithPhone", [("phone", str)], bases=(PlayerRef,))
    assert for_visitor([shape("a", "Ann", "13800000000")]) == [shape("a", "Ann", None)]
