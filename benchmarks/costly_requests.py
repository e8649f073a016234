"""The costliest bodies known that stay within the default limits, each aimed at one part of the reader or engine."""

import json
from collections.abc import Callable, Iterator
from itertools import product
from typing import Any

from games import engine

LIMITS = engine.Limits()
PLAYERS = ["Simulated A", "Simulated B", "Simulated C", "Simulated D"]
DEAL = ["123567m 234678p 4s E", "NNN FF 1122s 44s 99m", "55566677788s 99p", "SSSS WWW PP CC 11p"]
MOST_VALUES = 1_000_000

# Four wilds and red dragons give the most readings. Where a straight or a wait drops items, each must be laid out.
_ITEMS = [item for item in engine.ITEM_IDS if item != "horses"]
_EXCLUDES = {"excludes": dict.fromkeys(("any_tile_wait", "straight", "direct_call"), _ITEMS * 3)}
_TANGLES = ("7777m CC 12345689m", "7777m CCCC 123456m")


def encoded(value: object) -> bytes:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode()


def record(hands: list[Any], **more: object) -> bytes:
    return encoded({"players": PLAYERS, "hands": hands, **more})


def logged(moves: list[Any], **more: object) -> dict[str, Any]:
    return {"indicator": "3s", "deal": DEAL, "moves": moves, **more}


def costly_records() -> Iterator[tuple[str, bytes]]:
    move = {"type": "discard", "seat": 0, "tile": "E"}
    longest = [logged([move] * LIMITS.moves)] * LIMITS.hands
    yield "every move allowed", record(longest)
    yield "a duplicate key at the end", record(longest)[:-1] + b',"title":"a","title":"b"}'
    yield "a fault at the end of each hand", record([logged([*[move] * 499, {**move, "seat": 7}])] * LIMITS.hands)
    yield "unknown keys", record([logged([{**move, "metadata" * 8: 1}] * LIMITS.moves)] * 100)
    small = {**move, "metadata": {"at": "1e:"}}
    yield "metadata on every move", record([logged([small] * 470)] * LIMITS.hands)
    numbers: dict[str, Any] = {"note": "1e", "numbers": [0] * 5000}
    for _ in range(24):
        numbers = {"/~" * 100: numbers}
    yield "deep metadata of numbers", record([logged([{**move, "metadata": numbers}] * (MOST_VALUES // 5000))])
    lists: dict[str, Any] = {"lists": [[0]] * 1200}
    for _ in range(24):
        lists = {"/~" * 100: lists}
    yield (
        "deep metadata with a duplicate key",
        record([logged([{**move, "metadata": lists}] * 200)])[:-1] + b',"hands":1}',
    )

    gaps = ("".join(gap) for gap in product(" ,、\u3000", repeat=12))
    spelt = [logged([{**move, "tile": f"{next(gaps)}東風"} for _ in range(450)]) for _ in range(LIMITS.hands)]
    yield "a new spelling for each move", record(spelt)
    showdowns = [{"seat": 0, "tiles": next(gaps) + "c" * 980, "horses": next(gaps) + "c" * 980} for _ in spelt]
    yield "long spellings", record([{"showdown": shown} for shown in showdowns], rules={"variant": "hongzhong"})
    listed = [
        {"seat": 0, **{key: [next(gaps) + "中" for _ in range(200)] for key in ("tiles", "horses")}} for _ in spelt
    ]
    yield "lists of spellings", record([{"showdown": shown} for shown in listed], rules={"variant": "hongzhong"})
    yield "a list with a fault at its end", record([{"wall": [*["e"] * MOST_VALUES, 1]}])

    claim = {"deltas": [1, 2, 3, 4], "items": dict.fromkeys(_ITEMS, 2)}
    for tiles in _TANGLES:
        hands = [{"showdown": {"seat": 0, **_tangle(tiles)}, "claim": claim}] * LIMITS.hands
        yield f"{tiles} with excludes", record(hands, rules=_EXCLUDES)
    yield "false wins to repair", record(_false_wins(), rules={**_EXCLUDES, "minimum_points": 10_000})
    yield from _costly_texts()


def _false_wins() -> list[Any]:
    """Each wrong tile is tried as every other, and each try ends in scoring a hand of many readings."""
    win = [{"type": "win", "seat": 0}]
    deals = [[tiles, *["?" * 13] * 3] for tiles in reversed(_TANGLES)]
    return [{"indicator": "6m", "streak": 0, "deal": deals[hand % 2], "moves": win} for hand in range(LIMITS.hands)]


def _costly_texts() -> Iterator[tuple[str, bytes]]:
    def text(line: Callable[[int], str], lines: int = LIMITS.moves // 2) -> bytes:
        hands = (
            "hand\nindicator: 3s\n" + "".join(line(hand * lines + at) for at in range(lines))
            for hand in range(LIMITS.hands)
        )
        return ("players: A, B, C, D\n" + "".join(hands)).encode()

    gaps = ("".join(gap) for gap in product(" ,、;", repeat=9))
    yield "text: every line different", text(lambda at: f"D 打 東風{next(gaps)}\n", LIMITS.moves)
    yield (
        "text: a time on every line",
        text(lambda at: f"{'ABCD'[at % 4]} discard 1m @{at // 3600}:{at // 60 % 60}:{at % 60}\n"),
    )
    yield "text: metadata on every move", text(lambda at: f'East draw E {{"at":{at}}}\n', 470)
    yield "text: a fault at the end of long lines", text(lambda at: f"East {'win ' * 4000}{at}\n", 1)
    yield "text: blank lines", text(lambda at: "\n#\n\n" * 30)
    yield "text: long unknown lines", text(lambda at: f"{at}{'d' * 15_000}:\n", 2)
    yield "text: long tiles", text(lambda at: f"East draw {at:0>9}{'1' * 15_000}m\n", 2)


def costly_hands() -> Iterator[tuple[str, dict[str, Any]]]:
    for tiles in _TANGLES:
        yield f"{tiles} with excludes", {**_tangle(tiles), "rules": _EXCLUDES}
    yield "a list with a fault at its end", {"tiles": [*["e"] * MOST_VALUES, 1]}
    yield "unknown house rules", {"tiles": "", "rules": {f"{key:x}": 0 for key in range(700_000)}}


def _tangle(tiles: str) -> dict[str, Any]:
    return {"indicator": "6m", "tiles": tiles, "winning_tile": "C", "bonus_tiles": 4, "chain": 4}
