"""Rulings that replace earlier ones, and what is in force."""

from importlib import import_module

import pytest
from django.apps import apps
from django.urls import reverse

from games import engine
from games.archive.adjustments import adjustment_points, find_adjustments
from games.archive.old_revisions import trace_side_effects
from games.models import Club
from tests.games.disputes.helpers import GAME, dispute, history, look, rule, step
from tests.games.disputes.test_rulings import stored
from tests.records import EXHAUSTED, act, answer, correct, logged, read, record, reported, send, won
from tests.transfers import download, imported, json_lines, parsed, with_new_checksums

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


def last_edit(referee, game):
    return answer(referee.get(f"/api/v1/games/{game['id']}/edits/"), 200)["results"][-1]


def undo_last(referee, game, status=200):
    return act(referee, game, "undo", {"edit": last_edit(referee, game)["number"], "reason": "It was right."}, status)


def standing(club, client):
    game, ruled = club.games.get(), look(client, {"id": club.disputes.get().public_id})
    return game.state, game.totals, penalties(club), in_force(ruled)


def copy_of(client, slug, club, owner):
    job = imported(owner, download(client, f"clubs/{slug}/export/"), club=club.slug)
    assert [result["code"] for result in job["results"] if result["code"]] == []
    return {"id": club.games.get().public_id}


@pytest.mark.parametrize(
    ("firsts", "second"),
    [(["adjusted"], "corrected"), (["adjusted", "voided"], "corrected"), (["corrected", "adjusted"], "adjusted")],
)
def test_undoing_a_ruling_brings_back_all_that_it_lifted(club, other_club, client_for, referee, game, firsts, second):
    opened = dispute(referee, game, correction=won(1))
    for outcome in firsts:
        rule(referee, opened, outcome, replaces_earlier=False, **FIRST[outcome])
        step(referee, opened, "reopen", reason="On appeal.")
    before = standing(club, referee)
    rule(referee, opened, second, **SECOND[second])
    after = standing(club, referee)
    owner = client_for(other_club, "owner")
    undo_last(owner, copy_of(referee, club.slug, other_club, owner))

    shown = act(referee, game, "undo/preview", {"edit": last_edit(referee, game)["number"]})
    assert standing(club, referee) == after != before
    assert undo_last(referee, game)["state"] == before[0]
    assert last_edit(referee, game)["side_effects"] == shown["side_effects"]
    assert standing(club, referee) == standing(other_club, owner) == before

    third = Club.objects.create(slug="third", name="Third")
    keeper = client_for(third, "owner")
    copy_of(referee, club.slug, third, keeper)
    assert standing(third, keeper) == before
    again(keeper, {"id": third.disputes.get().public_id}, "stands")
    assert standing(third, keeper) == ("finished", game["totals"], 0, [])

    if before[0] == "void":
        act(referee, game, "restore", {"reason": "The appeal was right."})
    undo_last(referee, game)
    assert standing(club, referee) == after


def test_an_undoing_is_refused_whole_once_its_penalty_was_cancelled(club, referee, game, opened):
    [made] = rule(referee, opened, "adjusted", points=[-10, 0, 0, 0])["decision"]["adjustments"]
    again(referee, opened, "corrected")
    undo_last(referee, game)
    answer(referee.post(f"/api/v1/clubs/riverside/adjustments/{made['id']}/cancel/", {"reason": "Harsh."}), 200)
    before = stored()
    assert undo_last(referee, game, 409)["code"] == "cannot_undo"
    assert stored() == before


def test_a_penalty_that_comes_back_has_followed_its_game(club, referee, game, opened):
    rule(referee, opened, "adjusted", points=[-10, 0, 0, 0])
    again(referee, opened, "corrected")
    correct(referee, game, read(referee, game)["record"] | {"played_at": "2025-02-03", "players": list("戊己庚辛")})
    act(referee, game, "undo", {"edit": 1, "reason": "It was right."})
    penalty = club.adjustments.get()
    assert (penalty.counts, penalty.player.name, str(penalty.day)) == (True, "戊", "2025-02-03")


