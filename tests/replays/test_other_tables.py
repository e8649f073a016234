"""Tables of two and three, and the rules of room apps, from the API to the leaderboard and back out."""

from random import Random

import pytest

from games import engine
from games.engine.simulation import simulate_game
from replays.jobs.runner import run_here
from replays.models.jobs import Job
from replays.standings.upkeep import bring_up_to_date
from tests.records import EXHAUSTED, PLAYERS, act, answer, correct, read, record, reported, send, won
from tests.transfers import download, imported

CLUB = "/api/v1/clubs/riverside/"
ROOM_RULES = {"own_items": {"乌龟钻洞": 10}, "kong_points": 2, "stake": 5}
ABANDONED = {"abandoned": True}
HONGZHONG = {"variant": "hongzhong"}


def set_club(owner, **settings):
    return answer(owner.patch(CLUB, settings), 200)


def board(club, client, query=""):
    bring_up_to_date(club)
    found = answer(client.get(f"{CLUB}leaderboard/?{query}"), 200)
    return {row["player"]["name"]: row for row in found["results"]}, found["left_out"]


def penalise(owner, game, seat):
    body = {"player": game["players"][seat]["id"], "points": -7, "game": game["id"], "reason": "Late."}
    answer(owner.post(f"{CLUB}adjustments/", body), 201)


def audit(client, **scope):
    started = answer(client.post(f"{CLUB}audits/", scope), 202)
    run_here(Job.objects.get(public_id=started["id"]))
    return answer(client.get(f"{CLUB}audits/{started['id']}/"), 200)


def room_game(seats, evidence="wall"):
    options = {"named_wild": True, "side_stakes": 3, "abandoned": 0.2}
    game = simulate_game(Random(seats), 6, ROOM_RULES, PLAYERS[:seats], evidence, **options)
    return engine.to_builtins(game) | {"rules": {}}


@pytest.mark.parametrize(("seats", "evidence"), [(2, "wall"), (3, "observed"), (3, "showdown")])
def test_a_room_game_takes_the_clubs_rules_and_reads_back_in_every_form(club, owner, anonymous, seats, evidence):
    set_club(owner, house_rules={"zongyang": ROOM_RULES}, max_side_stake=3)
    game = send(owner, room_game(seats, evidence))
    assert (game["status"], game["ranked"], sum(game["totals"])) == ("verified", True, 0)
    text = owner.get(f"/api/v1/games/{game['id']}/text/").content
    verdict = anonymous.post("/api/v1/verify/", text, content_type="text/plain").json()
    assert verdict["totals"] == game["totals"]
    for path in ("frames/?seat=1", "review/", "explain/"):
        read(owner, game, f"hands/0/{path}")
    assert read(owner, game, f"hands/0/frames/?seat={seats}", 400)["errors"][0]["pointer"] == "/seat"
    assert audit(owner)["findings"] == {}
    assert [row["table_points"] for row in map(board(club, owner)[0].get, PLAYERS[:seats])] == game["totals"]
    retitled = {key: game["record"][key] for key in ("players", "hands")} | {"title": "Room 7"}
    assert correct(owner, game, retitled)["totals"] == game["totals"]


def test_an_export_of_room_games_restores_with_its_ranking(club, owner, other_club, outsider):
    set_club(owner, house_rules={"zongyang": ROOM_RULES}, max_side_stake=3)
    send(owner, room_game(3))
    penalise(owner, send(owner, {"players": [f"P{n}" for n in range(32)], "totals": [31] + [-1] * 31}), 31)
    game = send(owner, {"players": PLAYERS[:2]})
    for points in (10**9, 10):  # The stake takes its totals beyond what a record may state.
        act(owner, game, "hands", reported(1, points), 201)
    imported(outsider, download(owner, "clubs/riverside/export/"), club="hilltop")
    ours, theirs = (sorted(each.games.values_list("totals", "state", "ranked")) for each in (club, other_club))
    other_club.refresh_from_db()
    assert (theirs, other_club.max_side_stake) == (ours, 3)
    assert [(each.player.name, each.seat) for each in other_club.adjustments.all()] == [("P31", 31)]
    rows, _ = board(club, owner)
    assert (rows["P0"]["mean_place"], rows["P0"]["rating"] > 0, rows["P1"]["rating"] < 0) == (1, True, True)


