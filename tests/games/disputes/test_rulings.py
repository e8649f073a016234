import pytest
from django.db import DatabaseError, IntegrityError, connection

from games.clubs.access import Actor
from games.common.problems import Forbidden
from games.disputes import rulings
from games.disputes.history import find_dispute
from games.models import Adjustment, Change, Dispute, DisputeEvent, Game, GameEvent, Revision, Role
from tests.games.disputes.helpers import GAME, dispute, fault, history, look, rule, step
from tests.races import race
from tests.records import EXHAUSTED, act, answer, correct, logged, read, record, reported, send, won

OUTCOMES = {"stands": {}, "corrected": {}, "voided": {}, "adjusted": {"points": [-9, 3, 3, 3]}}


def stored():
    tables = (Adjustment, Change, Dispute, DisputeEvent, Game, GameEvent, Revision)
    return [list(table.objects.order_by("pk").values()) for table in tables]


def test_the_record_stands(referee, game, opened):
    ruled = rule(referee, opened, "stands")
    assert (ruled["state"], ruled["outcome"]) == ("ruled", "stands")
    assert (ruled["decision"]["author"], ruled["decision"]["text"]) == ("referee", "I asked all four.")
    assert read(referee, game)["etag"] == game["etag"]


def test_the_proposal_becomes_a_revision_and_does_what_was_shown(referee, game, opened):
    ruled = rule(referee, opened, "corrected")
    ruling, now = ruled["decision"]["ruling"], read(referee, game)
    assert (ruling["revision"], ruling["new_revision"], ruling["new_digest"]) == (1, 2, now["digest"])
    assert ruling["effect"] == opened["assessment"]["proposal"]["effect"]
    assert now["totals"] == [3, 71, -37, -37]
    assert read(referee, game, "revisions/2/")["reason"] == "I asked all four."
    assert (ruled["assessment"], ruled["outdated"]) == (opened["assessment"], False)


def test_a_referee_may_correct_it_another_way(referee, game, opened):
    rule(referee, opened, "corrected", correction=EXHAUSTED)
    assert read(referee, game)["record"]["hands"] == [EXHAUSTED, *GAME["hands"][1:]]


def test_a_referee_may_correct_the_whole_record(referee, game, opened):
    effect = rule(referee, opened, "corrected", record=record(won(1)))["decision"]["ruling"]["effect"]
    assert effect["totals_after"] == read(referee, game)["totals"] == [-17, 51, -17, -17]
    assert [hand["after"] for hand in effect["hands"][1:]] == [None, None]


def test_a_whole_record_keeps_the_deal_of_later_logs_and_what_it_omits(referee):
    played = logged(hands=2)
    game = send(referee, played | {"title": "Final", "played_at": "2026-01-02"})
    winner = 1 if game["verdict"]["hands"][1]["dealer"] == 0 else 0
    corrected = record(reported(winner), played["hands"][1], played_at=None)
    rule(referee, dispute(referee, game), "corrected", record=corrected)
    now = read(referee, game)
    assert (now["verdict"]["hands"][1]["status"], now["title"], now["day"]) == ("verified", "Final", "2026-01-02")


def test_voiding_closes_every_dispute_that_a_referee_so_rules(viewer, referee, game, opened):
    second = dispute(viewer, game, hand=1)
    rule(referee, opened, "voided")
    assert read(referee, game)["state"] == "void"
    assert rule(referee, second, "stands", 409)["code"] == "game_void"
    assert rule(referee, second, "voided")["outcome"] == "voided"
    assert [event["reason"] for event in read(referee, game, "history/")["results"]] == ["I asked all four."]


def test_an_adjustment_goes_to_each_seats_player_on_the_games_day(referee, game, opened):
    made = rule(referee, opened, "adjusted", points=[-10, 0, 4, 0])["decision"]["adjustments"]
    assert [(each["player"]["name"], each["points"], each["day"], each["game"]) for each in made] == [
        ("Ann", -10, "2026-03-14", game["id"]),
        ("Cai", 4, "2026-03-14", game["id"]),
    ]
    answer(referee.post(f"/api/v1/clubs/riverside/adjustments/{made[0]['id']}/cancel/", {"reason": "Harsh."}), 200)
    decision = look(referee, opened)["decision"]
    assert decision["ruling"]["points"] == [-10, 0, 4, 0]
    assert decision["adjustments"][0]["cancellation"]["reason"] == "Harsh."


BAD_RULINGS = [
    ("stands", {"reason": ""}, ("blank", "/reason")),
    ("upheld", {}, ("unreadable", "/outcome")),
    ("stands", {"points": [1, 0, 0, 0]}, ("not_for_outcome", "/points")),
    ("voided", {"correction": EXHAUSTED}, ("not_for_outcome", "/correction")),
    ("corrected", {}, ("correction_required", "/correction")),
    ("corrected", {"correction": EXHAUSTED, "record": GAME}, ("two_corrections", "/record")),
    ("corrected", {"record": GAME | {"hands": []}}, ("unreadable", "/record/hands")),
    ("adjusted", {}, ("points_required", "/points")),
    ("adjusted", {"points": [0, 0, 0, 0]}, ("points_required", "/points")),
    ("adjusted", {"points": [1, 10**20, 0, 0]}, ("unreadable", "/points/1")),
]


