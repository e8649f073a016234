import html
import json
import re
from random import Random
from typing import get_args, get_type_hints

import pytest

from games import engine
from games.archive.contents import content_of
from replays.web.recorder import logs
from replays.web.recorder.draft import Action, Recording, Tap
from replays.web.recorder.logs import blank_hand
from tests.effort import how_many
from tests.games.engine.notation.logs import ENGLISH
from tests.replays.web.records import NAMES, played_hand, store

pytestmark = pytest.mark.django_db
FOUR = engine.Seating()
BEGUN = [{"do": "pick", "tile": "S"}, {"do": "resume"}]


def picks(tiles):
    return [{"do": "pick", "tile": tile} for tile in engine.names_of(engine.parse_tiles(tiles, unseen=True))]


def blank(variant="zongyang"):
    start = {
        "players": NAMES,
        "rules": {"variant": variant},
        "hands": [engine.to_builtins(blank_hand(variant, 0, FOUR))],
    }
    return {"start": start, "is_blank": True, "in_game": False}


def ask(client, taps, view="result", setting=None):
    body = (setting or blank()) | {"taps": taps, "view": view}
    response = client.post("/recorder/screen/", body, content_type="application/json")
    assert response.status_code == 200, (response.text, taps)
    return response.json()


def moves_in(answer):
    return [(move["seat"], move["type"], move.get("tile")) for move in answer["record"]["hands"][0]["moves"]]


def test_every_kind_of_tap_has_a_method():
    assert [name for name in get_args(get_type_hints(Tap)["do"]) if not hasattr(Recording, name)] == []


def test_a_wild_can_be_named_in_place_of_an_indicator(client):
    named = [{"do": "ask_wild"}, *BEGUN]
    for taps, expected in ((named, (None, "S")), ([*named, {"do": "ask_indicator"}, *BEGUN], ("S", None))):
        [hand] = ask(client, taps)["record"]["hands"]
        assert (hand.get("indicator"), hand.get("wild")) == expected


def test_an_unseen_turn_is_one_tap_and_a_seen_turn_two(client):
    deal = [BEGUN[0], {"do": "ask_deal", "seat": 2}, *picks("123456789m1234p"), BEGUN[1]]
    assert moves_in(ask(client, deal + picks("EN9s1m"))) == [
        (0, "discard", "E"),
        (1, "draw", "?"),
        (1, "discard", "N"),
        (2, "draw", "9s"),
        (2, "discard", "1m"),
    ]


@pytest.mark.parametrize("seats", [2, 3])
def test_the_turn_goes_round_a_smaller_table(client, seats):
    start = {"players": NAMES[:seats], "hands": [engine.to_builtins(blank_hand("zongyang", 0, engine.Seating(seats)))]}
    answer = ask(client, BEGUN + picks("1234m"), setting=blank() | {"start": start})
    assert [seat for seat, action, _ in moves_in(answer) if action == "discard"] == [turn % seats for turn in range(4)]


def test_the_dealer_wins_after_another_seats_opening_bonus(client):
    taps = [*BEGUN, {"do": "declare", "action": "bonus", "seat": 2}, {"do": "declare", "action": "win"}]
    answer = ask(client, taps + picks("234567m34567899p"))
    assert moves_in(answer) == [(2, "bonus", "F"), (2, "draw", "?"), (0, "win", None)]
    assert answer["frame"]["verdict"]["winner"] == 0


def test_the_laid_down_tiles_can_be_corrected(client):
    won = [*BEGUN, *picks("E"), {"do": "declare", "action": "win"}, *picks("8p234567m3456799s")]
    fixes = [{"do": "take_out", "tile": f"{rank}s"} for rank in "3456799"] + picks("3456799p")
    assert ask(client, won)["frame"]["verdict"]["status"] == "illegal"
    assert ask(client, [*won, {"do": "ask_shown"}, *fixes])["frame"]["verdict"]["points"] == 6


def test_a_refused_tap_is_named_and_changes_nothing(client):
    answer = ask(client, [{"do": "resume"}, *BEGUN, {"do": "claim", "action": "pung", "seat": 1}, *picks("?E")])
    assert [index for index, _reason in answer["refusals"]] == [0, 3, 4]
    assert moves_in(answer) == [(0, "discard", "E")]


def test_the_dealer_and_streak_are_chosen_outside_a_game(client):
    taps = [{"do": "set_dealer", "seat": 3}, {"do": "set_streak", "number": 2}, *BEGUN, *picks("E")]
    verdict = ask(client, taps)["frame"]["verdict"]
    assert (verdict["dealer"], verdict["streak"], verdict["error"]) == (3, 2, None)
    assert len(ask(client, taps, setting=blank() | {"in_game": True})["refusals"]) == 2


@pytest.mark.parametrize("start", ["zongyang", "hongzhong", "wall"])
def test_no_series_of_taps_breaks_the_screen(client, start):
    random = Random(start)
    walled = {"start": {"players": NAMES, "hands": [played_hand()]}, "is_blank": False, "in_game": True}
    verbs = [*get_args(get_type_hints(Tap)["do"]), *["pick"] * 25, *["resume", "declare", "change"] * 3]
    for _ in range(how_many(12, 60)):
        taps = [
            {
                "do": random.choice(verbs),
                "tile": random.choice([*engine.TILE_NAMES, "?", "?", "x"]),
                "seat": random.choice([None, 0, 1, 2, 3]),
                "action": random.choice(get_args(Action)),
                "number": random.randrange(12),
                "patch": [{"op": "remove", "path": random.choice(["/moves/1", "/deal", "/moves", "x"])}],
            }
            for _ in range(random.randrange(120))
        ]
        view = random.choice(["table", "moves", "text", "result"])
        assert ask(client, taps, view, walled if start == "wall" else blank(start))["prompt"]


