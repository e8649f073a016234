"""Rules D1 to D7, beyond what the conformance cases and the simulated games cover."""

import json
from random import Random

import pytest
import rfc8785
from msgspec.structs import replace

from games import engine
from games.engine.simulation import simulate_game
from tests.games.engine import brute_force
from tests.games.engine.helpers import PLAYERS, faults, items, moves, record, score, verify

TWO, THREE = PLAYERS[:2], PLAYERS[:3]
OWN = {"own_items": {"乌龟钻洞": 10, "Lucky Cat": 2}}
SHOWN = {"wild": "4s", "tiles": "123567m 234678p EE", "winning_tile": "1m"}  # worth 6
WON = {"showdown": {"seat": 1, **SHOWN}}
REPORTED = {"winner": 1, "claim": {"points": 6}}
LOG = {"wild": "4s", "deal": ["123567m 234678p E N", "?" * 13], "moves": moves("0 discard N, 1 draw 1m")}
WINNING_LOG = LOG | {"moves": moves("0 discard N, 1 draw 1m, 1 win"), "shown": "123456789m 234p WW"}
WALL = [tile for tile in engine.TILE_NAMES for _ in range(4)]


@pytest.mark.parametrize(
    ("data", "pointer", "code"),
    [
        (record(WON, players=THREE, first_dealer=3), "/first_dealer", "invalid_value"),
        (record(REPORTED | {"winner": 2}, players=TWO), "/hands/0/winner", "invalid_value"),
        (record(REPORTED | {"dealer": 3}, players=THREE), "/hands/0/dealer", "invalid_value"),
        (record({"showdown": {"seat": 3, **SHOWN}}, players=THREE), "/hands/0/showdown/seat", "invalid_value"),
        (record(LOG | {"moves": moves("2 win")}, players=TWO), "/hands/0/moves/0/seat", "invalid_value"),
        (record(LOG, players=THREE), "/hands/0/deal", "invalid_value"),
        (record({"claim": {"deltas": [1, -1, 0, 0]}}, players=THREE), "/hands/0/claim/deltas", "invalid_value"),
        (record({"claim": {"deltas": [1, -1, 0]}}), "/hands/0/claim/deltas", "invalid_value"),
        (record(LOG | {"indicator": "3s"}, players=TWO), "/hands/0/indicator", "mixed_evidence"),
        (record({"showdown": WON["showdown"] | {"indicator": "3s"}}), "/hands/0/showdown/indicator", "mixed_evidence"),
        (record({"wall": WALL, "wild": "E", "dice": [[1, 1], [1, 1]], "moves": []}), "/hands/0/dice", "mixed_evidence"),
        (record({"wall": WALL, "moves": []}), "/hands/0/dice", "required"),
        (record(WON | {"wild": "E"}), "/hands/0/wild", "mixed_evidence"),
        (record(WON | {"declared": ["乌龟钻洞"]}), "/hands/0/declared/0", "unknown_item"),
        (record(WON | {"declared": ["乌龟钻洞"] * 2}, rules=OWN), "/hands/0/declared/1", "duplicate_item"),
        (record(REPORTED | {"declared": ["乌龟钻洞"]}, rules=OWN), "/hands/0/declared", "mixed_evidence"),
        (record({"showdown": WON["showdown"] | {"declared": []}}), "/hands/0/showdown/declared", "unknown_key"),
        (record(WON | {"claim": {"items": {"乌龟钻洞": 10}}}), "/hands/0/claim/items/乌龟钻洞", "unknown_key"),
        (record(WON, rules={"own_items": {"straight": 1}}), "/rules/own_items/straight", "reserved_name"),
        (record(WON, rules={"own_items": {" ": 1}}), "/rules/own_items/ ", "blank_name"),
        (record(WON, rules={"own_items": {"a": 0}}), "/rules/own_items/a", "invalid_value"),
        (record(WON, rules={"own_items": {"a": 10_001}}), "/rules/own_items/a", "value_too_large"),
        (
            record(WON, rules={"own_items": dict.fromkeys("abcdefghijklmnopqrstu", 1)}),
            "/rules/own_items",
            "too_many_items",
        ),
        (record(WON, rules={"stake": 0}), "/rules/stake", "invalid_value"),
        (
            record({"exhausted": True}, rules={"variant": "hongzhong", "kong_points": 1}),
            "/rules/kong_points",
            "unknown_key",
        ),
        (record(WON | {"kong_payments": [{"seat": 0}]}), "/hands/0/kong_payments", "not_in_variant"),
        (
            record(WON | {"kong_payments": [{"seat": 0, "from": 2}]}, players=TWO, rules={"kong_points": 1}),
            "/hands/0/kong_payments/0/from",
            "invalid_value",
        ),
        (record(WON | {"side_stakes": [1, 2, 3]}), "/hands/0/side_stakes", "invalid_value"),
        (record(WON | {"side_stakes": [0, 0, 0, 10_001]}), "/hands/0/side_stakes/3", "invalid_value"),
        (record(WINNING_LOG | {"abandoned": True}, players=TWO), "/hands/0/abandoned", "mixed_evidence"),
        (record(WON | {"abandoned": True}), "/hands/0/abandoned", "mixed_evidence"),
        (record(REPORTED | {"abandoned": True}), "/hands/0/abandoned", "mixed_evidence"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_does_not_fit_the_table_is_refused(data, pointer, code):
    assert faults(data) == [(pointer, code)]


@pytest.mark.parametrize(
    ("more", "pointer"),
    [
        ({"seats": 5}, "/seats"),
        ({"seats": 2, "seat": 2}, "/seat"),
        ({"seats": 3, "side_stakes": [0] * 4}, "/side_stakes"),
        ({"declared": ["x"], "rules": OWN}, "/declared/0"),
    ],
)
def test_a_request_must_fit_its_table_too(more, pointer):
    assert [fault[0] for fault in faults(SHOWN | more, engine.read_score_request)] == [pointer]


def test_an_unknown_own_item_is_refused_with_those_that_there_are():
    with pytest.raises(engine.Unreadable, match="乌龟钻洞, Lucky Cat"):
        engine.read_record(record(WON | {"declared": ["lucky cat"]}, rules=OWN))


def test_a_record_may_use_what_its_club_will_fill_in():
    data = record(WON | {"declared": ["乌龟钻洞"], "kong_payments": [{"seat": 1}]})
    game = engine.read_record(data, fill_rules=lambda game: engine.with_rules(game, OWN | {"kong_points": 1}))
    assert game.rules == {}
    assert [pointer for pointer, _ in faults(game, engine.check_record)] == [
        "/hands/0/kong_payments",
        "/hands/0/declared/0",
    ]


def test_payments_agree_with_the_rules_read_literally():
    rng = Random(1)
    for _ in range(300):
        seats = rng.choice([2, 3, 4])
        kongs = [rng.sample(range(seats), rng.choice([1, 2])) for _ in range(rng.randrange(3))]
        request = SHOWN | {
            "seats": seats,
            "seat": rng.randrange(seats),
            "dealer": rng.randrange(seats),
            "streak": rng.randrange(3),
            "side_stakes": [rng.randrange(4) for _ in range(seats)],
            "kong_payments": [dict(zip(["seat", "from"], kong, strict=False)) for kong in kongs],
            "rules": {"stake": rng.randint(1, 5), "base_points": rng.randrange(3), "kong_points": rng.randint(1, 3)},
        }
        scored = engine.score(engine.read_score_request(request))
        assert (scored.points, scored.deltas) == (6, brute_force.payments(request, 6))


def test_own_items_add_after_the_minimum_and_before_the_cap():
    def scored(**rules):
        return score(SHOWN["tiles"], "1m", declared=["乌龟钻洞"], rules=OWN | rules)

    own = engine.to_builtins(scored())["items"][-1]
    assert (own["id"], own["name"], own["points"], own["declared"]) == ("乌龟钻洞", "乌龟钻洞", 10, True)
    assert (scored().points, scored(max_points=12).points) == (16, 12)
    assert scored(minimum_points=7).error.code == "below_minimum"
    assert verify({"exhausted": True, "declared": ["乌龟钻洞"]}, rules=OWN).totals == [0] * 4


def test_the_stake_leaves_figures_that_stand_as_written_alone():
    written = {"winner": 0, "claim": {"deltas": [4, -4]}}
    hands = verify(REPORTED, written, {"claim": {"deltas": [-1, 1]}}, players=TWO, rules={"stake": 3}).hands
    assert [(hand.points, hand.deltas) for hand in hands] == [(6, [-18, 18]), (None, [4, -4]), (None, [-1, 1])]


def test_a_winner_may_pay_where_kongs_are_paid():
    hand = {"winner": 0, "claim": {"deltas": [-1, 1]}}
    assert [verify(hand, players=TWO, rules={"kong_points": paid}).hands[0].winner for paid in (0, 5)] == [None, 0]


def test_an_abandoned_hand_is_no_hand():
    illegal = LOG | {"moves": moves("1 discard N"), "abandoned": True}
    stopped = LOG | {"abandoned": True, "claim": {"points": 9, "deltas": [9, -9]}}
    verdict = verify(stopped, {"abandoned": True}, illegal, players=TWO, first_streak=2)
    assert [hand.status for hand in verdict.hands] == ["verified", "verified", "illegal"]
    assert (verdict.totals, verdict.next_dealer, verdict.next_streak, verdict.is_abandoned) == ([0, 0], 0, 2, True)
    assert not any(hand.is_played for hand in verdict.hands)
    game = engine.read_record(record(stopped, players=TWO))
    assert (engine.explain_hand(game, 0).result, engine.paid_deltas(game, verdict, 0)) == ("unchecked", None)


def test_only_hands_that_were_played_set_the_evidence():
    payment = {"claim": {"deltas": [1, -1]}}
    assert verify(WINNING_LOG, payment, {"abandoned": True}, players=TWO).evidence == "observed"
    assert verify(payment, players=TWO).evidence == "reported"


def test_the_canonical_form_omits_the_rules_of_other_tables_at_their_defaults():
    plain, stated = (engine.read_record(record(WON, rules=rules)) for rules in ({}, {"stake": 1, "own_items": {}}))
    assert engine.digest(plain) == engine.digest(stated)
    assert engine.with_rules(stated, {"stake": 5}) == engine.with_rules(plain)
    assert engine.with_rules(plain, {"stake": 5}).rules["stake"] == 5
    written = engine.canonical_json(engine.read_record(record(WON, rules={"own_items": {"Ｘ": 1, "🐢": 2}})))
    assert written == rfc8785.dumps(json.loads(written))


def test_the_second_of_two_players_is_west_everywhere():
    game = engine.read_record(record(WINNING_LOG, players=TWO))
    text = engine.write_text(game)
    assert "West draw 1m win" in text
    assert str(engine.HandReplayer(game, 0).frame(2).text) == "West draws 1m."
    assert "West" in str(verify(LOG | {"moves": moves("1 discard N")}, players=TWO).hands[0].error.message)
    with pytest.raises(engine.Unreadable, match="Expected East, West, or"):
        engine.read_record(text.replace("West draw", "South draw").encode())


def test_a_room_can_be_typed():
    text = """玩家: 甲 乙 丙
        规则: 底分=2 杠分=1 自定番种.乌龟钻洞=10 own_items.Cat=2
        第1局
        钻: 4条
        飘: 1 0 2
        甲 打 北
        丙 杠 打 东
        甲 摸 1万 胡
        亮牌: 123567万 234678筒 南南
        自定番: 乌龟钻洞 Cat
        番种: Cat=2 门清=3
        报分: 18 / +78 -38 -40
        第2局
        中止"""
    first, second = engine.verify(engine.read_record(text.encode())).hands
    assert (first.status, items(first)["Cat"], second.is_abandoned) == ("verified", 2, True)


@pytest.mark.parametrize(
    ("claim", "named"),
    [
        ({"points": 6}, "乌龟钻洞"),
        ({"deltas": [-32, 64, -32]}, "side_stakes"),
        ({"points": 16, "deltas": [-17, 36, -19]}, {"stake": 1}),
    ],
)
def test_what_a_room_forgot_is_explained(claim, named):
    hand = WON | {"declared": ["乌龟钻洞"], "side_stakes": [0, 1, 2], "claim": claim}
    game = engine.read_record(record(hand, players=THREE, rules=OWN | {"stake": 2}))
    [slip] = engine.explain_hand(game, 0).explanations[0].slips
    assert named in (slip.item, slip.rules)
    assert slip.message.text("zh")


def test_a_misnamed_wild_is_repaired():
    hand = WINNING_LOG | {"shown": "12345678m 9s 234p WW"}
    repairs = engine.explain_hand(engine.read_record(record(hand, players=TWO)), 0).repairs
    assert [{"op": "replace", "path": "/wild", "value": "9s"}] in [engine.to_builtins(each.patch) for each in repairs]


@pytest.mark.parametrize("evidence", ["moves", "showdown", "reported"])
def test_a_what_if_applies_the_stake(evidence):
    game = simulate_game(
        Random(1),
        8,
        {"kong_points": 1},
        THREE,
        evidence="showdown" if evidence == "reported" else evidence,
        side_stakes=2,
    )
    if evidence == "reported":
        judged = engine.verify(game).hands
        game.hands = [
            replace(hand, showdown=None, winner=each.winner) for hand, each in zip(game.hands, judged, strict=True)
        ]
    assert engine.rescore(game, {"stake": 3}).totals == [3 * total for total in engine.verify(game).totals]


def test_a_what_if_cannot_pay_kongs_that_were_not_noted():
    game = engine.read_record(record(WON, REPORTED))
    assert [hand.has_note("not_rescored") for hand in engine.rescore(game, {"kong_points": 1}).hands] == [True, True]


def test_totals_take_up_to_32_players():
    assert len(verify(players=list(map(str, range(32))), totals=[0] * 32).totals) == 32
