import pytest

from games.models import DisputeEvent, Role
from tests.games.api.helpers import signed_in
from tests.games.disputes.helpers import GAME, dispute, fault, history, look, rule, step
from tests.records import EXHAUSTED, act, answer, correct, logged, record, reported, send, won

FIRST, *LATER = GAME["hands"]


def test_history_only_grows_and_each_step_is_in_the_change_log(viewer, recorder, referee, opened):
    steps = [
        lambda: step(recorder, opened, "comments", 201, text="I wrote what I heard."),
        lambda: step(viewer, opened, "withdraw", reason="Never mind."),
        lambda: step(viewer, opened, "reopen", reason="I do mind."),
        lambda: rule(referee, opened, "corrected"),
        lambda: step(recorder, opened, "comments", 201, text="Still wrong."),
        lambda: step(referee, opened, "reopen", reason="A photograph."),
    ]
    events = history(viewer, opened)
    for take in steps:
        take()
        before, events = events, history(viewer, opened)
        assert events[:-1] == before
    kinds = ["opened", "commented", "withdrawn", "reopened", "ruled", "commented", "reopened"]
    authors = ["viewer", "recorder", "viewer", "viewer", "referee", "recorder", "referee"]
    assert [(event["kind"], event["author"]) for event in events] == list(zip(kinds, authors, strict=True))
    changes = answer(viewer.get("/api/v1/clubs/riverside/changes/"), 200)["results"]
    assert [change["action"] for change in changes if change["subject"] == opened["id"]] == kinds


def test_an_event_cannot_be_edited_or_erased_but_with_its_club(club, referee, opened):
    rule(referee, opened, "adjusted", points=[1, 0, 0, 0])
    event = DisputeEvent.objects.first()
    for change in (event.save, event.delete):
        with pytest.raises(TypeError):
            change()
    club.delete()
    assert not DisputeEvent.objects.exists()


def test_a_log_is_stored_with_its_verdict(viewer, opened):
    log = logged()["hands"][0]
    stored = step(viewer, opened, "comments", 201, log=log)["assessment"]["proposal"]
    assert (stored["hand"], stored["verdict"]["status"]) == (log, "verified")
    assert look(viewer, opened)["assessment"] == opened["assessment"]
    assert fault(step(viewer, opened, "comments", 400, log=won(2))) == ("not_a_log", "/log")


def test_a_step_out_of_turn_is_refused(viewer, referee, opened):
    assert step(viewer, opened, "reopen", 409, reason="Again.")["code"] == "dispute_open"
    assert step(viewer, opened, "refresh", 409)["code"] == "not_outdated"
    assert answer(viewer.post(f"/api/v1/disputes/{opened['id']}/withdraw/"), 200)["state"] == "withdrawn"
    assert step(viewer, opened, "withdraw", 409)["code"] == "dispute_withdrawn"
    assert rule(referee, opened, "stands", 409)["code"] == "dispute_withdrawn"
    assert fault(step(viewer, opened, "reopen", 400, reason="")) == ("blank", "/reason")
    step(viewer, opened, "reopen", reason="Again.")
    rule(referee, opened, "stands")
    assert step(viewer, opened, "withdraw", 409)["code"] == "dispute_ruled"


def test_a_dispute_is_its_openers_not_their_namesakes(club, member, game):
    opener, namesake = member(club, Role.VIEWER), member(club, Role.RECORDER)
    namesake.display_name = opener.name
    namesake.save()
    opened = dispute(signed_in(opener), game)
    assert step(signed_in(namesake), opened, "withdraw", 403)["code"] == "not_your_dispute"
    step(signed_in(opener), opened, "withdraw")


def test_reopening_after_a_correction_looks_at_the_new_revision(viewer, referee, opened):
    rule(referee, opened, "corrected")
    again = step(viewer, opened, "reopen", reason="It was West after all.")
    assert (again["state"], again["outcome"], again["decision"], again["revision"]) == ("open", None, None, 2)
    assert (again["assessment"]["verdict"]["winner"], again["assessment"]["proposal"]) == (1, None)
    assert history(viewer, opened)[0]["assessment"] == opened["assessment"]


def test_refreshing_scores_the_proposal_again(viewer, referee, game, opened):
    correct(referee, game, record(FIRST))
    assert look(viewer, opened)["outdated"]
    fresh = step(viewer, opened, "refresh")
    assert (fresh["outdated"], fresh["revision"]) == (False, 2)
    assert fresh["assessment"]["proposal"]["effect"]["change"] == [-68, 68, 0, 0]


def test_a_proposal_outlives_a_change_to_its_hands_deal(viewer, referee, game):
    opened = dispute(viewer, game, hand=1, correction=reported(2, 10))
    for winner, keep_deals, dealer in ((1, True, 0), (2, False, 1)):
        body = {"correction": won(winner), "keep_deals": keep_deals, "reason": "A slip."}
        act(referee, game, "hands/0/correct", body, 201)
        verdict = step(viewer, opened, "refresh")["assessment"]["proposal"]["verdict"]
        assert (verdict["winner"], verdict["dealer"]) == (2, dealer)


@pytest.mark.parametrize("more", [{"metadata": {"table": 2}}, {"claim": {"points": 10, "deltas": [33, -11, -11, -11]}}])
def test_a_proposal_outlives_a_change_that_leaves_its_hands_result(viewer, referee, game, more):
    opened = dispute(viewer, game, hand=1, correction=reported(0, 12))
    act(referee, game, "hands/1/correct", {"correction": reported(0, 10) | more, "reason": "A slip."}, 201)
    assert step(viewer, opened, "refresh")["assessment"]["proposal"]["hand"] == more | reported(0, 12)


def test_a_proposal_is_dropped_once_its_hand_has_changed(viewer, referee, game, opened):
    correct(referee, game, record(won(2), *LATER))
    assert step(viewer, opened, "refresh")["assessment"]["proposal"] is None


@pytest.mark.parametrize(("hands", "place"), [([EXHAUSTED, FIRST, *LATER], 1), ([*LATER, FIRST], 2)])
def test_refreshing_follows_a_hand_that_moved(viewer, referee, game, opened, hands, place):
    correct(referee, game, record(*hands))
    fresh = step(viewer, opened, "refresh")
    assert (fresh["hand"], fresh["assessment"]["proposal"]["verdict"]["winner"]) == (place, 1)


def test_a_removed_hand_must_be_replaced_by_name(viewer, referee, game, opened):
    correct(referee, game, record(*LATER))
    assert fault(step(viewer, opened, "refresh", 409)) == ("hand_required", "/hand")
    assert fault(step(viewer, opened, "refresh", 400, hand=2)) == ("no_such_hand", "/hand")
    fresh = step(viewer, opened, "refresh", hand=1, correction=EXHAUSTED)
    assert (fresh["hand"], fresh["assessment"]["proposal"]["hand"]) == (1, EXHAUSTED)


def test_a_move_is_kept_only_while_the_log_up_to_it_is(viewer, referee):
    sent = logged()
    game = send(referee, sent)
    early, late = dispute(viewer, game, move=1), dispute(viewer, game, move=5)
    del sent["hands"][0]["moves"][4]
    correct(referee, game, sent)
    assert [step(viewer, each, "refresh")["move"] for each in (early, late)] == [1, None]
