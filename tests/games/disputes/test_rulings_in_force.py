"""Rulings that replace earlier ones, and what is in force."""

import pytest

from games import engine
from games.archive.adjustments import adjustment_points, find_adjustments
from tests.games.disputes.helpers import GAME, dispute, history, look, rule, step
from tests.games.disputes.test_rulings import stored
from tests.records import EXHAUSTED, act, answer, correct, logged, read, record, reported, send, won
from tests.transfers import download, imported

FIRST = {"corrected": {}, "voided": {}, "adjusted": {"points": [-10, 0, 0, 0]}}
SECOND = {"stands": {}, "corrected": {"correction": won(2)}, "voided": {}, "adjusted": {"points": [-5, 0, 0, 0]}}


def again(referee, opened, outcome, status=200, **body):
    step(referee, opened, "reopen", reason="On appeal.")
    return rule(referee, opened, outcome, status, **body)


def add(referee, opened, outcome, **body):
    return again(referee, opened, outcome, replaces_earlier=False, **body)


def in_force(ruled):
    return [event["ruling"]["points"] or event["ruling"]["outcome"] for event in ruled["in_force"]]


def penalties(club):
    return sum(adjustment_points(find_adjustments(club, variant="zongyang")).values())


def correct_hand(referee, game, index, hand, **more):
    return act(referee, game, f"hands/{index}/correct", {"correction": hand, "reason": "A slip.", **more}, 201)


@pytest.mark.parametrize("first", FIRST)
@pytest.mark.parametrize("second", SECOND)
def test_a_new_ruling_leaves_only_its_own_effect(club, referee, game, opened, first, second):
    rule(referee, opened, first, **FIRST[first])
    ruled = again(referee, opened, second, **SECOND[second])
    now = read(referee, game)
    assert now["state"] == ("void" if second == "voided" else "finished")
    assert penalties(club) == (-5 if second == "adjusted" else 0)
    assert now["verdict"]["hands"][0]["winner"] == (2 if second == "corrected" else 0)
    assert (now["digest"] == game["digest"]) == (second != "corrected")
    assert ruled["in_force"] == ([] if second == "stands" else [ruled["decision"]])
    assert again(referee, opened, "stands")["in_force"] == []
    now = read(referee, game)
    assert (now["state"], now["digest"], penalties(club)) == ("finished", game["digest"], 0)


def test_rulings_that_add_are_all_listed_and_all_replaced(club, referee, game, opened):
    rule(referee, opened, "corrected")
    add(referee, opened, "adjusted", points=[-10, 0, 0, 0])
    add(referee, opened, "corrected", correction=won(3))
    add(referee, opened, "adjusted", points=[-5, 0, 0, 0])
    assert penalties(club) == -15
    ruled = add(referee, opened, "voided")
    assert in_force(ruled) == ["corrected", [-10, 0, 0, 0], "corrected", [-5, 0, 0, 0], "voided"]
    assert in_force(again(referee, opened, "voided")) == ["voided"]
    assert read(referee, game)["digest"] == game["digest"]
    assert (again(referee, opened, "stands")["in_force"], penalties(club)) == ([], 0)


def test_what_a_referee_undid_directly_is_not_in_force(referee, game, opened):
    [made] = rule(referee, opened, "adjusted", points=[-10, 0, 0, 0])["decision"]["adjustments"]
    add(referee, opened, "corrected")
    add(referee, opened, "voided")
    answer(referee.post(f"/api/v1/clubs/riverside/adjustments/{made['id']}/cancel/", {"reason": "Harsh."}), 200)
    act(referee, game, "restore", {"reason": "Harsh."})
    correct(referee, game, GAME)
    assert look(referee, opened)["in_force"] == []
    assert again(referee, opened, "stands")["decision"]["ruling"]["new_revision"] is None


@pytest.mark.parametrize(
    ("later", "expected"),
    [
        ([won(1), reported(0), reported(2)], [GAME["hands"][0], reported(0), reported(2)]),
        ([won(3), reported(0), reported(1)], [won(3), reported(0), reported(1)]),
        ([reported(3), won(1)], [reported(3), GAME["hands"][0]]),
    ],
)
def test_corrections_made_since_are_kept(referee, game, opened, later, expected):
    rule(referee, opened, "corrected")
    correct(referee, game, record(*later, title="Final"))
    step(referee, opened, "reopen", reason="On appeal.", hand=0)
    rule(referee, opened, "stands")
    now = read(referee, game)["record"]
    assert ([hand.get("showdown", {}).get("seat", hand.get("winner")) for hand in now["hands"]], now["title"]) == (
        [hand.get("showdown", {}).get("seat", hand.get("winner")) for hand in expected],
        "Final",
    )


def test_undoing_keeps_the_deals_that_a_newer_correction_relies_on(referee):
    game = send(referee, logged(hands=4))
    winners = [hand["winner"] for hand in game["verdict"]["hands"]]
    others = [reported(((winner or 0) + 1) % 4) for winner in winners]
    opened = dispute(referee, game, hand=1, correction=others[1])
    rule(referee, opened, "corrected")
    correct_hand(referee, game, 0, others[0])
    again(referee, opened, "stands")
    hands = read(referee, game)["verdict"]["hands"]
    assert [hand["deltas"] for hand in hands[1:]] == [hand["deltas"] for hand in game["verdict"]["hands"][1:]]


def test_undoing_a_whole_record_brings_its_hands_back(referee, game, opened):
    rule(referee, opened, "corrected", record=record(GAME["hands"][0]))
    correct(referee, game, record(GAME["hands"][0], title="Final"))
    again(referee, opened, "stands")
    assert read(referee, game)["totals"] == game["totals"]


