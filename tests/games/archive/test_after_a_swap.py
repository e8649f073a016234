"""The game that a swap opened starts with the deal that is due after the one before, whatever is added to that one."""

import json

import pytest
from django.test import Client

from games.archive.old_revisions import trace
from games.models import Game
from tests.games.disputes.helpers import dispute, rule, step
from tests.live import HAND
from tests.records import PLAYERS, act, answer, read, reported, send
from tests.transfers import download, imported

LATE = {"hands": [reported(seat=1, points=5)]}


@pytest.fixture
def games(recorder):
    """East wins twice and deals again. After a swap, South's substitute wins 5."""
    first = send(recorder, {"players": PLAYERS})
    for points in (4, 5):
        first = act(recorder, first, "hands", reported(seat=0, points=points), 201)
    second = act(recorder, first, "swap", {"players": [PLAYERS[0], "Eve", *PLAYERS[2:]]}, 201)
    return first, act(recorder, second, "hands", reported(seat=1, points=5), 201)


def totals(game):
    return Game.objects.get(public_id=game["id"]).totals


def hand_in(client, game):
    return answer(
        client.post(f"/api/v1/games/{game['id']}/late-hands/", LATE, format="json", HTTP_IDEMPOTENCY_KEY="k"), 201
    )


def test_a_late_hand_moves_the_deal_of_every_later_game_and_undoing_it_moves_them_back(recorder, referee, games):
    first, second = games
    third = act(recorder, second, "swap", {"players": PLAYERS}, 201)
    act(recorder, third, "hands", reported(seat=1, points=5), 201)
    before = [totals(second), totals(third)]
    assert before == [[-8, 18, -5, -5], [-5, 15, -5, -5]]

    hand_in(recorder, first)
    assert [totals(second), totals(third)] == [[-5, 15, -5, -5], [-6, 18, -6, -6]]
    shown = act(referee, first, "undo/preview", {})["effect"]["next_game"]
    act(referee, first, "undo", {"edit": 3, "reason": "It was entered twice."})
    assert [totals(second), totals(third)] == [shown["totals_after"], shown["next_game"]["totals_after"]] == before


def test_the_next_game_follows_while_it_has_a_sealed_hand(recorder, referee, games):
    first, second = games
    dealt = act(recorder, second, "hands", HAND | {"deal": HAND["deal"][-1:] + HAND["deal"][:-1]}, 201)
    hand_in(referee, first)
    whole, seen = (read(client, second)["record"]["hands"][1] for client in (recorder, referee))
    assert totals(second) == [-5, 15, -5, -5]
    assert whole["deal"] == dealt["record"]["hands"][1]["deal"] != seen["deal"]
    assert read(recorder, second)["verdict"]["hands"][1]["status"] == "incomplete"
    assert "1m" not in str(read(referee, second, "edits/"))


def test_a_deal_that_the_table_set_stays(recorder, games):
    first, second = games
    answer(recorder.put(f"/api/v1/games/{second['id']}/players/", {"first_dealer": 2, "first_streak": 1}), 200)
    hand_in(recorder, first)
    assert totals(second) == [-5, 16, -6, -5]


@pytest.mark.parametrize(("keep_deals", "expected"), [(True, [-8, 18, -5, -5]), (False, [-5, 15, -5, -5])])
def test_a_correction_follows_through_unless_it_keeps_the_deals(referee, games, keep_deals, expected):
    first, second = games
    body = {"correction": LATE["hands"][0], "reason": "South won.", "keep_deals": keep_deals}
    act(referee, first, "hands/1/correct", body, 201)
    assert totals(second) == expected


@pytest.mark.parametrize("day", ["2020-01-01", "2020-01-03"])
def test_a_copy_of_the_club_knows_which_game_followed(owner, outsider, other_club, day):
    first = act(owner, send(owner, {"players": PLAYERS, "played_at": "2020-01-02"}), "hands", reported(), 201)
    act(owner, first, "swap", {"players": ["Eve", *PLAYERS[1:]]}, 201)
    act(owner, first, "revisions", {"record": first["record"] | {"played_at": day}, "reason": "A slip."}, 201)
    imported(outsider, download(owner, "clubs/riverside/export/"), club="hilltop")
    assert other_club.games.get(state="open").previous == other_club.games.get(state="finished")


def test_a_game_whose_ruling_moved_the_next_one_can_be_imported(referee, owner, outsider, other_club, games):
    opened = act(referee, games[0], "disputes", {"hand": 1, "statement": "No.", "correction": reported(seat=2)}, 201)
    answer(referee.post(f"/api/v1/disputes/{opened['id']}/ruling/", {"outcome": "corrected", "reason": "So."}), 200)
    imported(outsider, download(owner, "clubs/riverside/export/"), club="hilltop")
    assert totals(games[1]) == [-5, 15, -5, -5]
    assert [game.totals for game in other_club.games.order_by("created_at")] == list(map(totals, games))


