import json

import pytest

from games import engine
from tests.examples import example
from tests.games.engine.helpers import PLAYERS, faults, moves, record

DEAL = ["123567m 234678p E N", "NNN FF 1122s 44s 99m", "55566677788s 99p", "SSSS WWW PP CC 11p"]
LOG = {"indicator": "3s", "deal": DEAL, "moves": []}
SHOWN = {"seat": 0, "indicator": "3s", "tiles": "123567m 234678p EE", "winning_tile": "1m"}
EXHAUSTED = {"exhausted": True}
HONGZHONG = {"variant": "hongzhong"}


def nested(depth):
    return {"a": nested(depth - 1)} if depth > 1 else {}


@pytest.mark.parametrize(
    ("data", "pointer", "code"),
    [
        (record(), "/hands", "no_hands"),
        ({"hands": [EXHAUSTED]}, "/players", "required"),
        (record(EXHAUSTED, format=2), "/format", "invalid_value"),
        (record(EXHAUSTED, players=PLAYERS[:1]), "/players", "invalid_value"),
        (record(EXHAUSTED, players=["A", "B", "A", "D"]), "/players/2", "duplicate_player"),
        (record(EXHAUSTED, players=["A", " ", "C", "D"]), "/players/1", "blank_name"),
        (record(EXHAUSTED, players=["A\x00", "B", "C", "D"]), "/players/0", "control_character"),
        (record(EXHAUSTED, players=["A" * 101, "B", "C", "D"]), "/players/0", "name_too_long"),
        (record(EXHAUSTED, played_at="14/03/2026"), "/played_at", "invalid_time"),
        (record(EXHAUSTED, played_at="2026-02-30"), "/played_at", "invalid_time"),
        (record(EXHAUSTED, played_at="9999-12-31T23:00:00-08:00"), "/played_at", "invalid_time"),
        (record(EXHAUSTED, first_dealer=True), "/first_dealer", "invalid_value"),
        (record(EXHAUSTED, first_streak=10_001), "/first_streak", "value_too_large"),
        (record(EXHAUSTED, rules={"variant": ["riichi"]}), "/rules/variant", "invalid_value"),
        (record(EXHAUSTED, rules={"max_pungs": 5}), "/rules/max_pungs", "invalid_value"),
        (record(EXHAUSTED, rules={"points": {"direct_call": 1}}), "/rules/points/direct_call", "unknown_key"),
        (record(EXHAUSTED, rules={"points": {"win": 10_001}}), "/rules/points/win", "value_too_large"),
        (record(EXHAUSTED, rules={"excludes": {"win": ["x"]}}), "/rules/excludes/win/0", "invalid_value"),
        (record(EXHAUSTED, rules={"wild_discard_points": [1]}), "/rules/wild_discard_points", "invalid_value"),
        (record(EXHAUSTED, rules={"horses": 2}), "/rules/horses", "unknown_key"),
        (record(EXHAUSTED, metadata={"a": "x" * 16_400}), "/metadata", "metadata_too_large"),
        (record(EXHAUSTED, metadata={"a/b": [2**53]}), "/metadata/a~1b/0", "unsafe_number"),
        (record(EXHAUSTED, metadata=nested(32)), "/metadata", "too_deep"),
        (record(*[EXHAUSTED] * 257), "/hands", "too_many_hands"),
        (record({}), "/hands/0", "no_evidence"),
        (record(LOG | {"moves": moves("0 win") * 501}), "/hands/0/moves", "too_many_moves"),
        (record(LOG | {"moves": moves("7 win")}), "/hands/0/moves/0/seat", "invalid_value"),
        (record(LOG | {"moves": moves("0 riichi")}), "/hands/0/moves/0/type", "invalid_value"),
        (record(LOG | {"moves": moves("0 draw")}), "/hands/0/moves/0/tile", "required"),
        (record(LOG | {"moves": moves("0 win 1m")}), "/hands/0/moves/0/tile", "unknown_key"),
        (record(LOG | {"moves": moves("0 discard 12m")}), "/hands/0/moves/0/tile", "unknown_tile"),
        (record(LOG | {"dealer": 1}), "/hands/0/dealer", "dealer_conflict"),
        (record(LOG | {"deal": [*DEAL[:3], "123456789m 123p"]}), "/hands/0/deal/3", "wrong_count"),
        (record(LOG | {"deal": [DEAL[0]] * 4}), "/hands/0/deal", "wrong_count"),
        (record(LOG | EXHAUSTED), "/hands/0/exhausted", "mixed_evidence"),
        (record({"deal": DEAL, "moves": []}), "/hands/0/indicator", "required"),
        (record({"wall": ["1m"] * 135, "dice": [[1, 1], [1, 1]], "moves": []}), "/hands/0/wall", "wrong_count"),
        (record({"wall": ["1m"] * 136, "dice": [[1, 7], [1, 1]], "moves": []}), "/hands/0/dice/0/1", "invalid_value"),
        (record({"showdown": SHOWN | {"tiles": ["1m", "xx"]}}), "/hands/0/showdown/tiles/1", "unknown_tile"),
        (record({"showdown": SHOWN | {"winning_tile": None}}), "/hands/0/showdown/winning_tile", "required"),
        (record({"showdown": SHOWN | {"horses": "1m"}}), "/hands/0/showdown/horses", "not_in_variant"),
        (record({"showdown": SHOWN | {"rules": {}}}), "/hands/0/showdown/rules", "unknown_key"),
        (record({"showdown": SHOWN | {"tiles": ["中"] * 201}}), "/hands/0/showdown/tiles", "wrong_count"),
        (record({"showdown": SHOWN | {"tiles": "中" * 1001}}), "/hands/0/showdown/tiles", "wrong_count"),
        (record({"winner": 0}), "/hands/0/claim", "required"),
        (record({"winner": 0, "claim": {}}), "/hands/0/claim", "required"),
        ({"players": PLAYERS}, "/hands", "required"),
        (record(EXHAUSTED, totals=[0, 0, 0, 0]), "/totals", "mixed_evidence"),
        ({"players": PLAYERS, "totals": [1, -1]}, "/totals", "wrong_count"),
        ({"players": PLAYERS, "totals": []}, "/totals", "wrong_count"),
        ({"players": ["A"], "totals": [0]}, "/players", "invalid_value"),
        ({"players": list(map(str, range(33))), "totals": [0] * 32}, "/players", "invalid_value"),
        ({"players": ["A", "B"], "totals": [1.5, 0]}, "/totals/0", "invalid_value"),
        (record(EXHAUSTED, players=[*PLAYERS, "E"]), "/players", "invalid_value"),
        (record({"claim": {"points": 5}}), "/hands/0", "no_evidence"),
        (record({"claim": {"points": 5, "deltas": [15, -5, -5, -5]}}), "/hands/0/winner", "required"),
        (record(EXHAUSTED | {"streak": 1}), "/hands/0/dealer", "required"),
        (record(EXHAUSTED | {"dealer": 0, "streak": 10_001}), "/hands/0/streak", "value_too_large"),
        (record(EXHAUSTED | {"dealer": 0, "streak": 1}, rules=HONGZHONG), "/hands/0/streak", "not_in_variant"),
        (record(EXHAUSTED, rules=HONGZHONG, first_streak=1), "/first_streak", "not_in_variant"),
        (record({"showdown": {"seat": 0, "tiles": "E"}}, rules=HONGZHONG), "/hands/0/showdown/tiles", "unknown_tile"),
        (
            record({"wall": ["C"] * 112, "moves": [], "horses": "1m"}, rules=HONGZHONG),
            "/hands/0/horses",
            "mixed_evidence",
        ),
        (
            record(EXHAUSTED | {"kong_payments": [{"seat": 1, "from": 1}]}, rules=HONGZHONG),
            "/hands/0/kong_payments/0/from",
            "own_kong",
        ),
        (b"", "", "invalid_json"),
        (b"[]", "", "invalid_value"),
        (b'{"players": [', "", "invalid_json"),
        (b'{"title": NaN}', "", "invalid_json"),
        (b'{"title": "\\ud800"}', "", "invalid_json"),
        (b'{"title": "\xff"}', "", "invalid_encoding"),
        (b'{"metadata": {"a": 1e999}}', "", "invalid_json"),
        (b"[" * 5000 + b"]" * 5000, "", "too_deep"),
        (b" " * (8 * 1024 * 1024 + 1), "", "too_large"),
        (b'{"hands": [' + b"{}," * 500_000 + b"{}]}", "", "too_large"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_fault_has_its_pointer_and_code(data, pointer, code):
    assert faults(data) == [(pointer, code)]


def test_values_at_the_limits_are_read():
    names = ["名" * 100, "B", "C", "D"]
    data = record(
        *[LOG | {"moves": moves("0 win") * 500}] * 256, players=names, first_streak=10_000, metadata=nested(31)
    )
    assert len(engine.verify(engine.read_record(data)).hands) == 256


def test_every_fault_is_reported_at_once():
    hand = LOG | {"deal": [*DEAL[:3], "1m"], "moves": moves("7 discard 1m, 0 discard 5z"), "clam": {}}
    assert sorted(faults(record(hand, {"winner": "East"}, rules={"max_pung": 1}, title=5))) == [
        ("/hands/0/clam", "unknown_key"),
        ("/hands/0/deal/3", "wrong_count"),
        ("/hands/0/moves/0/seat", "invalid_value"),
        ("/hands/0/moves/1/tile", "unknown_tile"),
        ("/hands/1/winner", "invalid_value"),
        ("/rules/max_pung", "unknown_key"),
        ("/title", "invalid_value"),
    ]


def test_a_flood_of_faults_is_cut_short_and_says_so():
    found = faults(record(*[LOG | {"moves": moves("7 win") * 400}] * 2))
    assert (len(found), found[-1]) == (501, ("", "too_many_faults"))


def test_a_misspelt_key_is_told_the_nearest():
    with pytest.raises(engine.Unreadable, match=r"“max_pung” is not known here\. The nearest known key is “max_pungs”"):
        engine.read_record(record(EXHAUSTED, rules={"max_pung": 1}))


def test_a_syntax_error_names_its_place():
    with pytest.raises(engine.Unreadable, match="line 2, column 10"):
        engine.read_record('{\n  "title"：“x”}'.encode())


@pytest.mark.parametrize(
    ("text", "pointer"),
    [
        ('"title": "a", "title": "b"', "/title"),
        ('"title": "a", "\\u0074itle": "\\u003a"', "/title"),
        ('"first_dealer": 1, "first_dealer": 0', "/first_dealer"),
        ('"rules": {"max_pungs": 1, "max_pungs": 2}', "/rules/max_pungs"),
        ('"metadata": {"a": [{"b": 1, "b": 1}]}', "/metadata/a/0/b"),
    ],
)
def test_duplicate_keys_are_refused(text, pointer):
    assert faults(f"{json.dumps(record(EXHAUSTED))[:-1]}, {text}}}".encode()) == [(pointer, "duplicate_key")]


def test_other_limits_can_be_set():
    assert faults(example("mis-scored-game"), engine.read_record, engine.Limits(hands=1)) == [
        ("/hands", "too_many_hands")
    ]


def test_a_clubs_rules_are_read_for_their_variant():
    assert engine.read_rules({"horses": 2}, "hongzhong") == {"horses": 2}
    assert faults({"variant": "hongzhong"}, engine.read_rules, "zongyang") == [("/variant", "not_in_variant")]


def test_a_refusal_shows_the_control_character_however_late_it_comes():
    with pytest.raises(engine.Unreadable, match=r"x\\tend"):
        engine.read_record(record({"exhausted": True}, title="x" * 80 + "\tend"))


def test_whole_numbers_may_be_written_with_a_point():
    def read(number):
        hand = {"winner": number(1), "claim": {"points": number(14)}}
        return engine.canonical_json(engine.read_record(record(hand, rules={"points": {"hard": number(2)}})))

    assert read(float) == read(int)
    assert engine.read_record(record(EXHAUSTED, rules={"max_pungs": 2.0})).rules == {"max_pungs": 2}
    assert faults(record({"winner": 1.0, "claim": {"points": 1.5}})) == [("/hands/0/claim/points", "invalid_value")]
    assert faults(record(EXHAUSTED, rules={"max_pungs": 2.0}, title=1)) == [("/title", "invalid_value")]


@pytest.mark.parametrize(
    ("key", "nearest"), [("max_pongs", "max_pungs"), ("Minimum", "minimum_points"), ("colour", None)]
)
def test_a_known_key_is_offered_only_when_one_is_near(key, nearest):
    with pytest.raises(engine.Unreadable) as refusal:
        engine.read_record(record(EXHAUSTED, rules={key: 1}))
    assert [fault.message.params.get("nearest") for fault in refusal.value.faults] == [nearest]
