"""Totals from paper, adding and removing hands, and what the pages say of figures that nobody could check."""

import json
from datetime import date

import pytest

from games import engine
from games.archive.contents import content_of
from games.archive.live import add_hand, discard_game
from games.archive.seasons import create_season
from games.archive.settings import update_club
from games.disputes.discussion import hand_in, open_dispute
from games.disputes.rulings import rule
from games.models import Role
from replays.standings.leaderboard import read_leaderboard
from replays.standings.scope import Scope
from replays.standings.upkeep import bring_up_to_date
from tests.records import reported, won
from tests.replays.web.records import store

CLUB = "/clubs/riverside/"
SPRING = {"name": "Spring", "starts_on": date(2026, 3, 1), "ends_on": date(2026, 5, 31)}


@pytest.fixture(autouse=True)
def _owner(client, club, member):
    client.force_login(member(club, Role.OWNER))


def enter(client, *totals, **more):
    rows = {f"name{row}": f"Player {row}" for row in range(len(totals))}
    rows |= {f"total{row}": total for row, total in enumerate(totals)}
    return client.post(CLUB + "totals/", {"day": "2026-03-05", "variant": "zongyang", **rows, **more}, follow=True)


def current(game):
    game.refresh_from_db()
    return content_of(game)


def test_totals_are_entered_as_people_type_them(client, club):
    page = enter(client, "+9", "－4", "−5", " 0 ", "0")
    game = club.games.get()
    assert (game.totals, game.day) == ([9, -4, -5, 0, 0], date(2026, 3, 5))
    assert "only the arithmetic was checked" in page.text
    for path in (CLUB, f"/games/{game.public_id}/history/", f"/games/{game.public_id}/disputes/new/"):
        assert client.get(path).status_code == 200


def test_totals_that_the_day_already_has_are_asked_about_in_any_order(client, club):
    enter(client, 9, -4, -5)
    first = club.games.get().public_id
    reordered = {"name0": "player 2", "total0": -5, "name2": "Player 0", "total2": 9, "title": "Late"}
    for more in ({}, reordered):
        assert "Is this another game?" in enter(client, 9, -4, -5, **more).text
    assert "The game is saved" in enter(client, 9, -4, -5, other_than=first).text
    assert "Is this another game?" in enter(client, 9, -4, -5, other_than=first).text
    for totals, day in (((-4, 9, -5), "2026-03-05"), ((9, -4, -5, 0), "2026-03-05"), ((9, -4, -5), "2026-03-06")):
        assert "The game is saved" in enter(client, *totals, day=day).text
    assert "Check the date" in enter(client, 9, -4, -5, day="2999-03-05").text
    assert club.games.count() == 5


@pytest.mark.parametrize("count", [2, 8])
def test_no_page_of_a_game_of_totals_fails(client, club, count):
    enter(client, *[0] * count)
    game = club.games.get().public_id
    pages = ["correct/", "manage/", "hands/new/"]
    for page in pages + [f"hands/1/{below}" for below in ("", "hints/", "correct/", "remove/")]:
        assert client.get(f"/games/{game}/{page}").status_code < 500, page


def test_totals_that_are_incomplete_or_do_not_balance_are_questioned_first(client, club):
    assert "Give this player" in enter(client, 9, "").text
    assert "at least two players" in enter(client, 0).text
    assert "sum to 2, not to zero" in enter(client, 9, -7).text
    assert "sum to 3, not to zero" in enter(client, 9, -6, accepted_sum=2).text
    assert not club.games.exists()
    assert "They stand as written" in enter(client, 9, -7, accepted_sum=2).text


def test_totals_are_corrected_and_disputed(client, club):
    enter(client, 9, -7, 0, 0, 0, accepted_sum=2)
    game = club.games.get()
    path = f"/games/{game.public_id}/"
    form = client.get(path + "correct/").context["form"]
    sent = {name: form[name].value() or 0 for name in form.fields} | {"title": "", "played_at": "2026-03-05T00:00"}
    ahead = client.post(path + "correct/", sent | {"played_at": "2999-03-05T00:00", "reason": "Misread."})
    assert "2 days from now" in ahead.text
    assert "2 days from now" in enter(client, 1, -1, day="2999-03-05").text
    client.post(path + "correct/", sent | {"total1": -8, "reason": "Misread."})
    assert current(game).record.totals == [9, -8, 0, 0, 0]
    assert "-8" in client.get(path + "history/").text

    claim = {"revision": 2, "statement": "Nine.", "correction": "figures", "deltas_0": 9, "deltas_4": -9}
    page = client.post(path + "disputes/new/", claim, follow=True)
    address = page.redirect_chain[0][0]
    client.post(address, {"step": "rule", "version": 1, "outcome": "corrected", "correction": "none", "reason": "Yes."})
    assert current(game).record.totals == [9, 0, 0, 0, -9]
    assert "Player 4" in client.get(address + "verdict/").text