def test_the_next_game_follows_whichever_ruling_is_in_force(referee, games):
    first, second = games
    opened = dispute(referee, first, hand=1, correction=reported(seat=1))
    for seat, keep_deals, expected in [
        (1, True, [-8, 18, -5, -5]),
        (2, False, [-5, 15, -5, -5]),
        (1, True, [-8, 18, -5, -5]),
    ]:
        rule(referee, opened, "corrected", correction=reported(seat=seat), keep_deals=keep_deals)
        step(referee, opened, "reopen", reason="On appeal.")
        assert totals(second) == expected


def test_undoing_a_correction_that_kept_the_deals_leaves_the_next_game_alone(referee, games):
    first, second = games
    for hand in (1, 0):
        body = {"correction": reported(seat=1), "reason": "South won.", "keep_deals": True}
        act(referee, first, f"hands/{hand}/correct", body, 201)
    act(referee, first, "undo", {"edit": 4, "reason": "Only the second."})
    assert totals(second) == [-8, 18, -5, -5]


@pytest.mark.parametrize("seat", [1, 2])
def test_undoing_the_release_of_a_kept_deal_keeps_it_again_also_in_a_copy(
    referee, owner, outsider, other_club, games, seat
):
    first, second = games
    for winner, keep_deals in [(1, True), (seat, False)]:
        body = {"correction": reported(seat=winner), "reason": "A slip.", "keep_deals": keep_deals}
        act(referee, first, "hands/1/correct", body, 201)
    assert totals(second) == [-5, 15, -5, -5]
    imported(outsider, download(owner, "clubs/riverside/export/"), club="hilltop")
    copies = [{"id": game.public_id} for game in other_club.games.order_by("created_at")]
    for client, (earlier, later) in [(referee, games), (outsider, copies)]:
        act(client, earlier, "undo", {"edit": 4, "reason": "They were dealt so."})
        assert totals(later) == [-8, 18, -5, -5]


def test_the_deal_follows_a_correction_that_also_changes_the_players(referee, games):
    first, second = games
    record = {"players": ["Fay", *PLAYERS[1:]], "hands": [reported(seat=0), reported(seat=1)]}
    act(referee, first, "revisions", {"record": record, "reason": "A slip."}, 201)
    assert totals(second) == [-5, 15, -5, -5]


def test_a_void_game_follows_too(referee, games):
    first, second = games
    act(referee, second, "void", {"reason": "A slip."})
    hand_in(referee, first)
    assert act(referee, second, "restore", {"reason": "It counts."})["totals"] == [-5, 15, -5, -5]


def test_undoing_leaves_a_deal_that_the_table_set_even_if_it_had_become_due(referee, games):
    first, second = games
    answer(referee.put(f"/api/v1/games/{second['id']}/players/", {"first_dealer": 1, "first_streak": 0}), 200)
    hand_in(referee, first)
    act(referee, first, "undo", {"edit": 3, "reason": "It was entered twice."})
    assert totals(second) == [-5, 15, -5, -5]


def test_undoing_brings_back_the_deals_that_the_next_game_had_kept(referee, games):
    first, second = games
    act(referee, second, "hands", reported(seat=2), 201)
    kept = answer(referee.put(f"/api/v1/games/{second['id']}/hands/0/?keep_deals=true", reported(seat=0)), 200)
    hand_in(referee, first)
    act(referee, first, "undo", {"edit": 3, "reason": "It was entered twice."})
    assert read(referee, second)["record"] == kept["record"]


def test_a_correction_that_was_stored_without_its_edit_had_not_moved_the_next_game(referee, games):
    first, _second = games
    act(referee, first, "hands/1/correct", {"correction": reported(seat=1), "reason": "So.", "keep_deals": True}, 201)
    revisions = list(Game.objects.get(public_id=first["id"]).revisions.order_by("number"))
    stored, revisions[1].tracking = revisions[1].tracking, None
    list(trace(revisions, [[0] * 4] * 2))
    assert revisions[1].tracking["handed_on"] == stored["handed_on"] == [0, 2]


@pytest.mark.parametrize("where", ["ruling", "direct"])
def test_the_pages_show_the_next_games_change_before_it_is_saved(club, member, referee, games, where):
    first, second = games
    browser = Client()
    browser.force_login(member(club, "referee"))
    form = {"correction": "hand", "entry": json.dumps(reported(seat=1)), "reason": "South won.", "reviewed": "nothing"}
    if where == "ruling":
        address = f"/disputes/{dispute(referee, first, hand=1)['id']}/"
        form |= {"step": "rule", "version": 1, "outcome": "corrected"}
    else:
        address, form = f"/games/{first['id']}/hands/2/correct/", form | {"revision": 1}
    # Having seen that keeping the deals changes nothing is not having seen this.
    kept = browser.post(address, form | {"later_deals": "keep", "preview": "1"})
    shown = browser.post(address, form | {"reviewed": kept.context["reviewed"]})
    assert "The game after the swap starts with another deal" in shown.text
    assert 'name="later_deals"' in shown.text
    assert totals(second) == [-8, 18, -5, -5]
    assert browser.post(address, form | {"reviewed": shown.context["reviewed"]}).status_code == 302
    assert totals(second) == [-5, 15, -5, -5]
