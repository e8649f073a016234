import html
import re

from django.forms import Select
from django.test import Client
from pytest_django.asserts import assertHTMLEqual

from games import engine
from games.archive.contents import content_of
from games.archive.corrections import correct_game, void_game
from games.archive.players import create_player
from replays.standings.upkeep import bring_up_to_date
from replays.web.forms import LongSelect
from replays.web.games.history import differences
from tests.records import logged, record, reported, won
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


def test_a_long_select_is_drawn_as_django_draws_it():
    choices = [("", "Any"), ("a", "<b>&"), (2, '"Two"')]
    for value in (None, "a", "2", "unknown"):
        ours, theirs = (
            kind({"class": "wide"}, choices).render("player", value, {"id": "id_player", "required": True})
            for kind in (LongSelect, Select)
        )
        assertHTMLEqual(ours, theirs)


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
        "seat3": create_player(club, "Eve", "").public_id,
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


def test_differences_are_in_words():
    before, after = logged(), logged() | {"rules": {"dealer_bonus": False}}
    after["hands"][0]["moves"].insert(0, {"type": "discard", "seat": 1, "tile": "5m"})
    assert differences(engine.read_record(before), engine.read_record(after)) == [
        ("Hand 1 · Move 1", "", "South discard 5 characters"),
        ("Dealer bonus", "Yes", "No"),
    ]


def test_any_two_records_can_be_compared():
    records = [engine.read_record(logged(seed, evidence=level)) for seed in (1, 2) for level in engine.EVIDENCE]
    places = {found.place for one in records for other in records for found in differences(one, other)}
    assert len(places) > 20
    assert [place for place in places if "_" in place] == []


def test_the_board_sorts_charts_and_counts_a_penalty_until_it_is_cancelled(client, club):
    store(club, **record())
    assert "data-live" in client.get(CLUB + "leaderboard/").text
    bring_up_to_date(club)
    ann = club.players.get(name="Ann").public_id
    penalty = {"player": ann, "sign": -1, "points": 500, "variant": "zongyang", "reason": "Late."}
    client.post(CLUB + "adjustments/", penalty)
    board = client.get(CLUB + "leaderboard/?order=asc&from=wechat")
    assert board.context["page"][0].player.id == ann
    assert len({(line.dashes, line.shape) for line in board.context["chart"].lines}) == 4
    assert client.get(html.unescape(re.search(r'href="(/api[^"]*csv)"', board.text)[1])).status_code == 200
    client.post(f"{CLUB}adjustments/{club.adjustments.get().public_id}/cancel/", {"reason": "On time."})
    assert client.get(CLUB + "leaderboard/").context["page"][0].player.id == ann


def test_renaming_merging_and_undoing(client, club):
    ann, annie = (create_player(club, name, "") for name in ("Ann", "Annie"))
    client.post(f"{CLUB}players/{ann.public_id}/edit/", {"name": "Anna", "aliases": "小安\r\n\r\n"})
    assert sorted(ann.names.values_list("name", flat=True)) == ["Ann", "Anna", "小安"]
    client.post(f"{CLUB}players/{annie.public_id}/merge/", {"into": ann.public_id})
    assert client.get(CLUB + "players/").context["page"].rows == [ann]
    client.post(f"{CLUB}players/{annie.public_id}/unmerge/")
    assert client.get(CLUB + "players/?name=ann").context["page"].rows == [ann, annie]
