"""Requests that really overlap, each on its own connection. CI runs these on both databases."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.db import connection

from games.models import Change, Game, Player, Revision, Seat
from tests.records import PLAYERS, act, read, record, send, won

pytestmark = pytest.mark.django_db(transaction=True)

GAMES = "clubs/riverside/games/"


@pytest.fixture
def race(club, client_for):
    """race(requests) posts them all at once as one referee, and gives the responses in order."""

    def run(requests):
        clients = [client_for(club, "referee") for _ in requests]
        for client in clients:
            client.credentials(HTTP_AUTHORIZATION=f"Bearer {clients[0].secret}")
        start = Barrier(len(requests))

        def post(client, request):
            path, body, *headers = request
            try:
                start.wait(10)
                return client.post(f"/api/v1/{path}", body, headers=dict(headers))
            finally:
                connection.close()

        with ThreadPoolExecutor(len(requests)) as pool:
            return list(pool.map(post, clients, requests))

    return run


def statuses(responses):
    return Counter(response.status_code for response in responses)


@pytest.mark.parametrize("request_", [(GAMES, record()), (GAMES, record(played_at=None), ("Idempotency-Key", "k"))])
def test_one_record_sent_at_once_is_one_game(race, request_):
    responses = race([request_] * 6)
    assert statuses(responses) == {201: 1, 200: 5}
    assert {response.json()["id"] for response in responses} == {Game.objects.get().public_id}


def test_new_games_at_once_share_their_new_players_and_leave_no_gap_in_the_log(race):
    assert statuses(race([(GAMES, record(title=f"{number}")) for number in range(6)])) == {201: 6}
    assert Player.objects.count() == 4
    assert list(Change.objects.order_by("pk").values_list("number", flat=True)) == list(range(1, 11))


def test_one_external_id_goes_to_one_game(race):
    assert statuses(race([(GAMES, record(won(seat), external_id="x")) for seat in range(4)])) == {201: 1, 409: 3}


def test_of_phones_adding_a_hand_at_once_all_but_one_are_told_to_reload(race, recorder):
    game = send(recorder, {"players": PLAYERS})
    responses = race([(f"games/{game['id']}/hands/", won(seat), ("If-Match", game["etag"])) for seat in range(4)])
    assert statuses(responses) == {201: 1, 412: 3}
    assert read(recorder, game)["hand_count"] == 1


def test_no_acknowledged_hand_is_lost_to_a_finish(race, recorder):
    game = send(recorder, {"players": PLAYERS})
    adds = [(f"games/{game['id']}/hands/", won(), ("Idempotency-Key", key)) for key in "abcd"]
    finish = (f"games/{game['id']}/finish/", None)
    race(adds[:1])
    responses = race([adds[1], adds[2], finish, adds[3], finish])
    assert set(statuses(responses)) <= {200, 201, 409}
    assert len(Revision.objects.get().record.hands) == 1 + statuses(responses)[201]


def test_of_corrections_from_one_revision_one_is_taken(race, recorder):
    path = f"games/{send(recorder, record())['id']}/revisions/"
    responses = race([(path, {"record": record(won(seat)), "reason": "x", "base_revision": 1}) for seat in (1, 2, 3)])
    assert statuses(responses) == {201: 1, 409: 2}


def test_two_players_are_either_merged_or_seated_together(race, recorder):
    ann, bo = (recorder.post("/api/v1/clubs/riverside/players/", {"name": name}).json()["id"] for name in PLAYERS[:2])
    merged, seated = race([(f"clubs/riverside/players/{ann}/merge/", {"into": bo}), (GAMES, record())])
    assert (merged.status_code, seated.status_code, Seat.objects.count()) in [(200, 409, 0), (409, 201, 4)]


def test_a_game_that_is_read_while_it_is_edited_shows_one_version(recorder, viewer):
    game = send(recorder, {"players": PLAYERS})

    def write():
        try:
            for number in range(12):
                act(recorder, game, "hands", won(number % 3), 201, **{"Idempotency-Key": str(number)})
            act(recorder, game, "finish")
        finally:
            connection.close()

    with ThreadPoolExecutor(1) as pool:
        writing = pool.submit(write)
        while not writing.done():
            shown = read(viewer, game)
            assert (shown["totals"], shown["hand_count"]) == (shown["verdict"]["totals"], len(shown["record"]["hands"]))
        writing.result()
