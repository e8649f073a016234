from hashlib import sha256

import pytest
import rfc8785
from django.db import DatabaseError, connection, transaction

from games import engine
from games.archive.contents import content_of, current_verdicts
from games.archive.decisions import accept_verdict
from games.archive.policy import Policy
from games.archive.submit import prepare, read_submission, store, submit
from games.clubs.changes import club_changed
from games.common.problems import Conflict
from games.models import Change, Club, Draft, Game, GameKey, Player, PlayerName, Revision, Seat, StoredVerdict
from games.models.blobs import DamagedBlob, pack, unpack
from tests.records import PLAYERS, act, correct, logged, read, record, reported, send, won

TABLES = (Game, Revision, StoredVerdict, Draft, Seat, GameKey, Player, PlayerName, Change)


def prepared(club, *records, **options):
    return [prepare(engine.read_record(each), Policy.of(club), **options) for each in records]


def test_a_game_is_stored_with_its_verdict_and_every_rule(recorder, viewer):
    sent = logged(hands=2)
    game = send(recorder, sent)

    assert (game["state"], game["revision"], game["status"]) == ("finished", 1, "verified")
    assert game["verdict"] == engine.to_builtins(engine.verify(engine.read_record(sent)))
    assert game["record"]["rules"] | {"own_items": {}, "kong_points": 0, "stake": 1} == game["verdict"]["rules"]
    assert game["digest"] == sha256(rfc8785.dumps(game["record"])).hexdigest()
    assert read(viewer, game) == game | {"new_players": []}


def test_illegal_and_mis_scored_games_are_stored(recorder):
    false_win = {"showdown": won()["showdown"] | {"tiles": "123m456m799m 147p 2s5p"}}
    assert send(recorder, record(false_win))["status"] == "illegal"
    assert send(recorder, record(won(claim={"points": 999})))["status"] == "score_mismatch"


@pytest.mark.parametrize(
    ("body", "pointer"),
    [
        (record(won(seat=7)), "/hands/0/showdown/seat"),
        (record() | {"hands": None}, "/hands"),
        ({"players": PLAYERS, "hand": [won()]}, "/hand"),
        (record(player_ids=[None]), "/player_ids"),
        (record(player_ids=[None, "a\0", None, None]), "/player_ids/1"),
        (record(player_ids=[None, None, "nobody", None]), "/player_ids/2"),
        (record(title="a\0"), "/title"),
        (record(played_at="0001-01-01T00:00:00+08:00"), "/played_at"),
        (record(played_at="9999-12-31T23:59:00-08:00"), "/played_at"),
        ([1], ""),
    ],
)
def test_a_refusal_points_at_the_fault_and_stores_nothing(recorder, body, pointer):
    assert [fault["pointer"] for fault in send(recorder, body, 400)["errors"]] == [pointer]
    assert not any(table.objects.exists() for table in TABLES)


def test_a_duplicate_key_is_refused_beside_player_ids(recorder):
    body = b'{"player_ids": null, "players": ["a","b","c","d"], "title": "x", "title": "y"}'
    response = recorder.post("/api/v1/clubs/riverside/games/", body, content_type="application/json")
    assert (response.status_code, response.json()["errors"][0]["pointer"]) == (400, "/title")


@pytest.mark.parametrize("body", [record(external_id="a"), {"players": PLAYERS, "external_id": "a"}])
@pytest.mark.django_db(transaction=True)
def test_a_failure_at_any_write_leaves_nothing(club, actor, body):
    sent = read_submission(body).record
    failed_at = []

    def fail_at_a_new_write(execute, sql, params, many, context):
        result = execute(sql, params, many, context)
        if sql.lstrip().startswith(("INSERT", "UPDATE")):
            writes.append(sql)
            if len(writes) > len(failed_at):
                failed_at.append(sql)
                raise DatabaseError("disk full")
        return result

    while True:
        writes = []
        try:
            with connection.execute_wrapper(fail_at_a_new_write):
                submit(club, sent, actor)
            break
        except DatabaseError:
            assert not any(table.objects.exists() for table in TABLES), failed_at[-1]
            assert Club.objects.get().last_change == 0

    written = [table for table in TABLES if table.objects.exists()]
    assert len(written) == (8 if sent.hands else 7)
    assert all(any(f'"{table._meta.db_table}"' in sql for sql in failed_at) for table in written)
    assert list(Change.objects.order_by("number").values_list("number", flat=True)) == [1, 2, 3, 4, 5]


