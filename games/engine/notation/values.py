"""Reads the value of each field (C2, C3, C8) into its JSON form."""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import msgspec

from games.engine.notation.lines import LineFault, SeatNames
from games.engine.notation.words import ANSWERS, MELDS, NONE, NOT_SEEN, PAID_BY, any_of, meanings, underscored
from games.engine.rules import ITEM_IDS, VARIANTS
from games.engine.texts import CATALOGUE, excerpt
from games.engine.tiles import UNSEEN, UnknownTileError, names_of, parse_tile, parse_tiles

DEALT_SIZES = (13, 14)
_LONGEST_LIST = 1000  # characters of tiles, figures, melds or payments: ample for a whole wall
_LONGEST_TILE = 32
_MOST_SETTINGS = 100

_QUOTED = r'"(?:[^"\\]++|\\.)*+"'
_NAME_BY_COMMAS = re.compile(rf"\s*+(?:(?P<quoted>{_QUOTED})\s*+(?![^,，、､])|[^,，、､]++)")
_NAME_BY_SPACES = re.compile(rf"(?P<quoted>{_QUOTED})(?!\S)|\S++")
_WORD = re.compile(r"[^ ,;、。/|()]+")
_LISTED = re.compile(r"[^,;、]+")
_NUMBER = re.compile(r"(?P<number>[+-]?[0-9]{1,12})(?:分|番|张|次|points?|pts?)?")
_UNITS = ("分", "番", "张", "次", "points", "point", "pts")
_SPACED_SUIT = re.compile(r"(?<=[0-9一二三四五六七八九]) +(?=[万萬筒饼餅条條索])")
_TILE_GAP = re.compile(r"[;。|/]|\.$")
_SETTING = re.compile(r"(?P<key>[^ ,;、=:]++) *+(?P<equals>[=:] *+)?")
_GAP = re.compile(r"[ ,;、。]*+")
_PLAIN_VALUE = re.compile(r"[^ ,;、。]*+")
_LIST_VALUE = re.compile(r"(?:[ ,/、]*+[^ ,;/、=:]++(?! *+[=:]))*+")
_MELD = re.compile(rf" *({any_of(meanings(MELDS))})(.*?)(?=[,;、]|{any_of(meanings(MELDS))}|$)[,;、]*")
_PAID_BY = re.compile(rf" *{any_of(PAID_BY)}? *")

_ANSWERS, _MELDS = meanings(ANSWERS), meanings(MELDS)
_ITEMS = {CATALOGUE[f"item.{item}"][1]: item for item in ITEM_IDS}
_OPTIONS = {words[1]: code[7:] for code, words in CATALOGUE.items() if re.fullmatch(r"option\.\w+", code)}
_OPTIONS["玩法"] = "variant"
_VARIANTS = {
    word: variant
    for variant in VARIANTS
    for chinese in [CATALOGUE[f"variant.{variant}"][1]]
    for word in (variant, chinese, chinese.removesuffix("麻将"))
}
_check_json = msgspec.json.Decoder().decode
_scan_json = json.JSONDecoder(object_pairs_hook=len, parse_int=len, parse_constant=int).raw_decode


class FieldValue(NamedTuple):
    """The text after a field's name, as typed and folded. `at` is where it starts in its line."""

    text: str
    folded: str
    at: int
    names: SeatNames

    def part(self, start: int, end: int | None = None) -> "FieldValue":
        folded = self.folded[start:end]
        start += len(folded) - len(folded.lstrip())
        end = start + len(folded.strip())
        return FieldValue(self.text[start:end], self.folded[start:end], self.at + start, self.names)

    def parts(self, pattern: re.Pattern[str]) -> list["FieldValue"]:
        self.check_length()
        return [part for found in pattern.finditer(self.folded) if (part := self.part(*found.span())).text]

    def check_length(self) -> None:
        if len(self.text) > _LONGEST_LIST:
            raise LineFault(self.at, "invalid_line.too_long", limit=_LONGEST_LIST)

    def expected(self, what: str) -> LineFault:
        return LineFault(self.at, f"invalid_value.{what}", text=excerpt(self.text))


class KeyValue(NamedTuple):
    """`key=value`. The key of `points.hard=2` has two steps."""

    path: tuple[str, ...]
    value: Any
    at: int


def json_at(line: str, start: int, offset: int = 0) -> tuple[msgspec.Raw, int]:
    """The JSON that starts here, left for the JSON reader to check, and where it ends."""
    try:
        end = _scan_json(line, start)[1]
        written = line[start:end].encode()
        _check_json(written)
    except (ValueError, RecursionError) as error:
        raise LineFault(offset + getattr(error, "pos", start), "invalid_value.json") from None
    return msgspec.Raw(written), end


