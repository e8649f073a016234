"""Players who share a name: asking before it happens, and choosing between them afterwards."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils.html import escape

from games import engine
from games.archive.contents import content_of
from games.archive.live import add_hand, finish_game
from games.archive.players import create_player, seat_names
from games.archive.submit import read_unfinished, submit
from replays.standings.upkeep import bring_up_to_date
from tests.records import record
from tests.replays.web.games.test_uploads import send
from tests.replays.web.owners import client as client
from tests.transfers import download, json_lines

CLUB = "/clubs/riverside/"


@pytest.fixture
def anns(club):
    return [create_player(club, "Ann", "test") for _ in range(2)]


def test_adding_a_name_in_use_asks_first(client, club):
    create_player(club, "Ann", "test", aliases=["Annie"])
    for name in ("ANN", "annie"):
        assert "already in use" in client.post(CLUB + "players/", {"name": name}).text
    assert club.players.count() == 1
    assert "Ann (2)" in client.post(CLUB + "players/", {"name": "Ann", "namesake": "Ann"}, follow=True).text


@pytest.mark.parametrize("sent", [{"name": "Ann"}, {"name": "Bo", "aliases": "Ann"}])
def test_taking_a_name_in_use_offers_a_merge(client, club, sent):
    ann, bo = (create_player(club, name, "test") for name in ("Ann", "Bo"))
    path = f"{CLUB}players/{bo.public_id}/"
    assert f'formaction="{path}merge/" name="into" value="{ann.public_id}"' in client.post(path + "edit/", sent).text
    assert [row.name for row in bo.names.all()] == ["Bo"]
    assert client.post(path + "edit/", sent | {"namesake": sent["name"]}).status_code == 302
    assert client.post(path + "edit/", sent).status_code == 302


def test_a_typed_name_that_two_share_is_answered_with_their_labels(client, club, anns):
    sent = {"day": "2026-03-01", "variant": "zongyang", "name0": "Ann", "total0": 3, "name1": "Bo", "total1": -3}
    assert "Write one of these: Ann (1), Ann (2)" in client.post(CLUB + "totals/", sent).text
    client.post(CLUB + "totals/", sent | {"name0": "Ann (2)"})
    assert club.games.get().seats.get(seat=0).player == anns[1]


def test_an_upload_asks_which_namesake_it_means(client, club, anns):
    preview = send(client, CLUB + "uploads/", file=SimpleUploadedFile("games.jsonl", json_lines([record()])))
    page = client.get(preview)
    [field] = page.context["form"].to_tell_apart()
    assert ("player_ids" in page.text, field.label, club.games.count()) == (False, "Ann", 0)
    chosen = {field.name: anns[1].public_id}
    send(client, send(client, preview, **chosen), confirm="", **chosen)
    assert club.games.get().seats.get(seat=0).player == anns[1]


@pytest.mark.parametrize(("known", "typed"), [("张三", "张　三"), ("张 三", "张三")])
def test_a_name_that_differs_only_by_padding_asks_first(client, club, known, typed):
    create_player(club, known, "test")
    assert "already in use" in client.post(CLUB + "players/", {"name": typed}).text
    assert club.players.count() == 1


def test_the_board_and_the_players_page_number_namesakes(client, club, anns):
    for label, total in (("Ann (1)", 3), ("Ann (2)", 5)):
        sent = {"name0": label, "total0": total, "name1": "Bo", "total1": -total}
        client.post(CLUB + "totals/", sent | {"day": "2026-03-01", "variant": "zongyang"})
    bring_up_to_date(club)
    board = client.get(CLUB + "leaderboard/")
    assert [row.player.name for row in board.context["page"]] == ["Ann (2)", "Ann (1)", "Bo"]
    assert "<h1>Ann (2)</h1>" in client.get(f"{CLUB}players/{anns[1].public_id}/").text


def test_every_page_of_a_game_gives_namesakes_the_clubs_numbers(client, club, actor, anns):
    ids = [anns[1].public_id, anns[0].public_id, None]
    recorded = seat_names(["Ann", "Ann", "Bo"], ids)
    game = submit(club, read_unfinished({"players": recorded}), actor, player_ids=ids).game
    add_hand(game, engine.Hand(winner=0, claim=engine.Claim(points=4)), actor)

    def check(*pages):
        for page in pages:
            text = client.get(f"/games/{game.public_id}/{page}").text
            assert ("Ann (2)" in text, "Ann [2]" in text) == (True, False), page

    check("sheet/", "sheet/seats/", "swap/", "watch/", "text/", "hands/1/", "hands/2/record/")
    path, sent = f"/games/{game.public_id}/sheet/seats/", {"seat0": "Ann (1)", "seat1": "Ann (2)", "seat2": "Bo"}
    preview = client.post(path, sent)
    assert "Ann [2]" not in preview.text.replace(escape(preview.context["reviewed"]), "")
    client.post(path, sent | {"reviewed": preview.context["reviewed"]})
    content = content_of(game)
    assert (content.players[:2], content.record.players[:2]) == (anns, recorded[1::-1])
    finish_game(game, actor)
    check("hands/1/correct/", "hands/new/", "disputes/new/?hand=1")


def test_text_with_the_clubs_numbers_reads_back_as_the_same_game_and_players(club, recorder, anns):
    ids = [anns[1].public_id, anns[0].public_id, None, None]
    sent = record(players=["Ann", "Ann", "Bo", "Cy"], played_at="2026-03-01T19:30", player_ids=ids)
    game = recorder.post("/api/v1/clubs/riverside/games/", sent, format="json").json()
    text = download(recorder, f"games/{game['id']}/text/").decode()
    assert "Ann (2), Ann (1), Bo, Cy" in text
    for body, games in ((text, 1), (text.replace("19:30", "21:00"), 2)):
        recorder.post("/api/v1/clubs/riverside/games/", body, content_type="text/plain")
        assert (club.games.count(), club.players.count()) == (games, 4)
    assert content_of(club.games.latest("pk")).players[:2] == anns[::-1]


def test_a_games_card_keeps_the_numbers_of_long_names(client, club, actor):
    ids = [create_player(club, "微信用户", "test").public_id for _ in range(2)]
    submit(club, read_unfinished({"players": seat_names(["微信用户"] * 2, ids)}), actor, player_ids=ids)
    assert ">微…(2)<" in client.get(CLUB).text


def test_a_penalty_and_an_opponent_say_which_namesake_is_meant(client, club, recorder, anns):
    client.post(
        CLUB + "adjustments/", {"player": "Ann (2)", "sign": -1, "points": 5, "variant": "zongyang", "reason": "Late"}
    )
    assert "<span>Ann (2)" in client.get(CLUB + "adjustments/").text
    sent = record(players=["Ann", "Bo", "Cy", "Di"], player_ids=[anns[1].public_id, None, None, None])
    recorder.post("/api/v1/clubs/riverside/games/", sent, format="json")
    bring_up_to_date(club)
    assert ">Ann (2)</a>" in client.get(f"{CLUB}players/{club.players.get(name='Bo').public_id}/").text
