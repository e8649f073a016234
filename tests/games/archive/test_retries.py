from datetime import timedelta

import pytest
from django.utils import timezone

from games import engine
from games.archive.identity import ImportKey
from games.archive.players import create_player
from games.archive.policy import Policy
from games.archive.settings import update_club
from games.archive.submit import prepare, store
from games.models import Game, Player, StoredAnswer
from tests.records import PLAYERS, act, answer, correct, logged, record, reported, send, won
from tests.transfers import column, download, imported, json_lines


def with_tiles(tiles):
    return record({"showdown": won()["showdown"] | {"tiles": tiles}})


@pytest.mark.parametrize("make", [record, logged, lambda: record(played_at=None, external_id="sheet-1")])
def test_the_same_record_is_the_same_game(recorder, make):
    first = send(recorder, make())
    assert send(recorder, make(), 200) == first | {"new_players": []}
    assert send(recorder, first["record"], 200)["id"] == first["id"]
    assert Game.objects.count() == 1


def test_another_spelling_is_the_same_game_and_another_tile_is_not(recorder):
    first = send(recorder, with_tiles("123m456m789m 111p 4s5p"))
    assert send(recorder, with_tiles("四条 五筒 一二三万 456W 789m 1饼1饼1饼"), 200)["id"] == first["id"]
    assert send(recorder, with_tiles("123m456m789m 11p4s 4s5p"))["id"] != first["id"]


@pytest.mark.parametrize(
    "rewritten",
    [
        {"played_at": "2026-03-14 19:30+08:00"},
        {"played_at": "2026-03-14T11:30:00.000Z"},
        {"players": [" ann", "ＢＯ", "Cai\u200b", "Dan"]},
        {"title": "", "metadata": {}},
    ],
)
def test_the_same_record_as_another_program_writes_it(recorder, rewritten):
    first = send(recorder, record())
    for again in (record(), first["record"]):
        assert send(recorder, again | rewritten, 200)["id"] == first["id"]


@pytest.mark.parametrize(
    "other",
    [{"played_at": "2026-03-14T19:30:00Z"}, {"players": ["Bo", "Ann", "Cai", "Dan"]}, {"rules": {"base_points": 1}}],
)
def test_another_moment_seating_or_rule_is_another_game(recorder, other):
    assert send(recorder, record())["id"] != send(recorder, record() | other)["id"]


def test_a_retry_after_the_rules_changed(club, actor, recorder):
    first = send(recorder, record())
    update_club(club, actor, house_rules={"zongyang": {"base_points": 5}})
    for again in (record(), record(rules={"variant": "zongyang"}), record(format=1)):
        assert send(recorder, again, 200)["digest"] == first["digest"]


def test_a_retry_after_a_correction_and_after_voiding(referee):
    first = send(referee, record())
    correct(referee, first, record(won(1)))
    act(referee, first, "void", {"reason": "Practice."})
    for again in (record(), record(won(1))):
        found = send(referee, again, 200)
        assert (found["id"], found["revision"], found["state"]) == (first["id"], 2, "void")


def test_a_retry_after_its_name_became_ambiguous(club, recorder):
    first = send(recorder, record())
    create_player(club, "Ann", "referee")
    assert send(recorder, record(), 200)["id"] == first["id"]


def test_another_club_may_have_the_same_record(recorder, outsider):
    assert send(recorder, record())["id"] != send(outsider, record(), club="hilltop")["id"]


TWINS = [record(reported(), played_at=None), record(played_at="2026-03-14"), {"players": ["A", "B"], "totals": [1, -1]}]


@pytest.mark.parametrize("twin", TWINS)
def test_a_record_that_may_have_a_twin_is_a_game_for_each_key(recorder, twin):
    first, second = (send(recorder, twin, **{"Idempotency-Key": key})["id"] for key in "ab")
    assert first != second
    StoredAnswer.objects.all().delete()
    assert send(recorder, twin, 200, **{"Idempotency-Key": "b"})["id"] == second
    assert column(imported(recorder, json_lines([twin] * 3)), "game_id")[:2] == [first, second]
    assert Game.objects.count() == 3


@pytest.mark.parametrize("twin", TWINS)
def test_with_no_key_it_counts_once_and_the_answer_says_how_to_store_both(recorder, twin):
    first = send(recorder, twin)
    for again in (twin, first["record"]):
        refusal = send(recorder, again, 409)
        assert (refusal["code"], refusal["game"]) == ("possible_duplicate", first["id"])
        assert "Idempotency-Key" in refusal["detail"]
    assert send(recorder, twin, **{"Idempotency-Key": "a"})["id"] != first["id"]


def test_a_game_may_be_finished_or_corrected_into_a_twin(referee):
    twin = record(reported(), played_at="2026-03-14")
    send(referee, twin)
    correct(referee, send(referee, twin | {"hands": [reported(1)]}), twin)
    game = send(referee, twin | {"hands": []})
    act(referee, game, "hands", reported(), 201, **{"Idempotency-Key": "a"})
    act(referee, game, "finish")
    assert Game.objects.filter(state="finished").count() == 3


def test_a_date_more_than_two_days_ahead_is_refused(recorder, referee):
    soon, late = ((timezone.now() + timedelta(hours=hours)).isoformat() for hours in (47, 49))
    game = send(recorder, record(played_at=soon))
    for body in (record(played_at=late), {"players": PLAYERS, "played_at": late}):
        refusal = send(recorder, body, 400)
        assert (refusal["code"], refusal["errors"][0]["pointer"]) == ("played_in_future", "/played_at")
    text = engine.write_text(engine.read_record(record(played_at=late)), "en").encode()
    refusal = recorder.post("/api/v1/clubs/riverside/games/", text, content_type="text/plain")
    assert answer(refusal, 400)["code"] == "played_in_future"
    assert correct(referee, game, record(played_at=late), 400)["code"] == "played_in_future"
    for data in (text, json_lines([record(played_at=late)]), "日期,甲,乙\n2999/3/1,1,-1".encode()):
        assert column(imported(recorder, data), "status") == ["refused"]
    assert (Game.objects.count(), Player.objects.count()) == (1, 4)


def test_a_stored_game_with_a_date_ahead_can_be_sent_again_corrected_and_copied(referee, outsider, monkeypatch):
    body = record(played_at="2999-03-01T20:00")
    with monkeypatch.context() as before:
        before.setattr(Policy, "check_date", lambda policy, record: None)
        game = send(referee, body)
    assert send(referee, body, 200)["id"] == game["id"]
    assert correct(referee, game, body | {"hands": [won(1)]})["day"] == "2999-03-01"
    job = imported(outsider, download(referee, "clubs/riverside/export/"), club="hilltop")
    assert column(job, "status")[-1] == "created"


def test_such_a_record_is_also_known_by_which_copy_it_is_in_a_file(club):
    sheet = engine.read_record(record(played_at=None))

    def import_file(name, copies):
        batch = [prepare(sheet, Policy.of(club), import_key=ImportKey(f"{name}:{n}", n + 1)) for n in range(copies)]
        return [result.created for result in store(club, batch, "importer")]

    assert [import_file("a", 2), import_file("a", 2)] == [[True, True], [False, False]]
    assert import_file("edited", 3) == [False, False, True]


def test_a_known_external_id_with_other_content_points_to_the_game(recorder):
    first = send(recorder, record(external_id="sheet-1"))
    refusal = send(recorder, record(won(2), external_id="sheet-1"), 409)
    assert (refusal["code"], refusal["game"]) == ("external_id_taken", first["id"])
    assert Game.objects.count() == 1
