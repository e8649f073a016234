from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.live import HAND
from tests.records import PLAYERS, act, answer, correct, record, send, won

WHOLE = "/api/v1/clubs/riverside/games/whole/"


def test_each_game_is_what_its_own_route_gives_that_reader(public_club, client_for, anonymous):
    referee, viewer = client_for(public_club, "referee"), client_for(public_club, "viewer")
    corrected = send(referee, record(metadata={"table": 1}), club="teahouse")
    correct(referee, corrected, record(won(2), metadata={"table": 2}))
    act(referee, send(referee, record(title="Void"), club="teahouse"), "void", {"reason": "Practice."})
    sealed = send(referee, {"players": PLAYERS, "sealed": True}, club="teahouse")
    act(referee, sealed, "hands", HAND, 201, **{"If-Match": "*"})

    for client in (referee, viewer, anonymous):
        games = answer(client.get("/api/v1/clubs/teahouse/games/whole/"), 200)["results"]
        assert len(games) == 3
        assert games == [answer(client.get(f"/api/v1/games/{game['id']}/"), 200) for game in games]


def test_games_are_chosen_by_id_in_a_fixed_number_of_queries(recorder, outsider):
    ids = [send(recorder, record(title=f"Table {number}"))["id"] for number in range(5)]
    elsewhere = send(outsider, record(), club="hilltop")["id"]
    queries = []
    for chosen in (ids[:1], ids[1:]):
        with CaptureQueriesContext(connection) as made:
            games = answer(recorder.get(WHOLE, {"id": [*chosen, elsewhere]}), 200)["results"]
        queries.append(len(made))
        assert sorted(game["id"] for game in games) == sorted(chosen)
    assert queries[0] == queries[1]


def test_a_page_of_long_games_ends_early_and_skips_none(recorder, monkeypatch):
    monkeypatch.setattr("games.api.whole_games.PAGE_HANDS", 2)
    for number, hands in enumerate([1, 3, 1, 1]):
        send(recorder, record(*[won()] * hands, played_at=f"2026-03-0{number + 1}T19:00"))
    pages, path = [], WHOLE
    while path:
        page = answer(recorder.get(path), 200)
        pages.append([game["hand_count"] for game in page["results"]])
        path = page["next"]
    assert pages == [[1, 1], [3], [1]]
