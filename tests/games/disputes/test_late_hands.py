from datetime import timedelta

import pytest
from django.utils import timezone

from games.transfer.checks import check_disputes, check_snapshot
from games.transfer.snapshots import take_dispute_snapshots, take_snapshots
from tests.records import PLAYERS, act, answer, correct, read, record, reported, send, won

LATE = [reported(1, 5), reported(2, 6)]


def hand_in(client, game, status, key="late"):
    return act(client, game, "late-hands", {"hands": LATE}, status, **{"Idempotency-Key": key})


def step(client, dispute, name, body):
    return answer(client.post(f"/api/v1/disputes/{dispute}/{name}/", body), 200)


@pytest.fixture
def finished(recorder):
    game = send(recorder, {"players": PLAYERS})
    act(recorder, game, "hands", won(), 201)
    return act(recorder, game, "finish")


@pytest.fixture
def referred(club, recorder, finished):
    club.changes.update(created_at=timezone.now() - timedelta(hours=25))
    return hand_in(recorder, finished, 202)


def test_within_a_day_they_are_a_new_revision_and_a_retry_adds_nothing(recorder, finished):
    act(recorder, finished, "late-hands", {"hands": LATE}, 428)
    for _ in range(2):
        game = hand_in(recorder, finished, 201)["game"]
        assert (game["revision"], game["record"]["hands"][1:]) == (2, LATE)
    assert read(recorder, finished)["hand_count"] == 3


def test_after_a_day_a_referee_accepts_them(club, referee, finished, referred):
    assert (referred["outcome"], referred["game"]["revision"]) == ("referred", 1)
    ruled = step(referee, referred["dispute"], "ruling", {"outcome": "corrected", "reason": "Agreed."})
    game = read(referee, finished)
    assert game["record"]["hands"][1:] == LATE
    assert game["totals"] == ruled["assessment"]["proposal"]["effect"]["totals_after"]
    assert step(referee, referred["dispute"], "reopen", {"reason": "Again."})["assessment"]["proposal"] is None

    stored = club.games.get()
    [restorable] = check_disputes(
        take_dispute_snapshots([stored])[stored.pk], check_snapshot(*take_snapshots([stored]))
    )
    assert len(restorable.events[0].assessment.proposal.added) == 2


def test_they_outlive_a_correction_made_meanwhile(referee, finished, referred):
    correct(referee, finished, record(won(3)))
    step(referee, referred["dispute"], "refresh", {})
    step(referee, referred["dispute"], "ruling", {"outcome": "corrected", "reason": "Agreed."})
    assert [hand["winner"] for hand in read(referee, finished)["verdict"]["hands"]] == [3, 1, 2]


def test_a_game_that_arrived_whole_needs_a_referee(recorder):
    assert hand_in(recorder, send(recorder, record()), 202)["game"]["hand_count"] == 1


def test_a_discarded_game_reopens_but_a_voided_one_does_not(recorder, referee):
    game = act(recorder, send(recorder, {"players": PLAYERS}), "discard")
    reopened = hand_in(recorder, game, 201)["game"]
    assert (reopened["state"], reopened["record"]["hands"]) == ("open", LATE)
    act(referee, game, "void", {"reason": "Practice."})
    assert hand_in(recorder, game, 409, key="again")["code"] == "game_void"
