"""The 34 kinds of tile (T1), numbered 0 to 33: their parts in a hand (T2 to T6), and how people spell them."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import TypeAlias

from msgspec import Struct

from games.engine.texts import Message, excerpt

Tile: TypeAlias = int

SUITS = "mps"
NAMES: tuple[str, ...] = (*(f"{rank}{suit}" for suit in SUITS for rank in range(1, 10)), *"ESWNCFP")
TILES: dict[str, Tile] = {name: tile for tile, name in enumerate(NAMES)}
# B1: a tile that nobody saw. It is no kind, so it has no place in `NAMES` or in a list of counts.
UNSEEN = "?"
UNSEEN_TILE: Tile = len(NAMES)
_NAMES_AND_UNSEEN = (*NAMES, UNSEEN)
_PLACES = TILES | {UNSEEN: UNSEEN_TILE}
EAST, SOUTH, WEST, NORTH, RED, GREEN, WHITE = range(27, 34)
COPIES = 4
_POSSIBLE_COUNTS = frozenset(range(COPIES + 1))

# A tile's family is `tile // 9`: one of the three suits, or the honours.
HONOURS = 3
FAMILIES = range(4)


class Roles(Struct, frozen=True):
    """Which kinds are special in one hand."""

    wild: Tile
    bonus: Tile | None
    red_stands_in: bool
    indicator: Tile | None


def names_of(tiles: Iterable[Tile]) -> list[str]:
    return [_NAMES_AND_UNSEEN[tile] for tile in tiles]


def optional_name(tile: Tile | None) -> str | None:
    return None if tile is None else _NAMES_AND_UNSEEN[tile]


def in_order(names: Iterable[str]) -> list[str]:
    return sorted(names, key=_PLACES.__getitem__)


def count_tiles(tiles: Iterable[Tile]) -> list[int]:
    counts = [0] * len(NAMES)
    for tile in tiles:
        counts[tile] += 1
    return counts


def list_tiles(counts: list[int]) -> list[Tile]:
    return [tile for tile, count in enumerate(counts) if count for _ in range(count)]


def fifth_copy(counts: list[int]) -> Tile | None:
    return None if _POSSIBLE_COUNTS.issuperset(counts) else counts.index(max(counts))


_RANKS = {
    sign: rank
    for rank, signs in enumerate(
        ["0零", "1一壹幺么", "2二贰貳两兩", "3三叁參叄", "4四肆", "5五伍", "6六陆陸", "7七柒", "8八捌", "9九玖"]
    )
    for sign in signs
}
_SUITS = {sign: suit for suit, signs in {"m": "mw万萬", "p": "p筒饼餅", "s": "s条條索"}.items() for sign in signs}
_WORDS = {
    word: TILES[name]
    for name, words in {
        "E": "e 东风 東風 东 東",
        "S": "s 南风 南風 南",
        "W": "w 西风 西風 西",
        "N": "n 北风 北風 北",
        "C": "c 红中 紅中 中",
        "F": "f 发财 發財 发 發",
        "P": "p 白板 白",
        "1s": "幺鸡 幺雞 么鸡 么雞",
    }.items()
    for word in words.split()
}
_UNICODE_ORDER = [*"ESWNCFP", *(f"{rank}{suit}" for suit in "msp" for rank in range(1, 10))]
_WORDS |= {chr(0x1F000 + offset): TILES[name] for offset, name in enumerate(_UNICODE_ORDER)}
_WORDS[UNSEEN] = UNSEEN_TILE

_TOKEN = re.compile(
    "[\\s,、\ufe0e\ufe0f]+"
    f"|(?P<word>{'|'.join(map(re.escape, sorted(_WORDS, key=len, reverse=True)))})"
    f"|(?P<ranks>[{''.join(_RANKS)}]+)(?P<suit>[{''.join(_SUITS)}zt])?"
    "|(?P<unknown>.)"
)


class UnknownTileError(ValueError):
    """Text that does not spell tiles."""

    def __init__(self, message: Message) -> None:
        super().__init__(str(message))
        self.message = message


def parse_tiles(spelling: str | list[str], *, unseen: bool = False) -> list[Tile]:
    """The tiles in a string such as "123m 55p EEE", or in a list of names. With `unseen`, "?" is read too."""
    words = spelling.split() if isinstance(spelling, str) else spelling
    try:
        return [TILES[word] for word in words]
    except KeyError:
        tiles = [tile for word in words for tile in _parse_word(word)]
    if not unseen and UNSEEN_TILE in tiles:
        raise UnknownTileError(Message("tile.unseen"))
    return tiles


def parse_tile(spelling: str, *, unseen: bool = False) -> Tile:
    if spelling in TILES:
        return TILES[spelling]
    tiles = _parse_word(spelling)
    if len(tiles) != 1:
        raise UnknownTileError(Message("tile.not_one", text=excerpt(spelling), count=len(tiles)))
    if not unseen and tiles[0] == UNSEEN_TILE:
        raise UnknownTileError(Message("tile.unseen"))
    return tiles[0]


def optional_tile(name: str | None) -> Tile | None:
    return None if name is None else parse_tile(name)


def _parse_word(word: str) -> tuple[Tile, ...]:
    return _read_short_word(word) if len(word) <= 32 else _read_word(word)  # long ones would bloat the memo


def _read_word(word: str) -> tuple[Tile, ...]:
    tiles: list[Tile] = []
    for token in _TOKEN.finditer(unicodedata.normalize("NFKC", word).lower()):
        if token["word"]:
            tiles.append(_WORDS[token["word"]])
        elif token["suit"]:
            tiles += (_numbered_tile(_RANKS[sign], token["suit"]) for sign in token["ranks"])
        elif token["ranks"]:
            raise UnknownTileError(Message("tile.no_suit", digits=excerpt(token["ranks"]), text=excerpt(word)))
        elif token["unknown"]:
            raise UnknownTileError(Message("tile.unknown", text=excerpt(word)))
    return tuple(tiles)


_read_short_word = lru_cache(maxsize=4096)(_read_word)


def _numbered_tile(rank: int, suit: str) -> Tile:
    if suit == "t":
        raise UnknownTileError(Message("tile.ambiguous_suit", rank=rank))
    if suit == "z" and rank in (5, 7):
        raise UnknownTileError(Message("tile.ambiguous_dragon", rank=rank))
    if suit == "z" and rank == 6:
        return GREEN
    if suit == "z" and 1 <= rank <= 4:
        return TILES["ESWN"[rank - 1]]
    if suit == "z" or rank == 0:
        raise UnknownTileError(Message("tile.unknown", text=f"{rank}{suit}"))
    return TILES[f"{rank}{_SUITS[suit]}"]