def one_tile(spelling: str, at: int) -> str:
    """A tile's name, or "?"."""
    if len(spelling) > _LONGEST_TILE:
        raise LineFault(at, "tile.unknown", text=excerpt(spelling))
    try:
        return names_of([parse_tile(spelling.replace(" ", ""), unseen=True)])[0]
    except UnknownTileError as error:
        raise LineFault(at, error.message) from None


def dealt_tiles(value: FieldValue) -> list[str] | None:
    """None for a seat that was not seen."""
    if not value.text or value.folded in NOT_SEEN:
        return None
    tiles = _tiles(value, unseen=True)
    if len(tiles) not in DEALT_SIZES:
        raise LineFault(value.at, "wrong_count.dealt", count=len(tiles))
    return tiles


def _tiles(value: FieldValue, *, unseen: bool = False) -> list[str]:
    value.check_length()
    if not unseen and UNSEEN in value.folded:
        raise LineFault(value.at + value.folded.index(UNSEEN), "tile.unseen_line")
    if value.folded in NONE:
        return []
    # Digits and their suit are joined, so that each word can be read by itself and a fault can name it.
    spelled = _SPACED_SUIT.sub(lambda gap: "\0" * len(gap[0]), _TILE_GAP.sub(" ", value.folded))
    tiles = []
    for word in re.finditer("[^ ,、]+", spelled):
        try:
            tiles += names_of(parse_tiles(word[0].replace("\0", ""), unseen=unseen))
        except UnknownTileError as error:
            raise LineFault(value.at + word.start(), error.message) from None
    return tiles


def _tile(value: FieldValue) -> str:
    tiles = _tiles(value)
    if len(tiles) != 1:
        raise LineFault(value.at, "tile.not_one", text=excerpt(value.text), count=len(tiles))
    return tiles[0]


def _text(value: FieldValue) -> str:
    return _unquoted(value.text) if re.fullmatch(_QUOTED, value.text) else value.text


def _unquoted(quoted: str) -> str:
    try:
        return msgspec.json.decode(quoted, type=str)
    except ValueError:
        return quoted


def _names(value: FieldValue) -> list[str]:
    has_commas = re.search("[,，、､]", re.sub(rf'{_QUOTED}|"(.*)', r"\1", value.text))
    found = (_NAME_BY_COMMAS if has_commas else _NAME_BY_SPACES).finditer(value.text.removesuffix("。"))
    return [_unquoted(name["quoted"]) if name["quoted"] else name[0].strip() for name in found if name[0].strip()]


def _seat(value: FieldValue) -> int:
    for seat, end in value.names.starting(value.text, value.folded, 0):
        if not value.folded[end:].strip(" .。"):
            return seat
    raise value.names.unknown(value.text, value.at)


def _figures(value: FieldValue) -> list[int]:
    figures = []
    for word in value.parts(_WORD):
        if found := _NUMBER.fullmatch(word.folded):
            figures.append(int(found["number"]))
        elif not figures or word.folded not in _UNITS:
            raise word.expected("number")
    return figures


def _number(value: FieldValue) -> int:
    figures = _figures(value)
    if len(figures) != 1:
        raise value.expected("number")
    return figures[0]


def _by_seat(value: FieldValue) -> list[int]:
    if len(figures := _figures(value)) != value.names.seating.size:
        raise value.expected("deltas")
    return figures


def _claim(value: FieldValue) -> dict[str, Any]:
    """The points, the payments, or the points and then the payments."""
    match [] if value.folded in NONE else _figures(value):
        case []:
            return {}
        case [points]:
            return {"points": points}
        case [*deltas] if len(deltas) == value.names.seating.size:
            return {"deltas": deltas}
        case [points, *deltas] if len(deltas) == value.names.seating.size:
            return {"points": points, "deltas": deltas}
    raise value.expected("claim")


def _answer(value: FieldValue) -> bool:
    if value.folded not in _ANSWERS:
        raise value.expected("answer")
    return _ANSWERS[value.folded]


def _dice(value: FieldValue) -> list[list[int]]:
    pips = re.sub(r"[ ,;、/+()]", "", value.folded)
    if not re.fullmatch("[1-6]{4}", pips):
        raise value.expected("dice")
    return [[int(pip) for pip in throw] for throw in (pips[:2], pips[2:])]


def _melds(value: FieldValue) -> list[dict[str, str]]:
    value.check_length()
    melds, at = [], 0
    while at < len(value.text) and value.folded not in NONE:
        if not (found := _MELD.match(value.folded, at)):
            raise value.part(at).expected("meld")
        melds.append({"type": _MELDS[underscored(found[1])], "tile": _tile(value.part(*found.span(2)))})
        at = found.end()
    return melds


