import json
from random import Random

import pytest
from django.core.management import call_command
from msgspec.structs import replace

from benchmarks.fitting import claimed_games
from games import engine
from games.engine.simulation import simulate_game
from tests.effort import how_many
from tests.games.engine.helpers import PLAYERS, record

STRAIGHT = {"seat": 0, "indicator": "3s", "tiles": "12346789m 4s 234p EE", "winning_tile": "1m"}  # worth 14
PLAIN = STRAIGHT | {"tiles": "123567m 234678p EE"}  # worth 6


def game(shown, *points):
    return engine.read_record(record(*({"showdown": shown, "claim": {"points": each}} for each in points)))


@pytest.mark.parametrize(
    "rules",
    [
        {},
        {"points": {"win": 2, "concealed": 2}, "stake": 5, "base_points": 1},
        {"max_points": 10, "dealer_bonus": False, "winner_deals": True},
        {"minimum_points": 2, "max_pungs": 2, "bonus_tile_blooms": False},
        {"excludes": {"kong_bloom": ["replacements"]}},
    ],
    ids=str,
)
def test_the_rules_that_were_played_are_found_among_slips(rules):
    is_rare = "bonus_tile_blooms" in rules
    games = claimed_games(Random(2), rules, 250 if is_rare else how_many(80, 250))
    fit = engine.fit_rules(games)
    assert fit.rules == rules
    for each, agreeing in (({}, fit.agree_before), (rules, fit.agree_after)):
        judged = [hand for one in games for hand in engine.verify(replace(one, rules=each)).hands]
        assert agreeing == sum(hand.status == "verified" and hand.winner is not None for hand in judged)


@pytest.mark.parametrize(
    ("stated", "played"),
    [
        ({"variant": "hongzhong"}, {"horses": 2, "stake": 2}),
        ({"own_items": {"乌龟钻洞": 10}}, {"own_items": {"乌龟钻洞": 5}, "kong_points": 2}),
    ],
)
def test_the_search_starts_from_the_rules_that_the_records_state(stated, played):
    rng = Random(2)
    games = [simulate_game(rng, 8, stated | played, PLAYERS[:3], "moves", side_stakes=2) for _ in range(8)]
    fit = engine.fit_rules([replace(each, rules=stated) for each in games])
    assert (fit.rules, fit.agree_after) == (stated | played, fit.hands)


def test_a_change_comes_with_its_hands_and_an_example():
    shares = []
    fit = engine.fit_rules(
        [game(PLAIN, 6, 6, 6), game(STRAIGHT, 14, 21, 21), game(STRAIGHT, 21, 21)], {}, shares.append
    )
    [change] = fit.changes
    assert (change.explains, change.affects, change.example.game, change.example.hand) == (4, 5, 1, 1)
    assert str(change.message) == "Your tables pay Straight (一龙) 15, not 8: 4 of 5 hands."
    undecided = {setting.item or setting.rule for setting in fit.undecided}
    assert "heavenly" in undecided
    assert "concealed" not in undecided
    assert (shares, shares[-1]) == (sorted(shares), 1)


@pytest.mark.parametrize("slipped", [[game(STRAIGHT, 21, 21, 21, 21)], [game(STRAIGHT, 21), game(STRAIGHT, 21)]])
def test_one_tables_slip_or_a_rare_one_is_no_rule(slipped):
    assert engine.fit_rules([game(PLAIN, 6, 6, 6), *slipped]).rules == {}


def test_the_command_uses_the_games_that_it_can_read(tmp_path, capsys):
    path = tmp_path / "games.jsonl"
    games = [game(PLAIN, 6, 6, 6), game(STRAIGHT, 21, 21), game(STRAIGHT, 21, 21)]
    path.write_bytes(b"\n".join(map(engine.canonical_json, games)))
    call_command("fitrules", "--language=zh", str(path))
    assert "你们的一龙算 15 分" in capsys.readouterr().out
    path.write_bytes(path.read_bytes() + b"\n{}")
    with pytest.raises(SystemExit, match="2"):
        call_command("fitrules", "--json", str(path))
    printed = capsys.readouterr()
    answer = json.loads(printed.out)
    assert (answer["rules"], answer["agree_before"], answer["agree_after"]) == ({"points": {"straight": 15}}, 3, 7)
    assert "games.jsonl:4" in printed.err


def test_nothing_is_fitted_to_no_hands():
    assert engine.fit_rules([]).message.code == "fit.no_hands"


def test_claimed_items_decide_between_rules_that_price_alike():
    items = {"win": 1, "missing_suits": 1, "concealed": 3, "straight": 8}
    itemised = engine.read_record(record(*[{"showdown": STRAIGHT, "claim": {"points": 13, "items": items}}] * 2))
    nine = game(PLAIN | {"tiles": "123123567m 234p EE"}, 7, 7, 7, 7)
    assert engine.fit_rules([nine, itemised, itemised]).rules == {"excludes": {"straight": ["nine_tiles"]}}
