"""The text of one cell: as a word to compare, a name or a figure."""

import re
import unicodedata
from decimal import Decimal
from functools import lru_cache

_INVISIBLE = re.compile(r"[\x00-\x08\x0e-\x1f\x7f\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff]")
_DASHES = str.maketrans(dict.fromkeys("‐‑‒–—―−﹣", "-"))
_ABSENT = re.compile(
    r"[-_/\\.x×~ー]*|#?n/?a|nan|null|none|absent|dnp|out|缺席?|请假|休息?|未到|未参[加赛]|没来|轮空|无"
)
_ERROR = re.compile(r"#(?:ref|value|div/0|num|null|spill|calc|error)!|#name\?|#{3,}|err:\d+")
_FIGURE = re.compile(
    r"(?P<sign>[-+负输赢]?) ?[$¥€£]?(?P<inner>-?)"
    r"(?:(?P<grouped>[1-9]\d{0,2}(?:[, ']\d{3})+(?:\.\d+)?)|(?P<plain>\d{1,18}(?:[.,]\d{0,20})?|\.\d{1,20}))"
    r"(?P<trailing>-?) ?(?:分|点|元|块|番|pts?\.?|points?)?",
    re.ASCII,
)
_EXPONENT = re.compile(r"[-+]?\d(?:\.\d{1,15})?e[-+]?[01]?\d", re.ASCII)
_COUNTED = re.compile(r"(?:第|#|no\.?|game|hand|round|g|h|r)? ?(\d{1,18}) ?[局场把盘轮圈.]?", re.ASCII)
_PADDED_NAME = re.compile(r"([\u4e00-\u9fff]) ([\u4e00-\u9fff])")
# A program that prints binary fractions in full writes 10.5 as 10.499999999999998.
_FLOAT_NOISE_PLACES = 12


@lru_cache(maxsize=1 << 14)
def fold(cell: str) -> str:
    """The same text whatever its width, case or spacing."""
    return " ".join(unicodedata.normalize("NFKC", _INVISIBLE.sub("", cell)).casefold().translate(_DASHES).split())


def plain(cell: str) -> str:
    """On one line, with nothing invisible."""
    return " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", cell)).split())


def name_in(cell: str) -> str:
    """Two-character Chinese names are often padded with a space, to line up with longer ones."""
    name = plain(cell)
    return name.replace(" ", "") if _PADDED_NAME.fullmatch(name) else name


@lru_cache(maxsize=1 << 14)
def is_absent(cell: str) -> bool:
    return _ABSENT.fullmatch(fold(cell)) is not None


def is_error(cell: str) -> bool:
    """What a broken formula shows. #N/A is not one: a look-up gives it for a player who was away."""
    return _ERROR.fullmatch(fold(cell)) is not None


@lru_cache(maxsize=1 << 14)
def figure_in(cell: str) -> Decimal | None:
    text = fold(cell).removeprefix("'")
    if _EXPONENT.fullmatch(text):
        return Decimal(text)
    bracketed = text.startswith("(") and text.endswith(")")
    if not (found := _FIGURE.fullmatch(text[1:-1] if bracketed else text)):
        return None
    digits = re.sub("[, ']", "", found["grouped"]) if found["grouped"] else found["plain"].replace(",", ".")
    figure = Decimal(digits)
    if len(digits.partition(".")[2]) > _FLOAT_NOISE_PLACES:
        figure = Decimal(f"{figure:.9f}")
    is_negative = bracketed or found["sign"] in ("-", "负", "输") or found["inner"] or found["trailing"]
    return -figure if is_negative else figure


def count_in(cell: str) -> int | None:
    """The number of a row, game or hand, such as 3 or 第3局."""
    found = _COUNTED.fullmatch(fold(cell))
    return int(found[1]) if found else None


def written(figure: Decimal | int) -> str:
    return f"{Decimal(figure).normalize():f}"


def quoted(cell: str) -> str:
    """Short enough for a message."""
    text = plain(cell)
    return text if len(text) <= 40 else text[:39] + "…"