def test_the_migration_finds_what_a_stored_ruling_lifted(club, referee, game, opened):
    rule(referee, opened, "adjusted", points=[-3, 0, 0, 0])
    again(referee, opened, "adjusted", points=[-10, 0, 0, 0])
    add(referee, opened, "voided")
    again(referee, opened, "corrected")
    again(referee, opened, "adjusted", points=[-5, 0, 0, 0])
    edits = club.games.get().edits.order_by("number")
    noted = list(edits.values_list("source", "side_data"))
    edits.update(source=f"overruling:{opened['id']}", side_data=None)
    import_module("games.migrations.0026_side_effects_of_edits").note_side_effects(apps, None)
    assert list(edits.values_list("source", "side_data")) == noted


@pytest.mark.parametrize("has_edits", [True, False])
@pytest.mark.parametrize(
    ("first", "second"), [("adjusted", "corrected"), ("voided", "corrected"), ("corrected", "adjusted")]
)
def test_an_older_export_gets_its_side_effects(club, other_club, client_for, referee, opened, first, second, has_edits):
    rule(referee, opened, first, **FIRST[first])
    before = standing(club, referee)
    again(referee, opened, second, **SECOND[second])
    lines = parsed(download(referee, "clubs/riverside/export/"))
    [saved] = (line["game"] for line in lines if line["type"] == "game")
    del saved["edits"][-1]["side_effects"]
    if second == "corrected":
        saved["edits"][-1]["source"] = f"overruling:{opened['id']}"
    if not has_edits:
        del saved["edits"]
    owner = client_for(other_club, "owner")
    imported(owner, json_lines(with_new_checksums(lines, and_digest=True)), club=other_club.slug)
    undo_last(owner, {"id": other_club.games.get().public_id})
    assert standing(other_club, owner)[:3] == before[:3]


def test_a_referees_own_restoring_is_not_taken_for_the_rulings(club, referee, game, opened):
    rule(referee, opened, "adjusted", points=[-10, 0, 0, 0])
    add(referee, opened, "voided")
    step(referee, opened, "reopen", reason="On appeal.")
    act(referee, game, "restore", {"reason": "The same words."})
    rule(referee, opened, "corrected", reason="The same words.")
    club.games.get().edits.update(source=f"overruling:{opened['id']}", side_data=None)
    trace_side_effects(club.disputes.get().events.latest("pk"))
    assert (undo_last(referee, game)["state"], penalties(club)) == ("finished", -10)


def test_the_history_offers_the_last_edit_even_if_it_takes_back(club, client, member, referee, game, opened):
    rule(referee, opened, "corrected")
    again(referee, opened, "adjusted", points=[-10, 0, 0, 0])
    client.force_login(member(club, "referee"))
    for number, total in ((2, 0), (3, -10)):
        path = reverse("undo-edit", args=[game["id"], number])
        assert path in client.get(reverse("game-history", args=[game["id"]])).text
        client.post(path, {"reason": "On reflection.", "version": club.games.get().version})
        assert penalties(club) == total


def test_the_page_shows_what_an_undoing_brings_back(club, client, member, referee, game, opened):
    rule(referee, opened, "adjusted", points=[-10, 0, 0, 0])
    add(referee, opened, "voided")
    again(referee, opened, "corrected")
    client.force_login(member(club, "referee"))
    page = client.get(reverse("undo-edit", args=[game["id"], 1]), headers={"Accept-Language": "zh"}).text
    assert "−10</span>）将重新生效" in page
    assert "对局将再次作废" in page


def test_undoing_a_ruling_brings_back_the_correction_that_it_replaced(referee, game):
    opened = dispute(referee, game, hand=1)
    rule(referee, opened, "corrected", correction=reported(1), keep_deals=True)
    first = read(referee, game)["record"]
    again(referee, opened, "corrected", correction=reported(2))
    shown = act(referee, game, "undo/preview", {})["verdict"]
    undone = act(referee, game, "undo", {"reason": "The first ruling was right."}, **{"Idempotency-Key": "k"})
    assert (undone["record"], undone["verdict"]) == (first, shown)
    assert [each["ruling"]["new_revision"] for each in look(referee, opened)["in_force"]] == [2]