@pytest.mark.parametrize("voided_by", ["a referee", "another dispute"])
def test_someone_elses_voiding_is_not_undone_and_nothing_is_half_stored(referee, game, opened, voided_by):
    other = dispute(referee, game, hand=1)
    rule(referee, opened, "adjusted", points=[-10, 0, 0, 0])
    step(referee, opened, "reopen", reason="On appeal.")
    if voided_by == "a referee":
        act(referee, game, "void", {"reason": "I asked all four."})
    rule(referee, opened, "voided")
    if voided_by == "another dispute":
        rule(referee, other, "voided")
    step(referee, opened, "reopen", reason="On appeal.")
    before = stored()
    assert rule(referee, opened, "stands", 409)["code"] == "game_void"
    assert stored() == before


@pytest.mark.parametrize(("replaces", "total"), [(True, -13), (False, -23)])
def test_disputes_on_one_hand_share_its_rulings_wherever_it_moves(club, referee, game, opened, replaces, total):
    rule(referee, dispute(referee, game, hand=1), "adjusted", points=[0, -3, 0, 0])
    rule(referee, opened, "adjusted", points=[-10, 0, 0, 0])
    correct(referee, game, record(EXHAUSTED, *GAME["hands"]))
    second = dispute(referee, game, hand=1)
    assert (in_force(second), second["in_force_from"]) == ([[-10, 0, 0, 0]], [opened["id"]])

    refused = rule(referee, second, "adjusted", 409, points=[-10, 0, 0, 0])
    assert (refused["code"], refused["disputes"]) == ("ruling_in_force", [opened["id"]])
    ruled = rule(referee, second, "adjusted", points=[-10, 0, 0, 0], replaces_earlier=replaces)
    assert (penalties(club), len(ruled["in_force"])) == (total, 1 if replaces else 2)
    assert look(referee, opened)["in_force"] == ruled["in_force"]


def test_a_copy_of_the_club_replaces_rulings_as_the_club_would(club, other_club, client_for, referee, game, opened):
    rule(referee, opened, "corrected", keep_deals=True)
    again(referee, opened, "corrected", record=record(EXHAUSTED, won(2), *GAME["hands"][1:]))
    dispute(referee, game, hand=1, correction=won(0))
    step(referee, opened, "comments", 201, log=logged()["hands"][0])
    add(referee, opened, "adjusted", points=[-10, 0, 0, 0])
    add(referee, opened, "voided")
    owner = client_for(other_club, "owner")
    imported(owner, download(referee, "clubs/riverside/export/"), club=other_club.slug)

    copy = {"id": other_club.disputes.get(state="ruled").public_id}
    assert in_force(look(owner, copy)) == ["corrected", [-10, 0, 0, 0], "voided"]
    [comment] = (event for event in history(owner, copy) if event["kind"] == "commented")
    assert comment["assessment"]["proposal"]["verdict"]["evidence"] == "moves"
    again(owner, copy, "stands")
    now = other_club.games.get()
    assert (now.state, now.totals, penalties(other_club)) == ("finished", game["totals"], 0)


def test_corrected_points_of_a_logged_hand_drop_its_old_payments(referee):
    sent = logged()
    right = engine.to_builtins(engine.verify(engine.read_record(sent)).hands[0])
    sent["hands"][0]["claim"] = {"points": right["points"] + 1, "deltas": [2 * each for each in right["deltas"]]}
    game = send(referee, sent)
    hand = sent["hands"][0] | {"claim": sent["hands"][0]["claim"] | {"points": right["points"]}}
    rule(referee, dispute(referee, game, correction=hand), "corrected")
    assert (game["status"], read(referee, game)["status"]) == ("score_mismatch", "verified")


def test_a_figure_is_corrected_from_the_hand_as_it_was_shown(referee):
    def hand(points, paid):
        return {"winner": 1, "claim": {"points": points, "deltas": [-paid - 2, 3 * paid + 2, -paid, -paid]}}

    game = send(referee, record(hand(10, 10)))
    opened = dispute(referee, game)
    rule(referee, opened, "corrected", correction=hand(12, 12))
    again(referee, opened, "corrected", correction=hand(15, 12))
    now = read(referee, game)["verdict"]["hands"][0]
    assert (now["points"], now["status"]) == (15, "unverified")


def test_a_correction_that_replaced_a_penalty_is_not_undone_alone(referee, game):
    opened = dispute(referee, game, hand=1)
    rule(referee, opened, "adjusted", points=[-10, 0, 0, 0])
    again(referee, opened, "corrected", correction=reported(2))
    refused = referee.post(f"/api/v1/games/{game['id']}/undo/preview/", {}, format="json")
    assert (refused.status_code, refused.json()["code"]) == (409, "cannot_undo")


def test_undoing_a_ruling_brings_back_the_correction_that_it_replaced(referee, game):
    opened = dispute(referee, game, hand=1)
    rule(referee, opened, "corrected", correction=reported(1), keep_deals=True)
    first = read(referee, game)["record"]
    again(referee, opened, "corrected", correction=reported(2))
    shown = act(referee, game, "undo/preview", {})["verdict"]
    undone = act(referee, game, "undo", {"reason": "The first ruling was right."}, **{"Idempotency-Key": "k"})
    assert (undone["record"], undone["verdict"]) == (first, shown)
    assert [each["ruling"]["new_revision"] for each in look(referee, opened)["in_force"]] == [2]
