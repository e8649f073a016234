"""Every sentence of the engine, kept as a code and put into words only when the reader's language is known.

Stored verdicts and explanations refer to these codes and their parameters. Reword freely, but never remove a code
or add a parameter to one.
"""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

import msgspec

from games.engine.texts import advice, explanations, notation, play, reading, rules, scoring

T = TypeVar("T")

# Code → (English, Simplified Chinese).
CATALOGUE: dict[str, tuple[str, str]] = {
    code: words
    for subject in (reading, notation, play, rules, scoring, advice, explanations)
    for code, words in subject.TEXTS.items()
}

SEAT_WORDS = (("East", "东家"), ("South", "南家"), ("West", "西家"), ("North", "北家"))
SUIT_WORDS = {"m": ("characters", "万"), "p": ("dots", "筒"), "s": ("bamboo", "条")}
TILE_WORDS = {
    f"{rank}{suit}": (f"{rank} {english}", numeral + chinese)
    for suit, (english, chinese) in SUIT_WORDS.items()
    for rank, numeral in enumerate("一二三四五六七八九", 1)
} | {
    "E": ("East wind", "东风"),
    "S": ("South wind", "南风"),
    "W": ("West wind", "西风"),
    "N": ("North wind", "北风"),
    "C": ("Red dragon", "红中"),
    "F": ("Green dragon", "发财"),
    "P": ("White dragon", "白板"),
}


LANGUAGES = ("en", "zh")
_ENGLISH, _CHINESE = range(2)


class Message:
    """`code` names a template in `CATALOGUE`. `params` are plain JSON values, except `parts`, a list of messages."""

    __slots__ = ("code", "params")

    def __init__(self, code: str, /, **params: Any) -> None:
        self.code = code
        self.params = params

    def text(self, language: str = "en", players: Mapping[int, str] | None = None) -> str:
        """With `players`, by wind, their names stand in for the seats."""
        column = _column(language)
        template = CATALOGUE[self.code][column]
        if not self.params:
            return template
        words = self.params.copy()
        for name, value in words.items():
            if name in _WORDINGS:
                words[name] = _WORDINGS[name](value, column)
        for name in ("seat", "other_seat"):
            if players and self.params.get(name) in players:
                words[name], template = players[self.params[name]], re.sub(rf"[Ss]eat (?={{{name}}})", "", template)
        return template.format_map(words)

    def __str__(self) -> str:
        return self.text()

    def __repr__(self) -> str:
        return f"Message({self.code!r}, **{self.params!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Message) and (self.code, self.params) == (other.code, other.params)


def seat_name(wind: int, language: str = "en") -> str:
    return SEAT_WORDS[wind][_column(language)]


def seat_initial(wind: int, language: str = "en") -> str:
    return seat_name(wind, language)[0]


def tile_name(tile: str, language: str = "en") -> str:
    """In full, such as "5 dots" or "五筒". Messages in English use the short name, "5p"."""
    return TILE_WORDS[tile][_column(language)]


def short_notation(names: Iterable[str]) -> str:
    """Writes ["1m", "2m", "E"] as "12m E"."""
    words: list[str] = []
    for name in names:
        last = words[-1] if words else ""
        if len(name) == 2 and last.endswith(name[1]):
            words[-1] = last[:-1] + name
        elif len(name) == 1 and last.isalpha():
            words[-1] += name
        else:
            words.append(name)
    return " ".join(words)


def excerpt(text: str, length: int = 40) -> str:
    """A user's text, made short and printable enough to quote in a message."""
    shown = "".join(sign if sign.isprintable() else repr(sign)[1:-1] for sign in text[:length])
    return shown + "…" if len(text) > length else shown


_COMMA = (", ", "、")


def _column(language: str) -> int:
    return _CHINESE if language.startswith("zh") else _ENGLISH


def _tile(name: str, column: int) -> str:
    return TILE_WORDS[name][column] if column == _CHINESE else name


def _tiles(names: list[str], column: int) -> str:
    return "、".join([TILE_WORDS[name][column] for name in names]) if column == _CHINESE else short_notation(names)


def _seat(seat: int, column: int) -> str:
    return SEAT_WORDS[seat][column]


def _item(item: str, column: int) -> str:
    """A club's own item is known by its name."""
    return CATALOGUE.get(f"item.{item}", (item, item))[column]


# A parameter's name says how it is put into words. Any other is shown as it is.
_WORDINGS: dict[str, Callable[[Any, int], str]] = {
    "tile": _tile,
    "other_tile": _tile,
    "tiles": _tiles,
    "other_tiles": _tiles,
    "seat": _seat,
    "other_seat": _seat,
    "seats": lambda winds, column: _COMMA[column].join([_seat(wind, column) for wind in winds]),
    "suit": lambda suit, column: SUIT_WORDS[suit][column],
    "suits": lambda suits, column: _COMMA[column].join([SUIT_WORDS[suit][column] for suit in suits]),
    "item": _item,
    "items": lambda items, column: _COMMA[column].join([_item(item, column) for item in items]),
    "option": lambda option, column: CATALOGUE[f"option.{option}"][column],
    "variant": lambda variant, column: CATALOGUE[f"variant.{variant}"][column],
    "action": lambda action, column: CATALOGUE[f"action.{action}"][column],
    "choices": lambda choices, column: _COMMA[column].join(choices),
    "parts": lambda parts, column: ("; ", "；")[column].join([part.text(LANGUAGES[column]) for part in parts]),
}


# Answers as JSON: in words for a reader, or language-neutral for storage.


def to_json(value: object, language: str = "en") -> bytes:
    return msgspec.json.encode(value, enc_hook=lambda message: _message(message).text(language))


def to_builtins(value: object, language: str = "en") -> Any:
    return msgspec.json.decode(to_json(value, language))


def dump(value: object) -> bytes:
    """JSON in which each message stays `{"code", "params"}`. Equal values give equal bytes."""
    return msgspec.json.encode(value, enc_hook=_store_message, order="deterministic")


def load(data: bytes, kind: type[T]) -> T:
    """The reverse of `dump`."""
    return msgspec.json.decode(data, type=kind, dec_hook=_load_message)


def schema_hook(kind: type) -> dict[str, Any]:
    if kind is not Message:
        raise NotImplementedError
    return {"type": "string", "description": "Text in the language of the request."}


def _message(value: object) -> Message:
    if not isinstance(value, Message):
        raise NotImplementedError(f"Cannot write a {type(value).__name__} as JSON")
    return value


def _store_message(value: object) -> dict[str, Any]:
    message = _message(value)
    return {"code": message.code, "params": message.params} if message.params else {"code": message.code}


class _StoredMessage(msgspec.Struct):
    code: str
    params: dict[str, Any] = {}


def _load_message(kind: type, value: object) -> Message:
    stored = msgspec.convert(value, _StoredMessage)
    if "parts" in stored.params:
        stored.params["parts"] = [_load_message(kind, part) for part in stored.params["parts"]]
    return Message(stored.code, **stored.params)
