import pytest
from django.utils import translation

from games.archive.meets import create_meet
from games.archive.sharing import share
from games.models import Game, Meet, Role
from replays.standings.upkeep import bring_up_to_date
from replays.web.results import Card
from tests.records import PLAYERS, act, record, reported, send


@pytest.fixture
def phone(client, club, member):
    client.force_login(member(club, Role.RECORDER))
    client.defaults["HTTP_ACCEPT_LANGUAGE"] = "en"
    return client


@pytest.fixture
def meet(club, actor):
    return create_meet(club, actor, "Friday")


def test_a_game_is_moved_into_a_new_meet_and_out_again(club, phone, recorder, meet):
    path = f"/games/{send(recorder, record())['id']}/meet/"
    assert "already has a meet" in phone.post(path, {"name": "Friday"}).content.decode()
    phone.post(path, {"meet": meet.public_id, "name": "Cup"})
    assert Game.objects.get().meet.name == "Cup"
    phone.post(path, {"meet": ""})
    assert Game.objects.get().meet is None


def test_totals_are_entered_into_a_meet_and_its_pages_show_only_those(club, phone, recorder, meet):
    send(recorder, record())
    form = {"day": "2026-03-14", "variant": "zongyang", "name0": "Eve", "total0": "9", "name1": "Fay", "total1": "-9"}
    assert f'value="{meet.public_id}" selected' in phone.get(f"/clubs/riverside/totals/?meet={meet.public_id}").text
    phone.post("/clubs/riverside/totals/", form | {"meet": meet.public_id})
    bring_up_to_date(club)
    games = phone.get(f"/clubs/riverside/?meet={meet.public_id}").context["games"]
    board = phone.get(f"/clubs/riverside/leaderboard/?meet={meet.public_id}")
    assert [[player.name for player in players] for _game, players in games] == [["Eve", "Fay"]]
    assert [row.player.name for row in board.context["page"]] == ["Eve", "Fay"]
    assert f"meet={meet.public_id}&amp;format=xlsx" in board.text


def test_a_swap_from_a_stale_page_is_asked_again_and_a_double_tap_is_harmless(club, phone, recorder):
    game = act(recorder, send(recorder, {"players": PLAYERS}), "hands", reported(), 201)
    path, form = f"/games/{game['id']}/swap/", {"seat": 1, "players": "Eve", "version": 1}
    stale = phone.post(path, form)
    assert (stale.status_code, club.games.count()) == (412, 1)
    form["version"] = stale.context["form"]["version"].value()
    assert phone.post(path, form | {"players": "Cai"}).status_code == 400
    places = {phone.post(path, form)["Location"], phone.post(path, form)["Location"], phone.get(path)["Location"]}
    assert places == {f"/games/{club.games.get(state='open').public_id}/sheet/"}


def test_the_text_has_everyone_with_shared_ranks_and_the_link(club, recorder, meet):
    for time, points in (("2026-03-14T23:00", {"甲": 5, "乙": -5}), ("2026-03-15T01:00", {"丙": 5, "乙": -5, "丁": 0})):
        send(recorder, {"played_at": time, "players": list(points), "totals": list(points.values()), "meet": "Friday"})
    send(recorder, {"players": list("甲乙丙丁"), "meet": "Friday", "played_at": "2026-03-15T02:00"})
    with translation.override("en"):
        title, summary, *lines = Card(meet, "http://club/shared/x/").text.splitlines()
    assert title == "Friday"
    assert summary.startswith("March 14, 2026 – March 15, 2026")
    assert summary.endswith("3 games")
    assert lines == [
        "1. 丙 +5",
        "1. 甲 +5",
        "3. 丁 0",
        "4. 乙 -10",
        "1 game is still being played, so these totals may change.",
        "http://club/shared/x/",
    ]


def test_a_large_meet_is_shown_a_page_at_a_time(club, phone, recorder, actor, meet, settings):
    settings.PAGE_SIZE = 5
    for table in range(7):
        players = [f"P{number:03}" for number in range(30 * table, 30 * table + 30)]
        totals = [-number for number in range(30 * table, 30 * table + 30)]
        send(recorder, {"players": players, "totals": totals, "meet": "Friday", "played_at": f"2026-03-1{table}"})
    game = send(recorder, {"players": ["P000", "P100", "P150", "P209"], "meet": "Friday"})

    def names(path, key, **query):
        return [total.label for total in phone.get(path, query).context[key]]

    own, link = f"/clubs/riverside/meets/{meet.public_id}/", f"/shared/{share(meet, actor)[0].secret}/"
    assert names(own, "totals", page=2) == ["P005", "P006", "P007", "P008", "P009"]
    for path in (own + "result/", link):
        assert names(path, "others", page=36) == ["P207", "P208", "P209"]
    first = phone.get(link)
    assert "200. P199 -199\nThe first 200 of 210 players." in first.context["card"].text
    later = phone.get(link, {"cursor": first.context["page"].next}).context["games"]
    assert [number for number, _game, _players in later] == [6, 7, 8]
    for page in ("sheet", "swap"):
        shown = phone.get(f"/games/{game['id']}/{page}/")
        assert [total.rank for total in shown.context["evening"].totals] == [*range(1, 33), 101, 151, 210]
        assert "page: 175." in shown.text


def test_an_old_meet_is_offered_only_when_it_is_chosen(club, phone, meet):
    Meet.objects.bulk_create(Meet(club=club, name=f"Swap {number}") for number in range(100))
    for page in ("", "totals/", "sheet/", "leaderboard/"):
        path = f"/clubs/riverside/{page}"
        assert f'value="{meet.public_id}"' not in phone.get(path).text
        assert f'value="{meet.public_id}" selected' in phone.get(path, {"meet": meet.public_id}).text
    form = {"day": "2026-03-14", "variant": "zongyang", "name0": "Eve", "total0": "9", "name1": "Fay", "total1": "-9"}
    phone.post("/clubs/riverside/totals/", form | {"meet": meet.public_id})
    assert meet.public_id in phone.get(f"/games/{meet.games.get().public_id}/meet/").text
