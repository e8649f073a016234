import pytest

from games.archive.players import hide_unused
from games.models import Player, Revision
from tests.records import PLAYERS, act, answer, correct, read, record, send, won

URL = "/api/v1/clubs/riverside/players/"


def ids(game):
    return [player["id"] for player in game["players"]]


def table(first, title):
    return record(players=[first, *PLAYERS[1:]], title=title)


def merge(client, player, into, status=200):
    return answer(client.post(f"{URL}{player}/merge/", {"into": into}), status)


@pytest.mark.parametrize("spelling", ["ann lee", " ANN LEE ", "Ａｎｎ　Ｌｅｅ", "Ann  Lee"])
def test_a_name_finds_its_player_in_any_width_case_or_spacing(recorder, spelling):
    first = send(recorder, table("Ann Lee", "1"))
    second = send(recorder, table(spelling, "2"))
    assert first["new_players"] == first["players"]
    assert (ids(second), second["new_players"], second["record"]["players"][0]) == (ids(first), [], spelling)


def test_a_name_that_unfolds_to_thousands_of_bytes_is_stored(recorder):
    assert send(recorder, table("\ufdfa" * 100, "1"))["players"][0]["name"] == "\ufdfa" * 100


def test_an_alias_finds_its_player(recorder):
    player = answer(recorder.post(URL, {"name": "张伟", "aliases": ["老张", "老张 "]}), 201)
    assert player["aliases"] == ["老张"]
    assert send(recorder, table("老张", "1"))["players"][0] == {"id": player["id"], "name": "张伟"}
    assert answer(recorder.get(URL, {"name": "老张"}), 200)["results"] == [player]


def test_a_shared_name_needs_player_ids(recorder):
    twins = [answer(recorder.post(URL, {"name": "Ann"}), 201)["id"] for _ in range(2)]

    refusal = send(recorder, record(), 409)
    assert (refusal["code"], refusal["errors"][0]["pointer"]) == ("ambiguous_player", "/players/0")
    assert [candidate["id"] for candidate in refusal["candidates"]] == twins
    assert Player.objects.count() == 2

    game = send(recorder, record(players=["Ann", "Ann 2", "Cai", "Dan"], player_ids=[twins[1], twins[0], None, None]))
    assert ids(game)[:2] == twins[::-1]
    assert "player_ids" not in game["record"]


def test_two_names_for_one_player_are_refused(recorder):
    player = answer(recorder.post(URL, {"name": "Ann", "aliases": ["Bo"]}), 201)
    refusal = send(recorder, record(), 409)
    assert (refusal["code"], refusal["candidates"]) == ("same_player_twice", [{"id": player["id"], "name": "Ann"}])


def test_another_clubs_player_cannot_be_seated_or_merged_into(referee, outsider):
    stranger = ids(send(outsider, record(), club="hilltop"))[0]
    assert send(referee, record(player_ids=[stranger, None, None, None]), 400)["code"] == "unknown_player"
    assert merge(referee, ids(send(referee, record()))[0], stranger, 400)["code"] == "unknown_player"
    assert referee.get(f"{URL}{stranger}/").status_code == 404


def test_a_rename_keeps_the_record_and_the_old_name(referee):
    game = send(referee, record())
    renamed = answer(referee.patch(f"{URL}{ids(game)[0]}/", {"name": "Anna"}), 200)

    assert (renamed["name"], renamed["aliases"]) == ("Anna", ["Ann"])
    now = read(referee, game)
    assert (now["players"][0]["name"], now["record"], now["digest"]) == ("Anna", game["record"], game["digest"])
    assert ids(send(referee, table("Ann", "2"))) == ids(game)


def test_a_correction_does_not_look_a_name_up_again(referee):
    game = send(referee, record())
    answer(referee.patch(f"{URL}{ids(game)[0]}/", {"name": "Anna", "aliases": []}), 200)
    answer(referee.post(URL, {"name": "Ann"}), 201)
    assert ids(correct(referee, game, record(won(1)))) == ids(game)


@pytest.mark.parametrize("body", [{"name": " "}, {"name": "a\0"}, {"name": "a" * 101}, {"name": "a", "aliases": [""]}])
def test_a_bad_name_is_refused(recorder, body):
    answer(recorder.post(URL, body), 400)
    assert not Player.objects.exists()