def test_a_bad_ruling_is_refused_by_name(viewer, referee, game):
    opened, before = dispute(viewer, game), stored()
    for outcome, body, expected in BAD_RULINGS:
        assert fault(rule(referee, opened, outcome, 400, **body)) == expected
    assert stored() == before


def test_the_service_too_lets_only_a_referee_rule(opened):
    with pytest.raises(Forbidden):
        rulings.rule(find_dispute(opened["id"]), Actor(Role.RECORDER, "Bo"), "stands", reason="I say so.")


@pytest.mark.parametrize("outcome", OUTCOMES)
def test_a_ruling_on_an_outdated_revision_is_refused(referee, game, opened, outcome):
    correct(referee, game, record(*GAME["hands"][:2], reported(1, 12)))
    before = stored()
    refused = rule(referee, opened, outcome, 409, **OUTCOMES[outcome])
    assert (refused["code"], refused["revision"]) == ("outdated_revision", 2)
    assert stored() == before
    step(referee, opened, "refresh")
    assert rule(referee, opened, outcome, **OUTCOMES[outcome])["decision"]["ruling"]["revision"] == 2


def test_a_referee_does_not_apply_a_proposal_that_they_never_saw(viewer, referee, opened):
    step(viewer, opened, "comments", 201, text="A comment changes nothing.")
    step(viewer, opened, "withdraw", version=opened["version"])
    step(viewer, opened, "reopen", reason="It was West.", correction=won(2))
    assert rule(referee, opened, "corrected", 409, version=opened["version"])["code"] == "dispute_changed"


def test_a_retried_ruling_is_answered_again_and_made_once(referee, opened):
    body = {"outcome": "adjusted", "points": [-5, 0, 0, 0], "reason": "Late."}
    url, headers = f"/api/v1/disputes/{opened['id']}/ruling/", {"Idempotency-Key": "once"}
    assert answer(referee.post(url, body, headers=headers), 200) == answer(
        referee.post(url, body, headers=headers), 200
    )
    assert answer(referee.post(url, body), 409)["code"] == "dispute_ruled"
    assert Adjustment.objects.count() == 1


@pytest.mark.parametrize("outcome", OUTCOMES)
def test_a_failure_at_any_write_leaves_nothing(actor, opened, outcome):
    before, allowed = stored(), 0
    while True:
        writes = []

        def fail_late(execute, sql, *rest, writes=writes, allowed=allowed):
            if sql.lstrip().startswith(("INSERT", "UPDATE", "DELETE")):
                writes.append(sql)
                if len(writes) > allowed:
                    raise DatabaseError("The disk is full.")
            return execute(sql, *rest)

        try:
            with connection.execute_wrapper(fail_late):
                rulings.rule(find_dispute(opened["id"]), actor, outcome, reason="So be it.", **OUTCOMES[outcome])
            break
        except DatabaseError:
            assert stored() == before
            allowed += 1
    assert allowed >= 5


@pytest.mark.django_db(transaction=True)
def test_of_four_referees_at_once_one_rules(club, client_for, game, opened):
    def ruling(outcome):
        client, body = client_for(club, Role.REFEREE), {"outcome": outcome, "reason": "Mine.", **OUTCOMES[outcome]}
        return lambda: client.post(f"/api/v1/disputes/{opened['id']}/ruling/", body)

    answers = dict(zip(OUTCOMES, race(*map(ruling, OUTCOMES)), strict=True))
    (winner,) = [outcome for outcome, response in answers.items() if response.status_code == 200]
    assert [answers[outcome].json()["code"] for outcome in OUTCOMES if outcome != winner] == ["dispute_ruled"] * 3
    now = Game.objects.get()
    done = {
        "corrected": now.revision_number > 1,
        "voided": now.state == "void",
        "adjusted": Adjustment.objects.exists(),
    }
    assert done == {outcome: outcome == winner for outcome in done}
    assert DisputeEvent.objects.filter(kind="ruled").count() == 1


@pytest.mark.django_db(transaction=True)
def test_of_two_disputes_corrected_at_once_one_is_outdated(club, client_for, viewer, game, opened):
    def ruling(each):
        client = client_for(club, Role.REFEREE)
        return lambda: client.post(f"/api/v1/disputes/{each['id']}/ruling/", {"outcome": "corrected", "reason": "Yes."})

    answers = race(ruling(opened), ruling(dispute(viewer, game, hand=2, correction=EXHAUSTED)))
    assert sorted(response.json().get("code", "") for response in answers) == ["", "outdated_revision"]
    assert Revision.objects.count() == 2


def test_the_database_itself_refuses_a_second_ruling(referee, opened):
    rule(referee, opened, "stands")
    first = DisputeEvent.objects.get(kind="ruled")
    with pytest.raises(IntegrityError):
        DisputeEvent.objects.create(dispute=first.dispute, kind="ruled", version=first.version, author="another")


def test_reopening_undoes_nothing(viewer, referee, game, opened):
    rule(referee, opened, "voided")
    step(viewer, opened, "reopen", reason="That was too harsh.")
    assert read(viewer, game)["state"] == "void"
    act(referee, game, "restore", {"reason": "On appeal."})
    rule(referee, opened, "stands")
    assert [event["ruling"]["outcome"] for event in history(viewer, opened) if event["ruling"]] == ["voided", "stands"]
