"""After an erasure no table holds the name, nothing else has moved, and nothing old brings the name back."""

import json
import zlib
from contextlib import suppress
from hashlib import sha256

import pytest
import rfc8785
from django.apps import apps
from django.core.management import call_command

from games.erasure.masks import Mask
from games.models import Game, Revision, Role
from replays.jobs.runner import run_here
from replays.models.jobs import Job
from replays.standings.upkeep import bring_up_to_date
from tests.records import act, answer, correct, logged, plain_win, read, record, reported, send, won
from tests.transfers import column, download, imported, json_lines

CLUB = "/api/v1/clubs/riverside/"
NAME, ALIAS, MERGED, NUMBER, SECRET = TRACES = ["欧阳锋", "老毒物", "Western Venom", "M-90210", "13800000000"]
OTHERS = ["Bo", "Cai", "Dan"]
METADATA = {"metadata": {"phone": SECRET}}
SHEET = f"日期,{NAME},Bo,Cai,Dan,备注\n2026/3/1,30,-10,-10,-10,{NAME}请客\n2026/3/2,3o,-1,-1,-1,".encode()
FIRST = record(won(0, **METADATA), plain_win(1), players=[NAME, *OTHERS], title=f"{ALIAS}的生日", **METADATA)


def post(client, path, body=None, status=201, key=None):
    return answer(client.post(path, body, headers={"Idempotency-Key": key} if key else {}), status)


def erase(client, player, status=200):
    return post(client, f"{CLUB}players/{player['id']}/erase/", {"reason": f"{NAME} asked."}, status, "erase")


def traces():
    """Each table and column that holds one, with compressed values opened."""
    found = set()
    for model in apps.get_models():
        for row in model.objects.values():
            for name, value in row.items():
                if isinstance(value, bytes | memoryview):
                    value = bytes(value)
                    with suppress(zlib.error):
                        value = zlib.decompress(value[1:])
                    value = value.decode(errors="replace")
                if any(trace.lower() in str(value).lower() for trace in TRACES):
                    found.add(f"{model.__name__}.{name}")
    return found


def points(client, club):
    bring_up_to_date(club)
    rows = answer(client.get(f"/api/v1/clubs/{club.slug}/leaderboard/"), 200)["results"]
    return {row["player"]["id"]: (row["games"], row["net_points"]) for row in rows}


def findings(client):
    job = post(client, f"{CLUB}audits/", {}, 202)
    run_here(Job.objects.get(public_id=job["id"]))
    return answer(client.get(f"{CLUB}audits/{job['id']}/findings/"), 200)["results"]


@pytest.fixture
def player(owner):
    """Someone who is named in everything that a club stores."""
    player = post(owner, f"{CLUB}players/", {"name": NAME, "aliases": [ALIAS], "external_id": NUMBER}, key="player")
    game = send(owner, FIRST, **{"Idempotency-Key": "game"})
    correction = FIRST | {"players": [ALIAS, *OTHERS], "external_id": f"{NUMBER}/1", "metadata": {"tel": SECRET}}
    post(owner, f"/api/v1/games/{game['id']}/revisions/", {"record": correction, "reason": f"{NAME}说的"}, key="fix")
    opening = {"hand": 0, "statement": f"{NAME}算错了", "correction": won(2, **METADATA)}
    dispute = "/api/v1/disputes/{id}/".format(**post(owner, f"/api/v1/games/{game['id']}/disputes/", opening, key="d"))
    post(owner, f"{dispute}comments/", {"text": f"我是{ALIAS}"}, key="comment")
    post(owner, f"{dispute}ruling/", {"outcome": "corrected", "reason": f"{NAME}没和"}, 200, "ruling")
    for about in ({"game": game["id"]}, {}):
        fine = {"player": player["id"], "points": -2, "reason": f"{NAME}迟到", **about}
        post(owner, f"{CLUB}adjustments/", fine, key=f"fine{len(about)}")

    merged = send(owner, logged() | {"players": [MERGED.upper(), *OTHERS]})
    post(owner, f"{CLUB}players/{merged['players'][0]['id']}/merge/", {"into": player["id"]}, 200, "merge")
    act(owner, merged, "void", {"reason": f"{MERGED} left."}, **{"Idempotency-Key": "void"})
    replaced = record(won(1), players=[NAME, *OTHERS], title="Replaced")
    correct(owner, send(owner, replaced), replaced | {"players": ["Eve", *OTHERS]})
    live, hand = send(owner, {"players": [NAME, *OTHERS], **METADATA}), logged(2)["hands"][0]
    act(
        owner,
        live,
        "hands",
        hand | {"moves": hand["moves"][:5], "claim": None, **METADATA},
        201,
        **{"Idempotency-Key": "h"},
    )
    reseated = send(owner, {"players": [NAME, *OTHERS]})
    answer(owner.put(f"/api/v1/games/{reseated['id']}/players/", {"players": ["Eve", *OTHERS]}), 200)
    for query in ("?dry_run=true", ""):
        imported(owner, SHEET, query)
    return player