def test_merging_and_undoing_rewrite_no_record(referee):
    games = [send(referee, table(name, name)) for name in ("A", "B", "C")]
    a, b, c = (ids(game)[0] for game in games)
    stored = list(Revision.objects.order_by("pk").values_list("digest", "player_ids"))

    def first_seats():
        listed = answer(referee.get("/api/v1/clubs/riverside/games/"), 200)["results"][::-1]
        assert [ids(game) for game in listed] == [ids(read(referee, game)) for game in games]
        return [ids(game)[0] for game in listed]

    merge(referee, a, b)
    merge(referee, b, c)
    games.append(send(referee, table("A", "after the merges")))
    assert ids(games[-1])[0] == c
    assert first_seats() == [c, c, c, c]
    assert [each["id"] for each in answer(referee.get(URL, {"merged": "true"}), 200)["results"]] == [a, b]

    answer(referee.post(f"{URL}{b}/unmerge/"), 200)
    assert first_seats() == [b, b, c, b]
    answer(referee.post(f"{URL}{a}/unmerge/"), 200)
    assert first_seats() == [a, b, c, a]
    assert list(Revision.objects.order_by("pk").values_list("digest", "player_ids"))[:3] == stored


def test_merging_namesakes_ends_the_ambiguity(referee):
    one, other = (answer(referee.post(URL, {"name": "Ann"}), 201)["id"] for _ in range(2))
    merge(referee, one, other)
    assert ids(send(referee, record()))[0] == other


def test_merges_that_cannot_be(referee):
    game = send(referee, record())
    ann, bo = ids(game)[:2]
    eve = answer(referee.post(URL, {"name": "Eve"}), 201)["id"]

    assert merge(referee, ann, bo, 409)["game"] == game["id"]
    assert merge(referee, ann, ann, 409)["code"] == "cannot_merge"
    assert answer(referee.post(f"{URL}{ann}/unmerge/"), 409)["code"] == "not_merged"
    merge(referee, ann, eve)
    assert merge(referee, eve, ann, 409)["code"] == "already_merged"
    assert merge(referee, eve, bo, 409)["code"] == "sat_at_one_table"
    assert send(referee, record(players=["Ann", "Eve", "Cai", "Dan"]), 409)["code"] == "same_player_twice"


def listed(client, **query):
    return [player["name"] for player in answer(client.get(URL, query), 200)["results"]]


def test_only_a_player_whom_nothing_names_can_be_deleted(referee):
    game = send(referee, table("Replaced", "1"))
    ann = ids(correct(referee, game, table("Ann", "1")))[0]
    fined, main, merged = (answer(referee.post(URL, {"name": name}), 201)["id"] for name in ("Fined", "Main", "Merged"))
    fine = {"player": fined, "points": -1, "reason": "Late."}
    answer(referee.post("/api/v1/clubs/riverside/adjustments/", fine), 201)
    merge(referee, merged, main)
    for player in (ann, ids(game)[0], fined, main):
        assert answer(referee.delete(f"{URL}{player}/"), 409)["code"] == "player_in_use"
    assert [referee.delete(f"{URL}{player}/").status_code for player in (merged, main, main)] == [204, 204, 404]


def test_a_hidden_player_is_left_out_of_the_list_until_their_next_game(referee):
    game = send(referee, record())
    assert answer(referee.patch(f"{URL}{ids(game)[0]}/", {"hidden": True}), 200)["hidden"]
    correct(referee, game, record(won(1)))
    assert (listed(referee), listed(referee, hidden="true"), listed(referee, name="ann")) == (
        PLAYERS[1:],
        ["Ann"],
        ["Ann"],
    )
    assert ids(send(referee, table("Ann", "2"))) == ids(game)
    assert listed(referee) == PLAYERS


def test_only_players_with_nothing_that_counts_are_hidden_as_unused(club, referee):
    game = send(referee, record())
    send(referee, table("Eve", "2"))
    act(referee, game, "void", {"reason": "Wrong file."})
    hide_unused(club, ids(game), "referee")
    assert listed(referee, hidden="true") == ["Ann"]