def test_recording_does_not_use_up_the_other_open_routes(client, settings):
    settings.RATE_LIMITS = {"open": 2}
    ask(client, [])
    ask(client, [])
    assert client.post("/recorder/screen/").status_code == 429
    assert client.post("/api/v1/score/", {}, content_type="application/json").status_code == 400


def test_a_games_hand_starts_with_its_dealer_rules_and_claim(client, club, member):
    hands = [{"winner": 1, "claim": {"points": 5}}, {"winner": 1, "claim": {"points": 9}}]
    game = store(club, rules={"max_pungs": 2}, hands=hands)
    client.force_login(member(club, "viewer"))
    start = client.get(f"/games/{game.public_id}/hands/2/record/").context["setting"]["start"]
    assert (start["first_dealer"], start["rules"]["max_pungs"], start["hands"][0]["claim"]) == (1, 2, {"points": 9})
    assert client.get(f"/games/{game.public_id}/hands/3/record/").status_code == 404


def test_a_referee_corrects_a_hand_with_a_log(client, club, member):
    game, log = store(club, hands=[{"exhausted": True}]), played_hand()
    client.force_login(member(club, "referee"))
    form = {"correction": "log", "log": engine.dump(log).decode(), "revision": 1, "reason": "From the video."}
    assert client.post(f"/games/{game.public_id}/hands/1/correct/", form).status_code == 302
    game.refresh_from_db()
    assert content_of(game).verdict.hands[0].evidence == "wall"


def test_a_link_carries_the_log_but_no_metadata_and_says_when_it_is_cut_short(client):
    record = engine.read_record({"players": NAMES, "hands": [played_hand() | {"metadata": {"note": "members only"}}]})
    packed = logs.pack(record)
    assert logs.unpack(packed) == engine.without_metadata(record)
    assert client.get(f"/recorder/replay/?log={packed}").status_code == 200
    cut = client.get(f"/recorder/replay/?log={packed[:-20]}")
    assert (cut.status_code, "is incomplete" in cut.text) == (400, True)


@pytest.mark.parametrize("due", range(4))
@pytest.mark.parametrize(("claim", "status"), [({"claim": {"points": 9}}, "score_mismatch"), ({}, "verified")])
def test_a_log_made_outside_the_game_is_turned_to_its_dealer_and_keeps_the_tables_claim(client, due, claim, status):
    hand = engine.to_builtins(blank_hand("zongyang", due, FOUR)) | claim
    setting = {"start": {"players": NAMES, "first_dealer": due, "hands": [hand]}, "is_blank": True, "in_game": True}
    answer = ask(
        client, [{"do": "adopt", "text": ENGLISH.replace("claim: 18", "claim: 54 -18 -18 -18")}], setting=setting
    )
    [verdict] = engine.verify(engine.read_record(answer["record"])).hands
    assert (verdict.status, verdict.winner, verdict.points) == (status, due, 18)


def test_a_dealer_chosen_outside_the_game_stays_in_that_seat(client):
    hand = engine.to_builtins(blank_hand("zongyang", 2, FOUR))
    setting = {"start": {"players": NAMES, "first_dealer": 2, "hands": [hand]}, "is_blank": True, "in_game": True}
    text = "players: A B C D\nfirst_dealer: West\nindicator: 3s\nWest discard 1m"
    assert moves_in(ask(client, [{"do": "adopt", "text": text}], setting=setting)) == [(2, "discard", "1m")]


@pytest.mark.parametrize("verb", ["adopt", "read"])
@pytest.mark.parametrize(
    ("named", "seat"),
    [("Cai Dan Ann Bo", 2), ("cai Danny Ann Bo", 2), ("Cai Ann Dan Bo", None), ("Cai Eve Fay Gus", None)],
)
def test_a_log_taken_into_a_game_follows_its_names_or_is_refused(client, verb, named, seat):
    hand = engine.to_builtins(blank_hand("zongyang", 2, FOUR))
    start = {"players": ["Ann", "Bo", "Cai", "Dan"], "first_dealer": 2, "hands": [hand]}
    tap = {"do": verb, "text": f"players: {named}\nindicator: 3s\nEast discard 1m"}
    answer = ask(client, [tap], setting={"start": start, "is_blank": True, "in_game": True})
    if seat is None:
        assert "Ann Bo Cai Dan" in answer["refusals"][0][1]
    else:
        assert (moves_in(answer), answer["frame"]["error"]) == ([(seat, "discard", "1m")], None)


def test_each_tile_that_fits_a_repair_can_be_picked(client):
    deal = [BEGUN[0], *picks("234567m3456799pN"), BEGUN[1], *picks("E")]
    offered = re.findall(
        r'data-patch="([^"]*)"><span class="tile[^>]*data-tile="(\w+)"', ask(client, deal, "repairs")["panel"]
    )
    patch = next(json.loads(html.unescape(patch)) for patch, tile in offered if tile == "9p")
    answer = ask(client, [*deal, {"do": "repair", "patch": patch}])
    assert (moves_in(answer), answer["frame"]["error"]) == ([(0, "discard", "9p")], None)


def test_an_earlier_log_of_another_table_size_is_refused_for_that_reason(client):
    text = "玩家: 甲、乙\n\n翻牌: 南\n东家 打 1条\n"
    [(_index, reason)] = ask(client, [{"do": "adopt", "text": text}], setting=blank() | {"in_game": True})["refusals"]
    assert "another number of players" in reason