def test_no_table_holds_the_name_and_nothing_else_has_moved(club, other_club, owner, outsider, player):
    before = points(owner, club)
    assert {"Revision.data", "StoredAnswer.compressed_body", "ImportResult.players", "GameEdit.data"} <= traces()
    assert not findings(owner)

    label = erase(owner, player)["name"]
    assert traces() == set()
    assert points(owner, club) == before
    assert not findings(owner)
    for game in club.games.all():
        events = read(owner, {"id": game.public_id}, "history/")["results"]
        assert (events[-1]["kind"], events[-1]["reason"]) == ("erased", f"{label} asked.")
    game = send(owner, FIRST, 200, **{"Idempotency-Key": "game"})
    assert (game["record"]["players"], game["record"]["title"]) == ([label, *OTHERS], f"{label}的生日")
    assert game["digest"] == sha256(rfc8785.dumps(game["record"])).hexdigest()

    job = imported(outsider, download(owner, "clubs/riverside/export/"), club="hilltop")
    assert set(column(job, "code")) <= {None}
    assert sorted(points(outsider, other_club).values()) == sorted(before.values())
    assert other_club.players.get(name=label).is_erased
    call_command("reindex", "riverside")
    assert traces() == set()


def test_nothing_old_brings_the_name_back(club, owner, player):
    export = download(owner, "clubs/riverside/export/")
    # As when a backup from before this game has been restored.
    Game.objects.filter(title="Replaced").delete()
    label, games = erase(owner, player)["name"], club.games.count()

    first = send(owner, FIRST, 200)
    assert first["record"]["players"][0] == label
    by_id = record(players=[NAME, *OTHERS], player_ids=[player["id"], None, None, None])
    assert send(owner, by_id, 409)["code"] == "player_erased"
    assert answer(owner.patch(f"{CLUB}players/{player['id']}/", {"name": NAME}), 409)["code"] == "player_erased"
    for more in ({}, {"player_ids": [player["id"], None, None, None]}):
        assert correct(owner, first, FIRST, 409, **more)["code"] == "player_erased"
    for data in (export, json_lines([FIRST])):
        assert imported(owner, data)["status"] == "done"
    assert (club.games.count(), traces()) == (games + 1, set())

    for _again in range(2):
        assert (imported(owner, SHEET)["counts"]["created"], traces()) == (0, set())
    [newcomer] = send(owner, record(players=[NAME, *OTHERS]))["new_players"]
    assert (newcomer["name"], newcomer["id"] != player["id"]) == (NAME, True)
    correct(owner, first, FIRST, 409)
    correct(owner, first, FIRST, player_ids=[newcomer["id"], None, None, None])


def test_a_namesake_keeps_their_name_and_their_digests(club, owner):
    one, other = (post(owner, f"{CLUB}players/", {"name": "张三"}) for _ in range(2))

    def table(player, title):
        return record(
            players=["张三", "张三丰", "Cai", "Dan"], player_ids=[player["id"], None, None, None], title=title
        )

    theirs = send(owner, table(other, "张三赢"))
    shared = send(owner, table(one, "张三和张三丰"))
    body = table(other, "张三和张三丰")
    correct(owner, shared, {key: body[key] for key in body.keys() - {"player_ids"}}, player_ids=body["player_ids"])

    label = erase(owner, one)["name"]
    assert read(owner, theirs) == theirs | {"new_players": []}
    assert (
        read(owner, shared)["record"] | {"players": ["张三", "张三丰", "Cai", "Dan"]} == read(owner, shared)["record"]
    )
    undone = act(owner, shared, "undo", {"reason": "It was the other."}, **{"Idempotency-Key": "undo"})
    assert (undone["record"]["players"][0], undone["record"]["title"]) == (label, f"{label}和张三丰")
    assert not findings(owner)


def test_a_record_that_was_tampered_with_is_still_found(owner):
    game = send(owner, record(reported()))
    Revision.objects.update(digest="0" * 64)
    erase(owner, game["players"][0])
    assert [finding["kind"] for finding in findings(owner)] == ["digest_mismatch"]


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("Both bo and BO's friend", "Both X and X's friend"),
        ("张三丰说张 三和了", "张三丰说X和了"),
        ("a.b+ or axb", "X or axb"),
    ],
)
def test_a_name_is_masked_only_where_it_is_a_name(text, masked):
    assert Mask("X", ["Bo", "张三", "a.b+"], ["张三丰"]).text(text) == masked


def test_a_name_that_is_also_a_tile_leaves_the_tiles(owner):
    body = logged() | {"players": ["E", *OTHERS], "title": "E " * 100}
    game = send(owner, body, **{"Idempotency-Key": "k"})
    erase(owner, game["players"][0])
    for now in (read(owner, game), send(owner, body, 200, **{"Idempotency-Key": "k"})):
        assert json.dumps(now["record"]["hands"]) == json.dumps(game["record"]["hands"])
    assert len(read(owner, game)["record"]["title"]) == 200


def test_the_button_asks_first(client, club, member, owner):
    game = send(owner, record())
    path = f"/clubs/riverside/players/{game['players'][0]['id']}/"
    client.force_login(member(club, Role.OWNER))
    assert f"{path}erase/" in client.get(f"{path}edit/").text
    assert client.post(f"{path}erase/", {"reason": "She asked."}).status_code == 400
    assert client.post(f"{path}erase/", {"reason": "She asked.", "understood": "on"}).status_code == 302
    history = client.get(f"/games/{game['id']}/history/").text
    assert "A player was erased" in history
    assert "Ann" not in history
