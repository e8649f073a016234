import html
import re

from django.test import Client

from games import engine
from games.archive.contents import content_of
from games.archive.decisions import void_game
from tests.edits import correct_game
from tests.records import record, reported, won
from tests.replays.web.records import store

CLUB = "/clubs/riverside/"


def listed(client, query=""):
    return [game.title for game, _players in client.get(CLUB + query).context["games"]]


def test_filters_narrow_the_list_and_hold_across_pages(client, club, settings):
    settings.PAGE_SIZE = 1
    for day in (1, 2, 3):
        store(club, title=f"Day {day}", played_at=f"2026-03-0{day}", hands=[reported() if day == 2 else won()])
    following = re.search(r'rel="next" href="(.*?)"', client.get(CLUB + "?item=straight").text)[1]
    assert listed(client, "?item=straight") + listed(client, html.unescape(following)) == ["Day 3", "Day 1"]
    assert listed(client, "?date_to=2026-03-02&evidence=reported&ranked=true") == ["Day 2"]
    assert listed(client, "?ranked=false") == []
    assert "Enter a valid date." in client.get(CLUB + "?date_to=soon").text


def test_a_card_counts_no_abandoned_hand(client, club):
    store(club, hands=[{"abandoned": True}])
    store(club, hands=[won(), {"abandoned": True}])
    assert sorted(re.findall(r"· (\d+) hands?", client.get(CLUB).text)) == ["0", "1"]


def test_the_ranked_filter_lists_only_games_on_the_leaderboard(client, club, actor):
    store(club, title="Open")
    void_game(store(club, title="Void", hands=[won()]), actor, reason="Practice.")
    store(club, title="Counted", hands=[won(1)])
    assert listed(client, "?ranked=true") == ["Counted"]


def test_a_choice_that_has_gone_stale_is_refused_in_words(client, club, actor):
    game = void_game(store(club, hands=[won()]), actor, reason="Practice.")
    answer = client.post(f"/games/{game.public_id}/manage/", {"decision": "void", "reason": "Again."})
    assert answer.context["form"].errors["decision"][0].startswith("That choice is no longer available")


def test_history_shows_what_a_correction_did_to_each_total(client, club, actor):
    sheet = {"players": ["Ann", "Bo", "Cy"], "totals": [5, -2, -3]}
    game = store(club, **sheet)
    correct_game(game, engine.read_record({"players": ["Ann", "Bo", "Di"], "totals": [7, -2, -5]}), actor, reason="x")
    [(step, _revision)] = client.get(f"/games/{game.public_id}/history/").context["corrections"]
    shifts = [(each.name, each.old, each.new) for each in step.shifts]
    assert shifts == [("Ann", 5, 7), ("Bo", -2, -2), ("Di", 0, -5), ("Cy", -3, 0)]


def test_seats_are_named_in_each_requests_language(client, club):
    store(club, hands=[won()])
    for language, east in (("en", "East"), ("zh", "东家"), ("en", "East")):
        assert f'aria-label="{east}"' in client.get(CLUB, headers={"Accept-Language": language}).text


def test_a_wrong_claim_is_explained_and_corrected_once(client, club):
    game = store(club, hands=[won(claim={"points": 1})])
    page, points = f"/games/{game.public_id}/", content_of(game).verdict.hands[0].points
    assert engine.explain_hand(content_of(game).record, 0).message.text() in html.unescape(client.get(page).text)
    form = {"correction": "figures", "claimed": points, "revision": 1, "reason": "Recounted."}
    assert "nothing has been saved" in client.post(page + "hands/1/correct/", form | {"preview": ""}).text
    assert client.post(page + "hands/1/correct/", form).status_code == 302
    assert client.post(page + "hands/1/correct/", form | {"claimed": 2}).status_code == 409
    game.refresh_from_db()
    assert (game.revision_number, game.status) == (2, "verified")
    assert f"<del>1</del> → <ins>{points}</ins>" in client.get(page + "history/").text
    assert "since been corrected" in client.get(page + "?revision=1").text


def test_reseating_a_game_leaves_its_time_as_stated(client, club):
    game = store(club, played_at="2026-03-14T19:30:45+08:00", hands=[won()])
    path = f"/games/{game.public_id}/correct/"
    form = {field.name: field.value() for field in client.get(path).context["form"]}
    form |= {
        "played_at": "2026-03-14T19:30",
        "seat3": "Eve",
        "reason": "Wrong seat.",
    }
    client.post(path, form)
    game.refresh_from_db()
    assert (game.seats.get(seat=3).player.name, game.stated_time) == ("Eve", "2026-03-14T19:30:45+08:00")


def test_unranking_voiding_and_restoring(client, club):
    game = store(club, hands=[won()])
    for decision, state in (("unrank", "finished"), ("void", "void"), ("restore", "finished")):
        client.post(f"/games/{game.public_id}/manage/", {"decision": decision, "reason": "Because."})
        game.refresh_from_db()
        assert (game.state, game.ranked) == (state, False)


def test_visitors_see_no_reason_author_or_metadata(public_club, member, actor):
    game = store(public_club, **record(metadata={"phone": "hush-1"}))
    correct_game(game, engine.read_record(record(won(1), metadata={"phone": "hush-2"})), actor, reason="hush-3")
    void_game(game, actor, reason="hush-4")
    visitor, path = Client(), f"/games/{game.public_id}/history/"
    assert re.findall("hush|operator", visitor.get(path).text) == []
    visitor.force_login(member(public_club, "viewer"))
    assert len(set(re.findall(r"hush-\d|operator", visitor.get(path).text))) == 5


def test_a_damaged_game_says_so(client, club):
    game = store(club, hands=[won()])
    game.revisions.update(data=b"rubbish")
    assert "is damaged" in client.get(f"/games/{game.public_id}/").text
