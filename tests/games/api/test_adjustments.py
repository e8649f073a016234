from datetime import date

import pytest
from django.utils import timezone

from games.archive.adjustments import adjustment_points, find_adjustments, make_adjustment, restore_adjustments
from games.archive.meets import create_meet
from games.archive.players import create_player, merge_players, undo_merge
from games.archive.results import result_of
from games.common.problems import BadRequest
from games.models import Adjustment, Player
from tests.records import EXHAUSTED, act, answer, correct, record, send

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
    assert adjustment_points(find_adjustments(club, variant="zongyang")) == {ann.pk: -10}

    cancel = f"{URL}{made['id']}/cancel/"
    assert answer(referee.post(cancel, {"reason": " "}), 400)["code"] == "blank"
    assert answer(referee.post(cancel, {"reason": "A mistake."}), 200)["cancellation"]["reason"] == "A mistake."
    assert answer(referee.post(cancel, {"reason": "Again."}), 409)["code"] == "already_cancelled"
    assert referee.delete(f"{URL}{made['id']}/").status_code == 405

    assert adjustment_points(find_adjustments(club, variant="zongyang")) == {}
    assert [row["reason"] for row in referee.get(URL).json()["results"]] == ["Came late."]
    assert referee.get(URL, {"cancelled": "false"}).json()["results"] == []
    logged = club.changes.filter(kind="adjustment", subject=made["id"]).order_by("number")
    assert [change.action for change in logged] == ["created", "cancelled"]


def test_one_about_a_game_takes_its_day_and_variant(referee, ann):
    game = send(referee, record(EXHAUSTED, rules={"variant": "hongzhong"}))
    made = answer(referee.post(URL, penalty(ann, game=game["id"])), 201)
    assert (made["game"], made["day"], made["variant"]) == (game["id"], "2026-03-14", "hongzhong")


@pytest.fixture
def penalised(club, referee):
    """A game, and a penalty for its second seat."""
    game = send(referee, record())
    return game, answer(referee.post(URL, penalty(club.players.get(name="Bo"), game=game["id"])), 201)


def now(client, adjustment, *fields):
    found = answer(client.get(f"{URL}{adjustment['id']}/"), 200)
    return [found["player"]["name"], *(found[field] for field in fields)]


def test_it_counts_while_its_game_is_not_void_unless_it_is_kept(club, referee, penalised):
    game, made = penalised
    for step, counts in (("void", False), ("restore", True)):
        act(referee, game, step, {"reason": "Because."})
        assert (bool(adjustment_points(find_adjustments(club, variant="zongyang"))), now(referee, made, "counts")) == (
            counts,
            ["Bo", counts],
        )

    refusal = act(referee, game, "void", {"reason": "Because.", "keep_adjustments": ["nosuch"]}, 400)
    assert refusal["code"] == "unknown_adjustment"
    act(referee, game, "void", {"reason": "Because.", "keep_adjustments": [made["id"]]})
    assert now(referee, made, "counts", "game") == ["Bo", True, None]
    assert list(adjustment_points(find_adjustments(club, variant="zongyang")).values()) == [-10]


def test_the_void_form_keeps_the_penalties_that_are_ticked(club, client, django_user_model, penalised):
    game, made = penalised
    user = django_user_model.objects.create(username="wu")
    club.memberships.create(user=user, role="referee")
    client.force_login(user)
    page = f"/games/{game['id']}/manage/"
    assert "Bo -10 · Came late." in client.get(page).text
    client.post(page, {"decision": "void", "reason": "Practice.", "keep_adjustments": made["id"]})
    assert (club.games.get().state, club.adjustments.get().counts) == ("void", True)


def test_it_follows_its_seat_day_and_variant_through_corrections_and_back(club, referee, penalised, ann):
    game, made = penalised
    own = answer(referee.post(URL, penalty(ann, game=game["id"], day="2026-04-01")), 201)
    other = {"players": ["Eve", "Fay", "Cai", "Dan"], "played_at": "2026-04-01", "rules": {"variant": "hongzhong"}}
    correct(referee, game, record(EXHAUSTED, **other))
    assert now(referee, made, "day", "variant") == ["Fay", "2026-04-01", "hongzhong"]
    seats = [player["id"] for player in game["players"]]
    correct(referee, game, record(rules={"variant": "zongyang"}), player_ids=seats)
    assert now(referee, made, "day", "variant") == ["Bo", "2026-03-14", "zongyang"]
    assert now(referee, own, "day") == ["Ann", "2026-04-01"]


def test_it_can_name_a_meet(club, referee, actor, penalised, ann):
    game, _made = penalised
    meet = create_meet(club, actor, "Friday")
    assert answer(referee.post(URL, penalty(ann, meet="Friday", game=game["id"])), 400)["code"] == "other_meet"
    club.games.update(meet=meet)
    made = answer(referee.post(URL, penalty(ann, meet="Friday", points=3)), 201)
    assert (made["meet"], made["day"]) == (meet.public_id, "2026-03-14")
    answer(referee.post(URL, penalty(ann)), 201)
    assert sorted(adjustment_points(find_adjustments(club, meet=meet)).values()) == [-10, 3]
    assert sorted(total.adjustment_points for total in result_of(meet).totals) == [-10, 0, 0, 0, 3]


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
    assert adjustment_points(find_adjustments(club, variant="zongyang")) == {ann.pk: -10}
    assert [row["player"]["name"] for row in referee.get(URL, {"player": ann.public_id}).json()["results"]] == ["Ann"]
    undo_merge(annie, "test")
    assert adjustment_points(find_adjustments(club, variant="zongyang")) == {annie.pk: -10}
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