def test_a_game_as_text_pays_the_same_in_a_club_with_other_rules(owner, outsider):
    answer(outsider.patch("/api/v1/clubs/hilltop/", {"house_rules": {"zongyang": ROOM_RULES}}), 200)
    game = send(owner, record())
    text = download(owner, f"games/{game['id']}/text/")
    copy = answer(outsider.post("/api/v1/clubs/hilltop/games/", text, content_type="text/plain"), 201)
    assert (copy["totals"], copy["record"]) == (game["totals"], game["record"])
    assert answer(owner.post(f"{CLUB}games/", text, content_type="text/plain"), 200)["id"] == game["id"]


def test_a_players_statistics_count_the_clubs_own_items(club, owner):
    set_club(owner, house_rules={"zongyang": ROOM_RULES})
    granted = won(declared=["乌龟钻洞"])
    game = send(owner, record(granted, won(), granted))
    void = send(owner, record(granted))
    bring_up_to_date(club)
    act(owner, void, "void", {"reason": "Entered twice."})
    bring_up_to_date(club)
    items = answer(owner.get(f"{CLUB}players/{game['players'][0]['id']}/statistics/"), 200)["items"]
    assert items[-1] == {"id": "乌龟钻洞", "name": "乌龟钻洞", "times": 2, "points": 20}


def test_side_stakes_above_the_limit_are_not_ranked(owner):
    game = send(owner, record(won(side_stakes=[0, 5, 0, 0])))
    assert (game["totals"], game["ranked"]) == ([56, -22, -17, -17], False)
    for limit, ranked in ((4, False), (5, True), (0, True)):
        set_club(owner, max_side_stake=limit)
        assert read(owner, game)["ranked"] is ranked
    assert not correct(owner, game, record(won(side_stakes=[0, 6, 0, 0])))["ranked"]


def test_abandoned_hands_count_for_nothing(club, owner, client, member):
    meet = answer(owner.post(f"{CLUB}meets/", {"name": "Friday"}), 201)
    send(owner, record(ABANDONED, meet="Friday", players=["Ann", "Eve"]))
    send(owner, record(won(), ABANDONED, meet="Friday", players=PLAYERS[:3]))
    rows, left_out = board(club, owner)
    assert {name: (row["games"], row["hands"]) for name, row in rows.items()} == dict.fromkeys(PLAYERS[:3], (1, 1))
    assert {reason: count for reason, count in left_out.items() if count} == {"abandoned_games": 1}
    meet = answer(owner.get(f"{CLUB}meets/{meet['id']}/"), 200)
    assert (meet["game_count"], [total["games"] for total in meet["totals"]]) == (1, [1, 1, 1])
    client.force_login(member(club, "viewer"))
    assert "· 1 game" in client.get(f"/clubs/riverside/meets/{meet['id']}/result/").text


def test_players_join_and_leave_and_the_deal_stays_with_its_player(club, owner):
    first = send(owner, {"players": ["Ann", "Bo", "Cai"]})
    for hand in (reported(1), EXHAUSTED):
        act(owner, first, "hands", hand, 201)
    set_club(owner, house_rules={"zongyang": {"stake": 2}})
    second = act(owner, first, "swap", {"players": ["Ann", "Dan", "Bo", "Cai"]}, 201)
    assert (second["record"]["first_dealer"], second["record"]["first_streak"], second["ranked"]) == (2, 1, True)
    assert act(owner, second, "hands", reported(0), 201)["totals"] == [31, -10, -11, -10]
    third = act(owner, second, "swap", {"players": ["Bo", "Ann"]}, 201)
    assert (third["verdict"]["next_dealer"], third["verdict"]["next_streak"]) == (1, 0)

    assert {name: row["net_points"] for name, row in board(club, owner)[0].items()} == {
        "Ann": 21, "Bo": 9, "Dan": -10, "Cai": -20
    }  # fmt: skip
    assert {name: row["mean_place"] for name, row in board(club, owner, "seats=3")[0].items()} == {
        "Bo": 1, "Ann": 2.5, "Cai": 2.5
    }  # fmt: skip


