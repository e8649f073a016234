import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from msgspec.structs import replace

from games import engine
from games.archive.decisions import accept_verdict
from games.models import Dispute, Revision
from tests.games.disputes.helpers import GAME, dispute, fault, look, rule, step
from tests.records import EXHAUSTED, PLAYERS, act, answer, correct, logged, read, record, reported, send, won


def test_a_dispute_shows_the_verdict_and_why_the_table_differed(viewer, game):
    opened = dispute(viewer, game, statement="  We counted 9.  ")
    assert (opened["state"], opened["outcome"], opened["decision"]) == ("open", None, None)
    assert (opened["statement"], opened["author"], opened["game"]) == ("We counted 9.", "viewer", game["id"])
    found = opened["assessment"]
    assert (found["revision"], found["digest"], found["proposal"]) == (1, game["digest"], None)
    assert found["verdict"] == game["verdict"]["hands"][0]
    assert found["verdict"]["mismatch"] == {"points": {"claimed": 9, "computed": 17}}
    assert found["explanation"]["explanations"][0]["kind"] == "item_omitted"
    assert look(viewer, opened) == opened


def test_what_was_kept_is_worded_for_each_reader(viewer, opened):
    chinese = answer(viewer.get(f"/api/v1/disputes/{opened['id']}/", headers={"Accept-Language": "zh-CN"}), 200)
    ours, theirs = (each["assessment"]["explanation"]["explanations"][0]["message"] for each in (opened, chinese))
    assert "traight" in ours
    assert "一龙" in theirs
    assert "traight" not in theirs


def test_a_proposal_shows_each_seats_change_and_the_later_deals(opened):
    proposal = opened["assessment"]["proposal"]
    assert (proposal["verdict"]["winner"], proposal["hand"]["showdown"]["tiles"][0]) == (1, "1m")
    effect = proposal["effect"]
    assert (effect["totals_before"], effect["totals_after"]) == ([71, 5, -38, -38], [3, 71, -37, -37])
    assert effect["change"] == [-68, 66, 1, 1]
    deals = [[(hand[side]["dealer"], hand[side]["streak"]) for side in ("before", "after")] for hand in effect["hands"]]
    assert deals == [[(0, 0), (0, 0)], [(0, 1), (1, 0)], [(0, 2), (2, 0)]]


def test_a_proposal_leaves_a_later_hand_that_names_its_dealer_alone(viewer, recorder):
    game = send(recorder, record(won(0), won(0, dealer=0)))
    effect = dispute(viewer, game, correction=won(1))["assessment"]["proposal"]["effect"]
    assert [hand["hand"] for hand in effect["hands"]] == [0]


def test_mending_only_the_claim_moves_no_points(viewer, game):
    effect = dispute(viewer, game, correction=won(0, claim={"points": 17}))["assessment"]["proposal"]["effect"]
    assert effect["change"] == [0, 0, 0, 0]
    assert [(hand["hand"], hand["after"]["status"]) for hand in effect["hands"]] == [(0, "verified")]


def test_a_preview_stores_nothing(viewer, game):
    preview = act(viewer, game, "disputes/preview", {"hand": 0, "correction": won(1)})
    assert not Dispute.objects.exists()
    assert preview == dispute(viewer, game, correction=won(1))["assessment"]


def test_the_assessment_outlives_a_new_verdict_and_a_correction(viewer, referee, game, opened):
    revision = Revision.objects.get()
    verdict = engine.verify(revision.record)
    verdict.hands[0].points = 99
    accept_verdict(revision, replace(verdict, engine="2.0.0"), "audit")
    correct(referee, game, record(EXHAUSTED))
    assert look(viewer, opened)["assessment"] == opened["assessment"]