def test_a_batch_takes_as_many_queries_as_one_game(club, django_assert_num_queries):
    store(club, prepared(club, record()), "importer")
    for size in (1, 20):
        batch = prepared(club, *(record(title=f"{size}.{number}") for number in range(size)))
        with django_assert_num_queries(9):
            assert all(result.created for result in store(club, batch, "importer"))


def test_a_batch_keeps_its_order_and_a_refused_entry_leaves_nothing(club):
    clash = record(players=["Eve", "Fay", "Gil", "GIL"])
    first, refused, repeat, last = store(club, prepared(club, record(), clash, record(), record(title="2")), "importer")

    assert isinstance(refused, Conflict)
    assert (first.created, repeat.created, last.created) == (True, False, True)
    assert repeat.game == first.game
    assert (len(first.new_players), last.new_players) == (4, [])
    assert sorted(club.players.values_list("name", flat=True)) == PLAYERS


def test_workers_are_told_only_once_a_change_is_committed(club, django_capture_on_commit_callbacks):
    told = []

    def listen(club_id, **_):
        told.append(club_id)

    club_changed.connect(listen)
    with django_capture_on_commit_callbacks() as callbacks:
        with transaction.atomic():
            store(club, prepared(club, record(title="dry")), "importer")
            transaction.set_rollback(True)
        store(club, prepared(club, record()), "importer")
    assert told == []
    for callback in callbacks:
        callback()
    assert told == [club.pk]


def test_a_newer_verdict_is_added_beside_the_old_one(recorder):
    sent = send(recorder, record(reported(points=10)))
    game = Game.objects.get()
    newer = engine.verify(engine.read_record(record(reported(points=20))))
    newer.engine = "2.0.0"

    accept_verdict(content_of(game).revision, newer, "auditor")

    assert list(StoredVerdict.objects.order_by("pk").values_list("engine", "accepted")) == [
        (engine.VERSION, False),
        ("2.0.0", True),
    ]
    assert current_verdicts([game.pk]).get().engine == "2.0.0"
    now = read(recorder, sent)
    assert (now["best_points"], now["totals"], now["digest"]) == (20, newer.totals, sent["digest"])


def test_a_revision_cannot_be_saved_again(recorder):
    send(recorder, record())
    with pytest.raises(TypeError, match="never changes"):
        Revision.objects.get().save()


def test_a_club_can_be_removed_whole(club, referee, client_for, other_club):
    game = send(referee, record())
    correct(referee, game, record(won(1)))
    act(referee, game, "void", {"reason": "Practice."})
    other = send(referee, {"players": ["E", "F", "G", "H"]})
    merge = f"/api/v1/clubs/riverside/players/{other['players'][0]['id']}/merge/"
    assert referee.post(merge, {"into": game["players"][0]["id"]}).status_code == 200
    kept = send(client_for(other_club, "recorder"), record(), club="hilltop")

    club.delete()

    assert Game.objects.get().public_id == kept["id"]
    assert (Player.objects.count(), Revision.objects.count(), Draft.objects.count()) == (4, 1, 0)


def test_stored_bytes_open_for_ever_and_damage_is_named():
    assert unpack(bytes.fromhex("01789cabae0500017500f9")) == b"{}"
    for damaged in (b"", b"\x09abc", pack(b"{}")[:-2]):
        with pytest.raises(DamagedBlob):
            unpack(damaged)


def test_each_game_of_a_large_batch_gets_its_own_rows(club):
    titles = [f"{number}" for number in range(501)]
    results = store(club, prepared(club, *(record(title=title) for title in titles)), "importer")
    assert [result.game.title for result in results] == titles
    assert {result.game.pk: result.game.title for result in results} == dict(Game.objects.values_list("pk", "title"))
    assert all(each.record.title == each.game.title for each in Revision.objects.select_related("game"))
    assert Seat.objects.count() == 4 * len(titles)
