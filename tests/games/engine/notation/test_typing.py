"""Simulated games, typed without the writer and with every short cut that the notation allows."""

from itertools import groupby
from random import Random

from games import engine
from games.engine.simulation import hide_tiles, simulate_game
from tests.games.engine.notation.logs import read

NAMES = ["老胡", "小东", "Ann Lee", "阿北2"]
SEATS = [["East", "South", "West", "North"], ["东家", "南家", "西家", "北家"], NAMES]
CHINESE = dict(zip(["draw", "discard", "pung", "kong", "bonus", "win"], "摸打碰杠补胡", strict=True))


def typed_hand(rng, number, hand, verdict, chinese):
    def tiles(*names):
        spelled = [name if name == "?" or rng.random() < 0.3 else engine.tile_name(name, "zh") for name in names]
        return "".join(spelled) if chinese else " ".join(names)

    def seat(number):
        return rng.choice([SEATS[chinese], NAMES])[number]

    def field(english, in_chinese, value):
        return f"{in_chinese}：{value}" if chinese else f"{english}: {value}"

    yield f"第{number}局" if chinese else f"Hand {number}"
    yield field("Indicator", "翻牌", tiles(hand.indicator))
    yield from (f"{seat(at)}:{tiles(*held)}" for at, held in enumerate(hand.deal) if set(held) != {"?"})
    written = [pair for pair in zip([None, *hand.moves], hand.moves, strict=False) if pair[1].tile != "?"]
    for mover, turn in groupby(written, key=lambda pair: pair[1].seat):
        words = [seat(mover)]
        for before, move in turn:
            words.append(CHINESE[move.type] if chinese else move.type)
            is_claim = move.type in ("pung", "kong") and before and before.type == "discard"
            if move.tile and not is_claim and move.type != "bonus":
                words.append(tiles(move.tile))
        yield ("" if chinese else " ").join(words)
    if hand.shown:
        yield field("Shown", "亮牌", tiles(*hand.shown))
    yield field("Claim", "报分", verdict.points)


def test_a_game_from_one_camera_keeps_its_verdict():
    rng = Random(4)
    for game in range(24):
        whole = simulate_game(rng, hands=4, players=NAMES, evidence="moves")
        record, chinese = hide_tiles(whole, rng.randrange(4).__ne__), bool(game % 2)
        verdict = engine.verify(record)
        lines = [f"玩家：{'，'.join(NAMES)}"]
        for number, (hand, judged) in enumerate(zip(record.hands, verdict.hands, strict=True), 1):
            lines += typed_hand(rng, number, hand, judged, chinese)
        assert engine.verify(read("\n".join(lines))) == verdict