def test_a_late_hand_gives_no_streak_to_a_next_game_of_another_variant(owner):
    first = send(owner, {"players": PLAYERS[:2]})
    act(owner, first, "hands", reported(1), 201)
    second = act(owner, first, "swap", {"players": PLAYERS[:3]}, 201)
    act(owner, second, "hands", reported(0), 201)
    act(owner, second, "finish")
    hongzhong = correct(owner, second, record(reported(0), players=PLAYERS[:3], first_dealer=1, rules=HONGZHONG))
    act(owner, first, "late-hands", {"hands": [reported(1)]}, 201, **{"Idempotency-Key": "late"})
    assert (read(owner, first)["totals"], read(owner, second)["record"]) == ([-20, 20], hongzhong["record"])


def test_a_made_up_fourth_player_can_be_taken_out_unless_a_hand_names_the_seat(owner):
    game = send(owner, {"players": PLAYERS})
    act(owner, game, "hands", reported(3), 201)
    path = f"/api/v1/games/{game['id']}/"
    assert (
        answer(owner.put(f"{path}players/", {"players": PLAYERS[:3]}), 400)["errors"][0]["pointer"] == "/hands/0/winner"
    )
    answer(owner.put(f"{path}hands/0/", reported(2)), 200)
    assert answer(owner.put(f"{path}players/", {"players": PLAYERS[:3]}), 200)["totals"] == [-10, -10, 20]
    assert act(owner, game, "hands", reported(3), 400)["errors"][0]["pointer"] == "/winner"
    assert act(owner, game, "undo", {"edit": 3})["totals"] == [-10, -10, 30, -10]


def test_a_penalty_stays_with_its_player_when_the_table_changes_size(club, owner):
    def penalised():
        return [each.player.name for each in club.adjustments.order_by("pk")]

    game = send(owner, record(reported(0)))
    penalise(owner, game, 1)
    penalise(owner, game, 2)
    correct(owner, game, record(reported(0), players=["Ann", "Cai", "Dan"]))
    assert penalised() == ["Bo", "Cai"]
    correct(owner, game, record(reported(0), players=["Ann", "Eve", "Dan"]))
    assert penalised() == ["Bo", "Eve"]
    for edit in (2, 1):
        act(owner, game, "undo", {"edit": edit, "reason": "It was right."})
    assert penalised() == ["Bo", "Cai"]
    correct(owner, game, record(reported(0), players=["Ann", "Fay", "Cai", "Dan"]))
    assert penalised() == ["Fay", "Cai"]


@pytest.mark.parametrize(
    "other",
    [{"players": PLAYERS[:2]}, {"players": PLAYERS}, {"players": list("ABCDEF"), "hands": [], "totals": [0] * 6}],
    ids=["fewer", "more", "totals"],
)
def test_undoing_a_change_of_size_is_previewed_and_brings_back_kept_deals(club, owner, client, member, other):
    game = send(owner, record(reported(0), reported(1), players=PLAYERS[:3]))
    kept = act(owner, game, "hands/0/correct", {"correction": reported(1), "keep_deals": True, "reason": "Bo."}, 201)
    assert kept["totals"] == [-21, 41, -20]
    correct(owner, game, record(reported(1), reported(1)) | other)
    client.force_login(member(club, "referee"))
    preview = client.get(f"/games/{game['id']}/history/2/undo/").text.partition("These will be the totals")[2]
    assert "+41" in preview
    assert act(owner, game, "undo", {"edit": 2, "reason": "Three played."})["record"] == kept["record"]


