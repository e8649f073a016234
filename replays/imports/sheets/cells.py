"""The text of one cell: as a word to compare, a name, a figure, or results as they are typed in a chat."""

import re
import unicodedata
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

_INVISIBLE = re.compile(r"[\x00-\x08\x0e-\x1f\x7f\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff]")
_DASHES = str.maketrans(dict.fromkeys("‐‑‒–—―−﹣", "-"))
_ABSENT = re.compile(
    r"[-_/\\.x×~ー]*|#?n/?a|nan|null|none|absent|dnp|out|缺席?|请假|休息?|未到|未参[加赛]|没来|轮空|无"
)
_ERROR = re.compile(r"#[a-z/0_]+[!?]|#n/a|#{3,}|(?:err|错误):\d+")
_FIGURE = re.compile(
    r"(?P<sign>[-+负負输輸赢贏▲△]?) ?[$¥€£]?(?P<inner>-?)"
    r"(?:(?P<grouped>[1-9]\d{0,2}(?:[, ']\d{3})+(?:\.\d+)?)|(?P<plain>\d{1,18}(?:[.,]\d{0,20})?|\.\d{1,20}))"
    r"(?P<trailing>-?) ?(?:分|点|元|块|番|pts?\.?|points?)?",
    re.ASCII,
)
_EXPONENT = re.compile(r"[-+]?\d(?:\.\d{1,15})?e[-+]?[01]?\d", re.ASCII)
_COUNTED = re.compile(r"(?:第|#|no\.?|game|hand|round|g|h|r)? ?(\d{1,18}) ?[局场把盘轮圈.]?", re.ASCII)
_PADDED_NAME = re.compile(r"[\u4e00-\u9fff](?: [\u4e00-\u9fff])+")
_OUTCOMES = dict.fromkeys(("赢", "贏", "胜", "勝", "+", "w", "win", "won", "平", "和"), 1)
_OUTCOMES |= dict.fromkeys(("输", "輸", "负", "負", "-", "▲", "△", "l", "loss", "lose", "lost"), -1)
_CHAT_DATE = re.compile(
    r"(?<!\d)(?:(?:19|20)\d\d[-/.]\d\d?[-/.]\d\d?|(?:\d{2,4}年)?\d\d?月\d\d?[日号]?|\d\d?/\d\d?(?:/\d{2,4})?"
    r"|^\d\d?\.\d\d?[日号]?|^20\d{6})(?!\d)"
)
# Other ways to write a sign. 胜 and 正 also end names, so they count only between a whole name and its figure.
_CHAT_SIGNS = str.maketrans("贏輸負", "赢输负") | _DASHES
_CHAT_SPELLINGS = {
    r"(?<=[\u4e00-\u9fff][\u4e00-\u9fff ])[胜勝正](?=\d)|(?i: won \$?)(?=\d)": "+",
    r"(?i: lost \$?)(?=\d)": "-",
    r"(?<=[^\d ]) ?\(([-+]\d+)\)": r"\1",
    r"^([-+][\d.]+) ?([^\W\d]+)$": r"\2\1",
}
_CHAT_ASIDE = re.compile(
    r"(?<![a-zA-Z\d])\d\d?:\d\d(?::\d\d)?|第 ?[\d一二三四五六七八九十]+ ?[场局桌圈轮把]|^\d\d?[.、)] ?(?=\D)"
    r"|[今昨][天晚日]|战绩|(?:星期|周)[一二三四五六日天](?=[ :)]|$)|\([^)]*\)|\[[^]]*\]|「[^」]*」?|-(?=[赢输])|@"
)
_CHAT_EDGES = re.compile(r"^\W+(?=\w)|(?<=\w)\W+$")
# Either a side, such as 赢: or 输家:, which heads a list of people, or a name with its figure.
_CHAT_PART = re.compile(
    r"(?:(?<!\S)|(?=..?:))(?P<side>[赢胜输负])[家方的]?(?:[: ]|$)(?! ?[-+\d])"
    r"|(?P<name>[\u4e00-\u9fff] (?![赢输负平])[\u4e00-\u9fff]|(?:[A-Za-z]+ )*?[^\s:,、;。/+-]{1,40}?) ?:? ?"
    r"(?:(?:(?P<sign>[-+负输赢])了? ?|(?<![\d.]))"
    r"(?P<figure>\d{1,9}+(?:,\d{3}(?![-+\d]))*+(?:\.\d{1,9}+)?+)[分元块点]?+|平(?![^ ,、;。]))"
    r"(?(sign)|(?! ?:? ?[-+负输赢]了? ?\d))"
)
# One figure for several people, who cannot be told from the talk before them.
_CHAT_SHARED = re.compile(r"(?:各|每人|都) ?[-+负输赢]了? ?\d")
# A program that prints binary fractions in full writes 10.5 as 10.499999999999998.
_FLOAT_NOISE_PLACES = 12


class ChatLine(NamedTuple):
    date: str
    scores: list[tuple[str, Decimal]]
    # It has results, and figures that are nobody's.
    is_garbled: bool
    # 1 or -1 if it ends in a list of winners or of losers, which may go on in the next line.
    side: int


@lru_cache(maxsize=1 << 14)
def fold(cell: str) -> str:
    """The same text whatever its width, case or spacing."""
    return " ".join(unicodedata.normalize("NFKC", _INVISIBLE.sub("", cell)).casefold().translate(_DASHES).split())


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


@lru_cache(maxsize=1 << 10)
def message_in(cell: str, side: int = 0) -> ChatLine:
    """`side` is the sign for figures that have none, from the line above or the column's heading."""
    text = plain(unicodedata.normalize("NFKC", cell[:500])).translate(_CHAT_SIGNS)
    for spelling, usual in _CHAT_SPELLINGS.items():
        text = re.sub(spelling, usual, text)
    day, text = _CHAT_DATE.search(text), plain(_CHAT_ASIDE.sub(" ", _CHAT_DATE.sub(" ", text)))
    found, rest = list(_CHAT_PART.finditer(text)), _CHAT_PART.sub("", text)
    has_signs = any(each["sign"] for each in found)
    # Talk may have numbers in it too, but not with a sign or a side.
    if not has_signs and not any(each["side"] for each in found[:-1]) and any(map(str.isalnum, rest)):
        found = []
    figures, side = {}, 0 if has_signs else side
    for each in found:
        side = _OUTCOMES.get(each["side"], side)
        if each["name"]:
            figures[each] = Decimal((each["figure"] or "0").replace(",", "")) * _OUTCOMES.get(each["sign"], side or 1)
    signed = {each: figure for each, figure in figures.items() if each["sign"] or not figure}
    # If the game balances without them, figures with no sign are the bill for supper or the table.
    if len(signed) > 2 and any(signed.values()) and not sum(signed.values()):
        figures = signed
    scores = [(name_in(_CHAT_EDGES.sub("", each["name"])), figure) for each, figure in figures.items()]
    is_garbled = bool((scores and re.search(r"[\d+]|-\S", rest)) or _CHAT_SHARED.search(text))
    return ChatLine(day[0] if day else "", scores, is_garbled, side)


def written(figure: Decimal | int) -> str:
    return f"{Decimal(figure).normalize():f}"


def quoted(cell: str) -> str:
    """Short enough for a message."""
    text = plain(cell)
    return text if len(text) <= 40 else text[:39] + "…"
