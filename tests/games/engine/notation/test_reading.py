import re
from random import Random

import pytest
from msgspec.structs import replace

from games import engine
from games.engine.simulation import simulate_game
from tests.games.engine.notation.logs import CHINESE, ENGLISH, UNSEEN_HAND, played, read

MOVES = "0 discard N, 1 draw ?, 1 discard 9s, 3 pung 9s, 3 discard W, 0 draw F, 0 bonus F, 0 draw E, 0 win"


def full_width(text):
    return text.translate({code: code + 0xFEE0 for code in range(0x21, 0x7F)} | {0x20: 0x3000})


@pytest.mark.parametrize("text", [CHINESE, ENGLISH])
def test_a_log_from_one_camera(text):
    record = read(text)
    assert played(text) == MOVES
    assert record.hands[0].deal[1:] == [["?"] * 13] * 3
    hand = engine.verify(record).hands[0]
    assert (hand.status, hand.evidence, hand.winner, hand.points) == ("verified", "observed", 0, 18)


def test_a_games_fields():
    record = read(CHINESE + "标题：周六 夜场：Ａ桌 # 备注")
    assert (record.players, record.rules) == (list("甲乙丙丁"), {"max_pungs": 2})
    assert (record.played_at, record.title) == ("2026-03-14 19:30", "周六 夜场：Ａ桌")


@pytest.mark.parametrize(
    "typed",
    [
        full_width,
        str.upper,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: "\ufeff\n# remark\n" + text.replace("\n", " \n\n\t").replace(" ", "\xa0"),
        lambda text: text.replace(": ", "："),
        lambda text: re.sub("(?m)^(indicator|claim|East|翻牌|报分|东家):", r"\1", text),
        lambda text: re.sub("(?m)^(East|South|North|.家) ", r"\1: ", text),
        lambda text: re.sub("(?m)^(hand 1|第1局)$", "", text),
        lambda text: re.sub("(?m)^(hand 1|第1局)$", "-----\n== 第 一 局 ==", text),
        lambda text: re.sub("(?m)^(East|东家)", "A" if "East" in text else "甲", text),
        lambda text: re.sub("(?<=[东南北])家", "", re.sub("(?m)^(E|S|N)(ast|outh|orth)", r"\1", text)),
        lambda text: text.replace("9s\nNorth", "9s, North").replace("9条\n北家", "9条，北家"),
        lambda text: text.replace("9条", "九索。").replace("9s", "9 s.").replace("打 西", "打🀂\ufe0f"),
        lambda text: text.replace("摸 东 胡", "自摸 东风").replace("win", "wins E").replace("18", "18分"),
        lambda text: text.replace("补", "补花 发财").replace("bonus", "bonus F").replace("pung ", "pung 9s "),
        lambda text: text + "West: ?\nwinner: East\nshown:\ntitle:",
    ],
)
@pytest.mark.parametrize("text", [CHINESE, ENGLISH], ids=["zh", "en"])
def test_ways_of_typing_give_the_same_hand(text, typed):
    assert read(typed(text)).hands == read(text).hands


def test_chinese_needs_no_spaces():
    header, _, hand = CHINESE.partition("第1局")
    assert read(header + "第1局" + hand.replace(" ", "")) == read(CHINESE)


@pytest.mark.parametrize(
    ("line", "names"),
    [
        ("Li Lei, Han Mei,Jim , Ann Wu,", ["Li Lei", "Han Mei", "Jim", "Ann Wu"]),
        ("小 王、老李，阿三、Ｄ", ["小 王", "老李", "阿三", "Ｄ"]),
        ("甲、乙、丙、丁。", ["甲", "乙", "丙", "丁"]),
        ("甲\u3000乙\t丙  丁 # 4人, 东起", ["甲", "乙", "丙", "丁"]),
        ('"A, Jr" "#2" O"Neil D', ["A, Jr", "#2", 'O"Neil', "D"]),
    ],
)
def test_names(line, names):
    assert read(f"players: {line}\nexhausted").players == names


@pytest.mark.parametrize(
    ("names", "line", "expected"),
    [
        ("老胡 胡 小王 小王子", "胡打3万", "1 discard 3m"),
        ("老胡 胡 小王 小王子", "小王子打3万", "3 discard 3m"),
        ("阿 阿打 丙 丁", "阿打3万", "0 discard 3m"),
        ("南 东 东家老王 丁", "东打东", "1 discard E"),
        ("南 东 东家老王 丁", "东家老王 打 东", "2 discard E"),
        ("玩家1 玩家2 玩家3 玩家4", "玩家3打1万", "2 discard 1m"),
        ("Al, Al Win, Eastwood, N", "al win DISCARD n", "1 discard N"),
        ("Al, Al Win, Eastwood, N", "Eastwood discard E", "2 discard E"),
        ("ann, Ann, C, D", "Ann discard C", "1 discard C"),
        ("South, East, Wall, D", "East discard C", "0 discard C"),
        ("South, East, Wall, D", "Wall: discard C", "2 discard C"),
    ],
)
def test_a_name_may_look_like_any_other_word(names, line, expected):
    assert played(f"players: {names}\nindicator: 3s\n{line}") == expected


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ("East discard 1m\nSouth pung discard 2m", "1 pung 1m, 1 discard 2m"),
        ("East discard 1m\nSouth kong discard 2m", "1 kong 1m, 1 draw ?, 1 discard 2m"),
        ("East discard 1m\nSouth kong 5p discard 2m", "1 draw ?, 1 kong 5p, 1 draw ?, 1 discard 2m"),
        ("East discard 1m\nSouth bonus bonus", "1 draw ?, 1 bonus F, 1 draw ?, 1 bonus F, 1 draw ?"),
        ("East discard 1m\nSouth draw discard 2m", "1 draw ?, 1 discard 2m"),
        ("East discard 1m\nSouth draw 3m discard 2m", "1 draw 3m, 1 discard 2m"),
        ("东家打了1万\n南家碰了，打了2万\n西家摸了3万", "1 pung 1m, 1 discard 2m, 2 draw 3m"),
        ("East discard 1m\nSouth chow", "1 chow 1m"),
        ("East discard 1m\nWest discard 2m", "2 discard 2m"),
        ("West bonus\nEast discard 1m", "2 draw ?, 0 discard 1m"),
        ("South: 1234567899m 123p\nEast discard 1m\nSouth discard 2m", "1 discard 2m"),
        ("South: 1234567899m 12p ?\nEast discard 1m\nSouth discard 2m", "1 draw ?, 1 discard 2m"),
        ("东家打1万\n南家补杠5筒", "1 draw ?, 1 bonus F, 1 draw ?, 1 kong 5p, 1 draw ?"),
        ("东家打1万\n南家碰补杠1万", "1 pung 1m, 1 kong 1m, 1 draw ?"),
    ],
)
def test_draws_and_tiles_that_are_left_out(lines, expected):
    assert played(UNSEEN_HAND + lines).partition(", ")[2] == expected


