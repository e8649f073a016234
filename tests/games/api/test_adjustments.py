from datetime import date

import pytest
from django.utils import timezone

from games.archive.adjustments import adjustment_points, make_adjustment, restore_adjustments
from games.archive.players import create_player, merge_players, undo_merge
from games.common.problems import BadRequest
from games.models import Adjustment, Player
from tests.records import EXHAUSTED, answer, record, send

URL = "/api/v1/clubs/riverside/adjustments/"


@pytest.fixture
def ann(club):
    return create_player(club, "Ann", "test")


def penalty(player, **more):
    return {"player": player.public_id, "points": -10, "reason": "Came late.", **more}


def test_a_penalty_is_cancelled_once_and_never_erased(club, referee, ann):
    made = answer(referee.post(URL, penalty(ann)), 201)
    today = str(timezone.localdate(timezone=club.zone))
    assert (made["variant"], made["day"], made["author"], made["cancellation"]) == ("zongyang", today, "referee", None)
    assert adjustment_points(club, "zongyang") == {ann.pk: -10}

    cancel = f"{URL}{made['id']}/cancel/"
    assert answer(referee.post(cancel, {"reason": " "}), 400)["code"] == "blank"
    assert answer(referee.post(cancel, {"reason": "A mistake."}), 200)["cancellation"]["reason"] == "A mistake."
    assert answer(referee.post(cancel, {"reason": "Again."}), 409)["code"] == "already_cancelled"
    assert referee.delete(f"{URL}{made['id']}/").status_code == 405

    assert adjustment_points(club, "zongyang") == {}
    assert [row["reason"] for row in referee.get(URL).json()["results"]] == ["Came late."]
    assert referee.get(URL, {"cancelled": "false"}).json()["results"] == []
    logged = club.changes.filter(kind="adjustment", subject=made["id"]).order_by("number")
    assert [change.action for change in logged] == ["created", "cancelled"]


def test_one_about_a_game_takes_its_day_and_variant(referee, ann):
    game = send(referee, record(EXHAUSTED, rules={"variant": "hongzhong"}))
    made = answer(referee.post(URL, penalty(ann, game=game["id"])), 201)
    assert (made["game"], made["day"], made["variant"]) == (game["id"], "2026-03-14", "hongzhong")


@pytest.mark.parametrize(
    "fault",
    [{"points": 0}, {"points": 2**70}, {"reason": ""}, {"reason": "a\0"}, {"game": "nosuch"}, {"day": "soon"}],
)
def test_a_refusal_points_at_its_cause(referee, ann, fault):
    errors = answer(referee.post(URL, penalty(ann, **fault)), 400)["errors"]
    assert [error["pointer"] for error in errors] == [f"/{name}" for name in fault]
    assert not Adjustment.objects.exists()


def test_another_clubs_player_is_refused(club, other_club, referee, actor):
    stranger = create_player(other_club, "Stranger", "test")
    assert answer(referee.post(URL, penalty(stranger)), 400)["code"] == "unknown_player"
    with pytest.raises(BadRequest):
        make_adjustment(club, actor, player=stranger, points=1, reason="No.")


def test_it_follows_a_merge_and_comes_back(club, referee, ann):
    annie = create_player(club, "Annie", "test")
    answer(referee.post(URL, penalty(annie)), 201)
    merge_players(annie, ann, "test")
    assert adjustment_points(club, "zongyang") == {ann.pk: -10}
    assert [row["player"]["name"] for row in referee.get(URL, {"player": ann.public_id}).json()["results"]] == ["Ann"]
    undo_merge(annie, "test")
    assert adjustment_points(club, "zongyang") == {annie.pk: -10}
    assert referee.get(URL, {"player": ann.public_id}).json()["results"] == []


def test_the_public_sees_the_points_but_not_who_or_why(club, referee, anonymous, ann):
    club.is_public = True
    club.save(update_fields=["is_public"])
    made = answer(referee.post(URL, penalty(ann)), 201)
    answer(referee.post(f"{URL}{made['id']}/cancel/", {"reason": "A mistake."}), 200)
    (row,) = anonymous.get(URL).json()["results"]
    assert row["points"] == -10
    assert {part[key] for part in (row, row["cancellation"]) for key in ("reason", "author")} == {None}


def test_restoring_stores_all_or_nothing(club, ann):
    def exported(**more):
        return Adjustment(player=ann, variant="zongyang", day=date(2020, 1, 1), points=5, reason="Host.", **more)

    with pytest.raises(BadRequest):
        restore_adjustments(club, [exported(), exported(cancelled_at=timezone.now())], "importer")
    restore_adjustments(club, [exported(author="Referee Wu")], "importer")
    assert [adjustment.author for adjustment in club.adjustments.all()] == ["Referee Wu"]


def test_a_club_with_adjustments_can_be_removed(club, referee, ann):
    answer(referee.post(URL, penalty(ann, game=send(referee, record())["id"])), 201)
    club.delete()
    assert not Player.objects.exists()
