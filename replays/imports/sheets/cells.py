"""The text of one cell: as a word to compare, a name or a figure."""

import re
import unicodedata
from decimal import Decimal
from functools import lru_cache

_INVISIBLE = re.compile(r"[\x00-\x08\x0e-\x1f\x7f\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff]")
DASHES = str.maketrans(dict.fromkeys("‐‑‒–—―−﹣", "-"))
_ABSENT = re.compile(
    r"[-_/\\.x×~ー]*|#?n/?a|nan|null|none|absent|dnp|out|缺席?|请假|休息?|未到|未参[加赛]|没来|轮空|无"
)
_ERROR = re.compile(r"#[a-z/0_]+[!?]|#n/a|#{3,}|(?:err|错误):\d+")
_FIGURE = re.compile(
    r"(?P<sign>[-+负負输輸赢贏▲△]?) ?[$¥€£]?(?P<inner>-?)"
    r"(?:(?P<grouped>[1-9]\d{0,2}(?:[, ']\d{3})+(?:\.\d+)?)|(?P<plain>\d{1,18}(?:[.,]\d{1,20}|\.|,$)?|\.\d{1,20}))"
    r"(?P<trailing>-?) ?(?:分|点|元|块|番|pts?\.?|points?)?",
    re.ASCII,
)
_EXPONENT = re.compile(r"[-+]?\d(?:\.\d{1,15})?e[-+]?[01]?\d", re.ASCII)
_COUNTED = re.compile(r"(?:第|#|no\.?|game|hand|round|g|h|r)? ?(\d{1,18}) ?[局场把盘轮圈.]?", re.ASCII)
_PADDED_NAME = re.compile(r"[\u4e00-\u9fff](?: [\u4e00-\u9fff])+")
_OUTCOMES = dict.fromkeys(("赢", "贏", "胜", "勝", "+", "w", "win", "won", "平", "和"), 1)
_OUTCOMES |= dict.fromkeys(("输", "輸", "负", "負", "-", "▲", "△", "l", "loss", "lose", "lost"), -1)
# A program that prints binary fractions in full writes 10.5 as 10.499999999999998.
_FLOAT_NOISE_PLACES = 12


@lru_cache(maxsize=1 << 14)
def fold(cell: str) -> str:
    """The same text whatever its width, case or spacing."""
    return " ".join(unicodedata.normalize("NFKC", _INVISIBLE.sub("", cell)).casefold().translate(DASHES).split())


def plain(cell: str) -> str:
    """On one line, with nothing invisible."""
    return " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", cell)).split())


@lru_cache(maxsize=1 << 14)
def name_in(cell: str) -> str:
    """Short Chinese names are often padded with spaces, to line up with longer ones. 888.0 is a formatted 888."""
    name = re.sub(r"^(\d+)\.0+$", r"\1", plain(cell))
    return name.replace(" ", "") if _PADDED_NAME.fullmatch(name) else name


@lru_cache(maxsize=1 << 14)
def is_absent(cell: str) -> bool:
    return _ABSENT.fullmatch(fold(cell)) is not None


@lru_cache(maxsize=1 << 14)
def is_error(cell: str) -> bool:
    """What a broken formula shows."""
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
    is_negative = bracketed or outcome_in(found["sign"]) == -1 or found["inner"] or found["trailing"]
    return -figure if is_negative else figure


@lru_cache(maxsize=1 << 14)
def count_in(cell: str) -> int | None:
    """The number of a row, game or hand, such as 3 or 第3局."""
    return int(found[1]) if (found := _COUNTED.fullmatch(fold(cell))) else None


def outcome_in(cell: str) -> int | None:
    """1 for a word such as 赢, and -1 for one such as 输."""
    return _OUTCOMES.get(fold(cell))


def written(figure: Decimal | int) -> str:
    return f"{Decimal(figure).normalize():f}"


def quoted(cell: str) -> str:
    """Short enough for a message."""
    text = plain(cell)
    return text if len(text) <= 40 else text[:39] + "…"