def test_the_bonus_tile_follows_the_indicator():
    assert played("players: A B C D\nEast bonus draw 1m\nindicator: C") == "0 bonus C, 0 draw 1m"


def test_a_wall_gives_the_draws_and_the_bonus_tile():
    record = simulate_game(Random(2), hands=6)
    text = re.sub(r" draw \S+|(?<=bonus) \S+", "", engine.write_text(record))
    assert engine.verify(read(re.sub(r"(?m)^\w+$", "", text))) == engine.verify(record)


def test_a_time_goes_to_the_first_move_of_its_line():
    moves = read(UNSEEN_HAND + "West bonus\n@0:05 East discard 1m\nSouth bonus discard 2m @1:02:03").hands[0].moves
    times = {index: move.metadata["video_time"] for index, move in enumerate(moves) if move.metadata}
    assert times == {2: "0:05", 3: "1:02:03"}


@pytest.mark.parametrize(
    ("before", "line", "dealer"),
    [
        ("", "", 0),
        ("first_dealer: West", "", 2),
        ("", "dealer: B", 1),
        ("", "North: ??????????????", 3),
        ("winner: West\nclaim: 5", "", 1),
        ("winner: East\nclaim: 5", "", 0),
        ("rules: winner_deals=yes\nwinner: West\nclaim: 5", "", 2),
        ("winner: West\nclaim: 5\nhand\nclaim: 1 -1 0 0\nhand\nexhausted", "", 1),
        ("dealer: North\nstreak: 2\nwinner: West\nclaim: 5", "", 0),
    ],
)
def test_the_dealer_holds_14_or_is_named_or_is_due(before, line, dealer):
    hand = read(f"players: A B C D\n{before}\nhand 9\nindicator: 3s\n{line}").hands[-1]
    assert [len(held) for held in hand.deal].index(14) == dealer


def test_the_dealer_due_can_follow_a_clubs_rules():
    text = b"players: A B C D\nwinner: West\nclaim: 5\nhand 2\nindicator: 3s\nWest discard 1m"
    log = engine.read_log(text, fill_rules=lambda record: replace(record, rules={"winner_deals": True}))
    assert (len(log.record.hands[1].deal[2]), log.record.rules) == (14, {})


@pytest.mark.parametrize(
    ("line", "rules"),
    [
        (
            "max_pungs = 2, Winner_Deals=TRUE; max_points=none",
            {"max_pungs": 2, "winner_deals": True, "max_points": None},
        ),
        ("封顶＝５０，补花算杠开：否", {"max_points": 50, "bonus_tile_blooms": False}),
        ("红中麻将 horses=2", {"variant": "hongzhong", "horses": 2}),
        ("wild_discard_points=1,2,3,4 base_points=1", {"wild_discard_points": [1, 2, 3, 4], "base_points": 1}),
        ('points={"hard": 2} chain_scales="both"', {"points": {"hard": 2}, "chain_scales": "both"}),
        ("points.hard=2 points.门清=1", {"points": {"hard": 2, "concealed": 1}}),
        ("excludes.full_flush=nine_tiles,缺门", {"excludes": {"full_flush": ["nine_tiles", "missing_suits"]}}),
    ],
)
def test_rules(line, rules):
    assert read(f"players: A B C D\nrules: {line}\nexhausted").rules == rules


@pytest.mark.parametrize(
    ("line", "points", "deltas"),
    [("6 points", 6, None), ("＋18，−6、-6 -6", None, [18, -6, -6, -6]), ("6 / 18 -6 -6 -6", 6, [18, -6, -6, -6])],
)
def test_claims(line, points, deltas):
    claim = read(f"players: A B C D\nwinner: A\nclaim: {line}").hands[0].claim
    assert claim == engine.Claim(points=points, deltas=deltas)


def test_one_hand_needs_no_players():
    text = "翻牌: 3条\n\n乙 打 1万\n西家 打 2万".encode()
    hand, lines = engine.read_hand_text(text, players=list("甲乙丙丁"), dealer=1)
    assert ([move.seat for move in hand.moves], lines) == ([1, 2, 2], [3, 4, 4])
    assert engine.read_hand(ENGLISH.encode()) == read(ENGLISH).hands[0]
    with pytest.raises(engine.Unreadable, match="dealer"):
        engine.read_hand(b"indicator: 3s\nSouth discard 1m")