def test_a_move_can_be_disputed(viewer, recorder):
    game = send(recorder, logged())
    last = len(game["record"]["hands"][0]["moves"]) - 1
    assert dispute(viewer, game, move=last)["move"] == last
    assert fault(dispute(viewer, game, 400, move=last + 1)) == ("no_such_move", "/move")


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ({"hand": 3}, ("no_such_hand", "/hand")),
        ({"hand": -1}, ("unreadable", "/hand")),
        ({"hand": 10**30}, ("unreadable", "/hand")),
        ({"move": 0}, ("no_such_move", "/move")),
        ({"statement": " "}, ("blank", "/statement")),
        ({"statement": "a\0b"}, ("control_character", "/statement")),
        ({"statement": "x" * 2001}, ("too_long", "/statement")),
        ({"corection": {}}, ("unreadable", "/corection")),
        ({"correction": GAME["hands"][0]}, ("nothing_changed", "/correction")),
        ({"correction": {"winner": 7, "claim": {"points": 1}}}, ("unreadable", "/correction/winner")),
        (
            {"correction": {"showdown": won()["showdown"] | {"indicator": "0x"}}},
            ("unreadable", "/correction/showdown/indicator"),
        ),
    ],
)
def test_bad_input_is_refused_by_name(viewer, game, body, expected):
    assert fault(dispute(viewer, game, 400, **body)) == expected
    assert not Dispute.objects.exists()


def test_only_the_current_revision_of_a_finished_game_can_be_disputed(viewer, referee, game):
    assert dispute(viewer, send(referee, {"players": PLAYERS}), 409)["code"] == "game_open"
    correct(referee, game, record(reported()))
    assert dispute(viewer, game, 409, base_revision=1)["code"] == "outdated_revision"
    act(referee, game, "void", {"reason": "Practice."})
    assert dispute(viewer, game, 409)["code"] == "game_void"


def test_lists_are_newest_first_and_filter(viewer, referee, game, opened):
    other = dispute(viewer, send(referee, record(reported())))
    rule(referee, other, "stands")

    def listed(query):
        return [row["id"] for row in answer(viewer.get(f"/api/v1/clubs/riverside/disputes/?{query}"), 200)["results"]]

    assert listed("") == [other["id"], opened["id"]]
    assert listed("state=ruled") == [other["id"]]
    assert listed(f"game={game['id']}") == [opened["id"]]
    assert [row["id"] for row in read(viewer, game, "disputes/")["results"]] == [opened["id"]]
    assert read(viewer, game, "disputes/?state=ruled")["results"] == []


def test_lists_take_as_many_queries_however_long(viewer, referee, game, opened):
    def counts():
        found = []
        for path in ("clubs/riverside/disputes", f"games/{game['id']}/disputes", f"disputes/{opened['id']}/history"):
            with CaptureQueriesContext(connection) as queries:
                answer(viewer.get(f"/api/v1/{path}/"), 200)
            found.append(len(queries))
        return found

    short = counts()
    for points in (1, 2, 3):
        dispute(viewer, game)
        dispute(viewer, send(referee, record(reported(0, points))))
        rule(referee, opened, "adjusted", points=[points, -points, 0, 0])
        step(viewer, opened, "reopen", reason="Again.")
    assert counts() == short


def test_a_public_clubs_visitors_learn_nothing_of_a_dispute(club, anonymous, referee, game, opened):
    club.is_public = True
    club.save(update_fields=["is_public"])
    rule(referee, opened, "adjusted", points=[-5, 0, 0, 0], reason="SECRET")
    for outcome in ("corrected", "voided"):
        step(referee, opened, "reopen", reason="SECRET")
        rule(referee, opened, outcome, reason="SECRET")
    paths = [f"clubs/riverside/{below}" for below in ("changes/", "adjustments/")]
    paths += [f"games/{game['id']}/{below}" for below in ("", "revisions/", "revisions/2/", "history/")]
    for path in paths:
        seen = str(answer(anonymous.get(f"/api/v1/{path}"), 200))
        assert "SECRET" not in seen, path
        assert opened["id"] not in seen, path
