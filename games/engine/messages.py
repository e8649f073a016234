"""Sentences kept as a code and its parameters, and put into words only when the reader's language is known."""

from collections.abc import Callable
from typing import Any

from games.engine.texts import CATALOGUE
from games.engine.tiles import NAMES, SUITS, short_notation

LANGUAGES = ("en", "zh")
_ENGLISH, _CHINESE = range(2)


class Message:
    """`code` names a template in `texts/`. `params` are plain JSON values, but for `parts`, a list of messages."""

    __slots__ = ("code", "params")

    def __init__(self, code: str, /, **params: Any) -> None:
        self.code = code
        self.params = params

    def text(self, language: str = "en") -> str:
        column = _CHINESE if language.startswith("zh") else _ENGLISH
        template = CATALOGUE[self.code][column]
        if not self.params:
            return template
        words = self.params.copy()
        for name, value in words.items():
            if name in _WORDINGS:
                words[name] = _WORDINGS[name](value, column)
        return template.format_map(words)

    def __str__(self) -> str:
        return self.text()

    def __repr__(self) -> str:
        return f"Message({self.code!r}, **{self.params!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Message) and (self.code, self.params) == (other.code, other.params)


def excerpt(text: str, length: int = 40) -> str:
    """A user's text, made short and printable enough to quote in a message."""
    shown = "".join(sign if sign.isprintable() else repr(sign)[1:-1] for sign in text[:length])
    return shown + "…" if len(text) > length else shown


_CHINESE_NAMES = [rank + suit for suit in "万筒条" for rank in "一二三四五六七八九"]
_CHINESE_NAMES += ["东风", "南风", "西风", "北风", "红中", "发财", "白板"]
_TILE_WORDS = {name: (name, chinese) for name, chinese in zip(NAMES, _CHINESE_NAMES, strict=True)}
_SEAT_WORDS = (("East", "东家"), ("South", "南家"), ("West", "西家"), ("North", "北家"))
_SUIT_WORDS = dict(zip(SUITS, (("characters", "万"), ("dots", "筒"), ("bamboo", "条")), strict=True))
_COMMA = (", ", "、")


def _tile(name: str, column: int) -> str:
    return _TILE_WORDS[name][column]


def _tiles(names: list[str], column: int) -> str:
    return "、".join([_TILE_WORDS[name][column] for name in names]) if column == _CHINESE else short_notation(names)


def _seat(seat: int, column: int) -> str:
    return _SEAT_WORDS[seat][column]


def _item(item: str, column: int) -> str:
    return CATALOGUE[f"item.{item}"][column]


# A parameter's name says how it is put into words. Any other is shown as it is.
_WORDINGS: dict[str, Callable[[Any, int], str]] = {
    "tile": _tile,
    "other_tile": _tile,
    "tiles": _tiles,
    "other_tiles": _tiles,
    "seat": _seat,
    "other_seat": _seat,
    "suit": lambda suit, column: _SUIT_WORDS[suit][column],
    "suits": lambda suits, column: _COMMA[column].join([_SUIT_WORDS[suit][column] for suit in suits]),
    "item": _item,
    "items": lambda items, column: _COMMA[column].join([_item(item, column) for item in items]),
    "option": lambda option, column: CATALOGUE[f"option.{option}"][column],
    "variant": lambda variant, column: CATALOGUE[f"variant.{variant}"][column],
    "action": lambda action, column: CATALOGUE[f"action.{action}"][column],
    "choices": lambda choices, column: _COMMA[column].join(choices),
    "parts": lambda parts, column: ("; ", "；")[column].join([part.text(LANGUAGES[column]) for part in parts]),
}