def test_namesakes_with_different_ids_share_a_table(owner, anonymous):
    ids = [answer(owner.post(f"{CLUB}players/", {"name": "微信用户"}), 201)["id"] for _ in range(3)]
    names = ["微信用户", "微信用户", "微信用户 [2]"]
    game = send(owner, record(reported(0), players=names, player_ids=[*ids[:2], None]))
    assert sorted(game["record"]["players"]) == ["微信用户", "微信用户 [2]", "微信用户 [3]"]
    assert [player["id"] for player in game["players"][:2]] == ids[:2]
    assert anonymous.post("/api/v1/verify/", game["record"]).json()["totals"] == game["totals"]
    send(owner, record(reported(0), players=names[:2], player_ids=ids[:1] * 2), 400)

    game = send(owner, {"players": names[:2], "player_ids": ids[:2]})
    act(owner, game, "hands", reported(0), 201)
    seating = {"players": names[:2], "player_ids": ids[1::-1], "move_results": True}
    assert answer(owner.put(f"/api/v1/games/{game['id']}/players/", seating), 200)["totals"] == [-10, 10]
    following = act(owner, game, "swap", {"players": ["微信用户"] * 3, "player_ids": ids}, 201)
    assert [player["id"] for player in following["players"]] == ids


def test_the_owner_adopts_the_rules_that_the_tables_play(club, owner, referee, client, member):
    for title in "ab":
        send(owner, record(*[won(seat, claim={"points": 24}) for seat in (0, 1)], title=title, external_id=title))
    client.force_login(member(club, "owner"))
    assert "may play other rules" in client.get("/clubs/riverside/audits/").text
    found = audit(referee, fit=True)
    fit, path = found["fit"], f"audits/{found['id']}/"
    assert (fit["rules"], fit["agree_before"], fit["agree_after"]) == ({"points": {"straight": 15}}, 0, 4)
    assert (found["progress"], found["total"], fit["is_adopted"]) == (2, 2, False)
    page = client.get(f"/clubs/riverside/{path}").text
    assert "Your tables pay Straight (一龙) 15, not 8: 4 of 4 hands." in page
    assert f"/games/{fit['example_games'][0]}/hands/1/" in page

    set_club(owner, house_rules={"zongyang": {"max_pungs": 2}})
    assert answer(owner.post(f"{CLUB}{path}adopt/"), 409)["code"] == "outdated_fit"
    path = f"audits/{audit(referee, fit=True)['id']}/"
    assert "These are now the house rules." in client.post(f"/clubs/riverside/{path}adopt/", follow=True).text
    assert answer(owner.post(f"{CLUB}{path}adopt/"), 200)["fit"]["is_adopted"]
    assert answer(owner.get(CLUB), 200)["house_rules"] == {"zongyang": {"max_pungs": 2, "points": {"straight": 15}}}
    assert send(owner, record(won(claim={"points": 24})))["status"] == "verified"
    assert "may play other rules" not in client.get("/clubs/riverside/audits/").text


@pytest.mark.parametrize(("seats", "evidence"), [(2, "wall"), (3, "showdown")])
def test_every_page_of_a_room_game_opens(club, owner, client, member, seats, evidence):
    set_club(owner, house_rules={"zongyang": ROOM_RULES}, max_side_stake=3)
    ids = [answer(owner.post(f"{CLUB}players/", {"name": "微信用户"}), 201)["id"] for _ in range(seats)]
    table = {"players": ["微信用户"] * seats, "player_ids": ids}
    game, hands = send(owner, table), room_game(seats, evidence)["hands"]
    for hand in hands:
        act(owner, game, "hands", hand, 201, **{"Idempotency-Key": str(id(hand))})
    client.force_login(member(club, "owner"))

    def opened(path):
        page = client.get(path)
        assert page.status_code == 200, path
        return page.text

    path = f"/games/{game['id']}/"
    for below in ("sheet/", "sheet/seats/", "swap/", "watch/", "hands/1/record/"):
        opened(path + below)
    act(owner, game, "finish")
    correct(owner, game, {"players": table["players"], "hands": hands[::-1][1:]}, player_ids=ids)
    dispute = act(owner, game, "disputes", {"hand": 0, "statement": "Wrong.", "correction": hands[1]}, 201)
    for below in ("history/", "text/", "hands/1/", "hands/1/?seat=1", "hands/1/correct/", "correct/", "result/"):
        opened(path + below)
    opened(f"/disputes/{dispute['id']}/")
    assert "乌龟钻洞" in opened("/clubs/riverside/rules/zongyang/")
    for page in (opened(path), opened("/clubs/riverside/"), opened("/clubs/riverside/disputes/")):
        assert "微信用户 (1)" in page
        assert "微信用户 (2)" in page