def _kong_payments(value: FieldValue) -> list[dict[str, int]]:
    return [] if value.folded in NONE else [_kong_payment(part) for part in value.parts(_LISTED)]


def _kong_payment(value: FieldValue) -> dict[str, int]:
    for seat, end in value.names.starting(value.text, value.folded, 0):
        link = _PAID_BY.match(value.folded, end)
        payer = value.part(link.end() if link else end)
        return {"seat": seat, "from": _seat(payer)} if payer.text else {"seat": seat}
    raise value.names.unknown(value.text, value.at)


def _json_object(value: FieldValue) -> msgspec.Raw:
    written, end = json_at(value.text, 0, value.at)
    if end < len(value.text) or not value.text.startswith("{"):
        raise LineFault(value.at, "invalid_value.json")
    return written


def _rules(value: FieldValue) -> list[KeyValue]:
    return [] if value.folded in (*NONE, "default", "默认") else list(_settings(value))


def _items(value: FieldValue) -> dict[str, Any] | msgspec.Raw:
    if value.text.startswith("{"):
        return _json_object(value)
    items: dict[str, Any] = {}
    for path, points, at in [] if value.folded in NONE else _settings(value):
        item = ".".join(path)
        if item not in ITEM_IDS:  # a club's own, whose name is kept as typed
            item = value.text[at - value.at :][: len(item)]
        if item in items:
            raise LineFault(at, "duplicate_key", key=excerpt(item))
        items[item] = points
    return items


def _settings(value: FieldValue) -> Iterator[KeyValue]:
    at = 0
    for _ in range(_MOST_SETTINGS):
        start = _end(_GAP, value.folded, at)
        if start == len(value.text):
            return
        found = _SETTING.match(value.folded, start)
        if found and found["equals"]:
            path = tuple(_OPTIONS.get(step) or _ITEMS.get(step, step) for step in found["key"].split(".", 1))
            if path[0] == "own_items" and len(path) > 1:  # its names are kept as typed
                path = path[0], value.text[start + found["key"].index(".") + 1 : found.end("key")]
            setting, at = _setting_value(value, path, found.end())
            yield KeyValue(path, setting, value.at + start)
        elif found and found["key"] in _VARIANTS:
            at = found.end()
            yield KeyValue(("variant",), _VARIANTS[found["key"]], value.at + start)
        else:
            raise value.part(start, found.end() if found else None).expected("setting")
    raise LineFault(value.at + at, "invalid_line.settings", limit=_MOST_SETTINGS)


def _setting_value(value: FieldValue, path: tuple[str, ...], start: int) -> tuple[Any, int]:
    if value.text.startswith(("[", "{", '"'), start):
        raw, end = json_at(value.text, start, value.at)
        return (msgspec.json.decode(raw) if value.text[start] == '"' else raw), end
    if path == ("wild_discard_points",) or (path[0] == "excludes" and len(path) > 1):
        end = _end(_LIST_VALUE, value.folded, start)
        return [_plain(word.folded.strip("[]")) for word in value.part(start, end).parts(_WORD)], end
    end = _end(_PLAIN_VALUE, value.folded, start)
    word = value.folded[start:end]
    return _VARIANTS.get(word, word) if path == ("variant",) else _plain(word), end


def _plain(word: str) -> object:
    if number := _NUMBER.fullmatch(word):
        return int(number["number"])
    return None if word in NONE else _ANSWERS.get(word, _ITEMS.get(word, word))


def _end(pattern: re.Pattern[str], text: str, at: int) -> int:
    found = pattern.match(text, at)
    return found.end() if found else at


READERS: dict[str, Callable[[FieldValue], Any]] = {
    "players": _names,
    "played_at": _text,
    "title": _text,
    "external_id": _text,
    "rules": _rules,
    "first_dealer": _seat,
    "first_streak": _number,
    "totals": _figures,
    "metadata": _json_object,
    "dealer": _seat,
    "streak": _number,
    "dice": _dice,
    "wall": _tiles,
    "indicator": _tile,
    "implied_draws": _answer,
    "winner": _seat,
    "shown": _tiles,
    "winning_tile": _tile,
    "melds": _melds,
    "bonus_tiles": _number,
    "chain": _number,
    "wild_run": _number,
    "heavenly": _answer,
    "horses": _tiles,
    "exhausted": _answer,
    "kong_payments": _kong_payments,
    "claim": _claim,
    "deltas": _by_seat,
    "side_stakes": _by_seat,
    "wild": _tile,
    "abandoned": _answer,
    "declared": lambda value: [] if value.folded in NONE else _names(value),
    "items": _items,
}
