from random import Random

import pytest

from games import engine
from tests.effort import how_many
from tests.games.engine.notation.logs import CHINESE, ENGLISH, UNSEEN_HAND, read


def faults(text, *limits):
    with pytest.raises(engine.Unreadable) as refusal:
        read(text, *limits)
    return refusal.value.faults


@pytest.mark.parametrize(
    ("old", "new", "place", "code", "expected"),
    [
        ("discard 9s", "discard 9x", (6, 15), "unknown_tile", "has no suit"),
        ("discard 9s", "discard 7z", (6, 15), "unknown_tile", "Write C for red"),
        ("discard 9s", "discard 89s", (6, 15), "unknown_tile", "Expected one tile"),
        ("discard 9s", "discard ?", (6, 15), "unknown_tile", "dealt or drawn"),
        ("discard 9s", "discard", (6, 14), "required", "tile that was discarded"),
        ("discard 9s", "throw 9s", (6, 7), "unknown_action", "draw, discard, pung"),
        ("discard 9s", "discard 9s 1m", (6, 18), "unknown_action", "at most one tile"),
        ("discard 9s", "discard 9s @noon", (6, 18), "invalid_value", "@12:40"),
        ("discard 9s", "discard 9s {1}", (6, 19), "invalid_value", "JSON"),
        ("South discard 9s", "South", (6, 6), "unknown_action", "after the seat"),
        ("South discard", "Bob discard", (6, 1), "unknown_seat", "A, B, C, D"),
        ("South discard", "discard", (6, 1), "invalid_line", "seat or a player"),
        ("South discard 9s", "good game", (6, 1), "invalid_line", "Expected a field"),
        ("draw F", "draw", (8, 11), "required", "or ? if"),
        ("draw F bonus", "draw F kong", (8, 18), "required", "kong's tile"),
        ("draw E win", "draw E win 1m", (8, 30), "invalid_value", "draw 5m win"),
        ("draw E win", "draw ? win\nshown: 12346789m 234p 4s EE", (8, 24), "required", "not named"),
        ("234p EN", "23p? EN", (8, 26), "required", "shown:"),
        ("234p EN", "234t EN", (4, 20), "unknown_tile", "条 or 筒"),
        ("234p EN", "234p", (4, 7), "wrong_count", "found 12"),
        ("234p EN", "234p E", (4, 7), "wrong_count", "14 tiles are expected"),
        ("indicator: 3s", "indicater: 3s", (3, 1), "unknown_field", "“indicator”"),
        ("indicator: 3s", "", (2, 1), "required", "indicator"),
        ("indicator: 3s", "indicator: 3s\nindicator: 4s", (4, 1), "duplicate_field", "line 3"),
        ("indicator: 3s", "indicator: 3s\ndealer: West", (4, 9), "dealer_conflict", "14 tiles"),
        ("claim: 18", "claim: many", (9, 8), "invalid_value", "whole number"),
        ("claim: 18", "claim: 18 6", (9, 8), "invalid_value", "each seat's payment"),
        ("claim: 18", "claim: -18", (9, 8), "invalid_value", "from 0"),
        ("claim: 18", "winner: West", (9, 9), "mixed_evidence", "this seat's win"),
        ("claim: 18", "chain: 1", (9, 8), "mixed_evidence", "without moves"),
        ("claim: 18", "hand 2", (9, 1), "no_evidence", "Expected moves"),
        ("claim: 18", "players: E F G H", (9, 1), "second_game", "import"),
        ("claim: 18", "played_at: yesterday", (9, 12), "invalid_time", "year"),
        ("claim: 18", "rules: max_pungs=2 max_pung=2", (9, 20), "unknown_key", "“max_pungs”"),
        ("claim: 18", "rules: max_pungs=2 max_pungs=3", (9, 20), "duplicate_key", "twice"),
        ("claim: 18", "rules: max_pungs=9", (9, 8), "invalid_value", "0 to 4"),
        ("claim: 18", "rules: friendly", (9, 8), "invalid_value", "max_pungs=2"),
        ("A, B, C, D", "A, B, C, D, E", (1, 10), "invalid_value", "2 to 4 names"),
        ("A, B, C, D", "A, B, C, A", (1, 10), "duplicate_player", "twice"),
        ("players: A, B, C, D", "", (2, 1), "required", "players: A, B, C, D"),
    ],
)
def test_a_fault_names_its_place_quotes_the_line_and_says_what_was_expected(old, new, place, code, expected):
    text = ENGLISH.replace(old, new)
    [fault] = faults(text)
    assert ((fault.line, fault.column), fault.code) == (place, code)
    quoted, (line, column) = text.splitlines()[place[0] - 1], place
    assert all(part in fault.message.text("en") for part in (f"Line {line}, column {column}", quoted, expected))
    assert all(part in fault.message.text("zh") for part in (f"第 {line} 行第 {column} 列", quoted))