def test_a_referee_adds_and_removes_hands(client, club):
    game = store(club, hands=[won(0), won(1)])
    path, edit = f"/games/{game.public_id}/hands/", {"reason": "Forgotten.", "revision": 1, "place": 1}
    hand = edit | {"correction": "hand", "entry": json.dumps(reported(2))}
    assert "This hand is added" in client.post(path + "new/", hand | {"preview": ""}).text
    assert current(game).revision.number == 1
    # The hand after it gets another dealer, so saving shows that first.
    shown = client.post(path + "new/", hand)
    assert ("changes what other hands pay" in shown.text, current(game).revision.number) == (True, 1)
    client.post(path + "new/", hand | {"reviewed": shown.context["reviewed"]})
    assert client.post(path + "new/", hand).status_code == 409
    client.post(path + "new/", edit | {"revision": 2, "correction": "figures", "deltas_0": -3, "deltas_1": 3})
    assert [each.winner for each in current(game).verdict.hands] == [0, None, 2, 1]
    for page in (f"/games/{game.public_id}/", path + "2/"):
        assert "A payment between players" in client.get(page).text

    shown = client.get(path + "1/remove/")
    assert "This hand is removed" in shown.text
    client.post(path + "1/remove/", {"reason": "Twice.", "revision": 3, "reviewed": shown.context["reviewed"]})
    assert [each.winner for each in current(game).verdict.hands] == [None, 2, 1]

    undo = f"/games/{game.public_id}/history/3/undo/"
    assert undo in client.get(f"/games/{game.public_id}/history/").text
    assert "This hand is added" in client.get(undo).text
    client.post(undo, {"reason": "It was not.", "version": 4})
    assert [each.winner for each in current(game).verdict.hands] == [0, None, 2, 1]
    assert "already been undone" in client.get(undo).text


def test_a_recorder_undoes_the_last_change_of_an_open_game(client, club, member, actor):
    client.force_login(member(club, Role.RECORDER))
    game = store(club)
    for seat in (0, 1):
        add_hand(game, engine.read_hand(reported(seat)), actor)
    history = f"/games/{game.public_id}/history/"
    page = client.get(history).text
    assert (page.count("A hand was added"), f"{history}1/undo/" in page, f"{history}2/undo/" in page) == (
        2,
        False,
        True,
    )
    assert client.post(f"{history}2/undo/", {"version": 2}).status_code == 412
    assert client.post(f"{history}2/undo/", {"version": 3}).status_code == 302
    assert current(game).verdict.totals == [30, -10, -10, -10]
    assert f"{history}1/undo/" in client.get(history).text


def test_the_only_hand_cannot_be_removed(client, club):
    game = store(club, hands=[won()])
    answer = client.post(f"/games/{game.public_id}/hands/1/remove/", {"reason": "Wrong.", "revision": 1})
    assert (answer.status_code, current(game).revision.number) == (409, 1)


def test_a_referee_sees_late_hands_and_whether_they_will_count(client, club, actor):
    update_club(club, actor, min_evidence="showdown")
    game = store(club, hands=[won()])
    dispute = hand_in(game, [engine.read_hand(reported(2, 7))], actor)
    page = client.get(f"/disputes/{dispute.public_id}/").text
    assert ("Add as hand 2" in page, "but not on the leaderboard" in page) == (True, True)
    assert "will not count on the leaderboard" in client.get(f"/games/{game.public_id}/hands/1/correct/").text


@pytest.mark.parametrize("hand", [reported(0, 9999), won(claim={"points": 17})])
def test_a_printed_ruling_never_calls_overturned_figures_right(client, club, actor, hand):
    dispute = open_dispute(store(club, hands=[hand]), actor, hand=0, statement="No.")
    path = f"/disputes/{dispute.public_id}/verdict/"
    assert ("figures are right" in client.get(path).text) == ("showdown" in hand)
    rule(dispute, actor, "corrected", reason="Bo won.", correction=engine.read_hand(reported(1, 9)))
    page = client.get(path).text
    assert ("figures are right" in page, "Unverified" in page, "before the ruling" in page) == (False, False, True)


@pytest.mark.parametrize(("query", "club_level"), [("?season={}", "showdown"), ("?season=", "totals")])
def test_one_tap_counts_what_a_board_leaves_out(client, club, actor, query, club_level):
    update_club(club, actor, min_evidence="showdown")
    season = create_season(club, actor, **SPRING)
    store(club, hands=[reported()], played_at="2026-03-05")
    bring_up_to_date(club)
    query = query.format(season.public_id)
    assert "Count them all" in client.get(f"{CLUB}leaderboard/{query}").text
    assert "Count them all" not in client.post(f"{CLUB}leaderboard/count-everything/{query}", follow=True).text
    bring_up_to_date(club)
    club.refresh_from_db()
    assert (len(read_leaderboard(Scope(club)).rows), club.min_evidence) == (4, club_level)


def test_the_form_for_a_new_season_starts_with_the_club_s_least_evidence(client, club, actor):
    update_club(club, actor, min_evidence="moves")
    assert 'value="moves" selected' in client.get(CLUB + "seasons/new/").text


def test_a_discarded_game_leaves_the_list(client, club, actor):
    game = store(club)
    discard_game(game, actor)
    assert [game.public_id in client.get(CLUB + query).text for query in ("", "?state=void")] == [False, True]