def test_every_bad_line_is_reported_at_once():
    text = CHINESE.replace("打 9条", "打 9").replace("北家 碰", "北家 撞").replace("\n", "\r\n")
    assert [(fault.line, fault.column) for fault in faults(text)] == [(9, 6), (10, 4)]


def test_bytes_that_are_not_text_name_their_line():
    with pytest.raises(engine.Unreadable, match="Line 6, column 15"):
        engine.read_record(ENGLISH.encode().replace(b"9s", b"\xff"))


def test_an_illegal_move_names_its_line():
    log = engine.read_log(CHINESE.replace("东家 打 北", "东家 打 5万").encode())
    error = log.with_lines(engine.verify(log.record)).hands[0].error
    assert (error.code, error.move, error.line) == ("tile_not_held", 0, 8)
    assert error.message.text("zh") == "第 8 行：东家打出五万，但手里没有这张牌。"
    explained = log.with_lines(engine.explain_record(log.record)).hands[0]
    assert (explained.obstacle, explained.repairs[0].line) == (error, 8)


def test_a_fault_of_no_move_names_the_nearest_line():
    log = engine.read_log(f"{UNSEEN_HAND}dealer: West\nWest discard 1m".encode())
    error = log.with_lines(engine.verify(log.record)).hands[0].error
    assert (error.code, error.line) == ("wrong_dealer", 3)


@pytest.mark.parametrize(
    ("limit", "text", "code"),
    [
        ({"record_bytes": 100}, ENGLISH, "too_large"),
        ({"hands": 1}, ENGLISH + "hand 2\nexhausted", "too_many_hands"),
        ({"moves": 7}, ENGLISH, "too_many_moves"),
        ({"moves": 8}, ENGLISH, "too_many_moves"),  # the draw that is left out counts
        ({"name_length": 3}, ENGLISH.replace("D\n", "Dana\n"), "name_too_long"),
        ({"rule_value": 5}, ENGLISH + "rules: base_points=6", "value_too_large"),
        ({"metadata_bytes": 10}, CHINESE, "metadata_too_large"),
        ({"depth": 5}, ENGLISH + 'metadata: {"a": [[[[1]]]]}', "too_deep"),
        ({}, ENGLISH + "metadata: " + '{"a":' * 5000, "invalid_value"),
        ({}, ENGLISH + 'metadata: {"a": 1, "a": 2}', "duplicate_key"),
        ({}, ENGLISH + "title: " + "x" * 60_000, "invalid_line"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 else "",
)
def test_the_limits_are_those_of_json(limit, text, code):
    assert [fault.code for fault in faults(text, engine.Limits(**limit))] == [code]


def test_damaged_text_is_read_or_refused_and_never_crashes():
    rng = Random(1)
    showdown = (
        "玩家: 甲 乙 丙 丁\n规则: 红中\n胡家: 乙\n亮牌: 123456789万中中\n副露: 碰 1筒\n翻码: 1234万\n杠分: 甲 杠 乙"
    )
    paper = 'players: A B C D\nwinner: A\nclaim: 3\nitems: win=1\nmetadata: {"a": 1}\nhand\ndice: 1 2 3 4\nwall: 1m'
    samples = [CHINESE, ENGLISH, showdown, paper, "players: A B\ntotals: 1 -1\nrules: points.hard=2"]
    pieces = [*" ".join(samples).split(), *'\n\n\n :：#@?{}[]"=.,、-\\\0İ\u2028\ud7ff', "9" * 30, "null", "1e999"]
    outcomes = set()
    for _ in range(how_many(400, 3000)):
        text = rng.choice(samples)
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(text))
            text = text[:at] + rng.choice(["", rng.choice(pieces)]) + text[at + rng.choice([0, 1, 4]) :]
        try:
            log = engine.read_log(text.encode())
        except engine.Unreadable as refusal:
            answer = refusal.faults
            assert all(fault.line for fault in answer) or not engine.is_text(text.encode()), text
        else:
            answer = log.with_lines(engine.verify(log.record))
            assert read(engine.write_text(log.record, "zh")) == log.record, text
        outcomes.add(type(answer))
        assert engine.to_json(answer, "zh")
    assert outcomes == {list, engine.Verdict}
