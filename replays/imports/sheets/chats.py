"""Results as they are typed in a chat: 张三+30 李四-10, or 赢：张三30 输：李四10."""

import re
import unicodedata
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from replays.imports.sheets.cells import DASHES, name_in, outcome_in, plain

_DATE = re.compile(
    r"(?<!\d)(?:(?:19|20)\d\d[-/.]\d\d?[-/.]\d\d?|(?:\d{2,4}年)?\d\d?月\d\d?[日号]?|\d\d?/\d\d?(?:/\d{2,4})?"
    r"|^\d\d?\.\d\d?[日号]?|^20\d{6})(?!\d)"
)
# Other ways to write a sign. 胜 and 正 also end names, so they count only between a whole name and its figure.
_SIGNS = str.maketrans("贏輸負", "赢输负") | DASHES
_SPELLINGS = {
    r"(?<=[\u4e00-\u9fff][\u4e00-\u9fff ])[胜勝正](?=\d)|(?i: won \$?)(?=\d)": "+",
    r"(?i: lost \$?)(?=\d)": "-",
    r"(?<=[^\d ]) ?\(([-+]\d+)\)": r"\1",
    r"^([-+][\d.]+) ?([^\W\d]+)$": r"\2\1",
}
_ASIDE = re.compile(
    r"(?<![a-zA-Z\d])\d\d?:\d\d(?::\d\d)?|第 ?[\d一二三四五六七八九十]+ ?[场局桌圈轮把]|^\d\d?[.、)] ?(?=\D)"
    r"|[今昨][天晚日]|战绩|(?:星期|周)[一二三四五六日天](?=[ :)]|$)|\([^)]*\)|\[[^]]*\]|「[^」]*」?|-(?=[赢输])|@"
)
_EDGES = re.compile(r"^\W+(?=\w)|(?<=\w)\W+$")
# Either a side, such as 赢: or 输家:, which heads a list of people, or a name with its figure.
_PART = re.compile(
    r"(?:(?<!\S)|(?=..?:))(?P<side>[赢胜输负])[家方的]?(?:[: ]|$)(?! ?[-+\d])"
    r"|(?P<name>[\u4e00-\u9fff] (?![赢输负平])[\u4e00-\u9fff]|(?:[A-Za-z]+ )*?[^\s:,、;。/+-]{1,40}?) ?:? ?"
    r"(?:(?:(?P<sign>[-+负输赢])了? ?|(?<![\d.]))"
    r"(?P<figure>\d{1,9}+(?:,\d{3}(?![-+\d]))*+(?:\.\d{1,9}+)?+)[分元块点]?+|平(?![^ ,、;。]))"
    r"(?(sign)|(?! ?:? ?[-+负输赢]了? ?\d))"
)
# One figure for several people, who cannot be told from the talk before them.
_SHARED = re.compile(r"(?:各|每人|都) ?[-+负输赢]了? ?\d")


class ChatLine(NamedTuple):
    date: str
    scores: list[tuple[str, Decimal]]
    # It has results, and figures that are nobody's.
    is_garbled: bool
    # 1 or -1 if it ends in a list of winners or of losers, which may go on in the next line.
    side: int


@lru_cache(maxsize=1 << 10)
def message_in(cell: str, side: int = 0) -> ChatLine:
    """`side` is the sign for figures that have none, from the line above or the column's heading."""
    text = plain(unicodedata.normalize("NFKC", cell[:500])).translate(_SIGNS)
    for spelling, usual in _SPELLINGS.items():
        text = re.sub(spelling, usual, text)
    day = _DATE.search(text)
    text = plain(_ASIDE.sub(" ", _DATE.sub(" ", text)))
    parts, rest = list(_PART.finditer(text)), _PART.sub("", text)
    if any(part["sign"] for part in parts):
        side = 0
    elif not any(part["side"] for part in parts[:-1]) and any(map(str.isalnum, rest)):
        parts = []  # Talk may have numbers in it too, but not with a sign or a side.

    scores, signed = [], []
    for part in parts:
        if part["side"]:
            side = outcome_in(part["side"]) or 0
            continue
        figure = Decimal((part["figure"] or "0").replace(",", "")) * (outcome_in(part["sign"] or "") or side or 1)
        scores.append((name_in(_EDGES.sub("", part["name"])), figure))
        if part["sign"] or not figure:
            signed.append(scores[-1])
    # If the game balances without them, figures with no sign are the bill for supper or the table.
    figures = [figure for _name, figure in signed]
    if len(figures) > 2 and any(figures) and not sum(figures):
        scores = signed
    is_garbled = bool((scores and re.search(r"[\d+]|-\S", rest)) or _SHARED.search(text))
    return ChatLine(day[0] if day else "", scores, is_garbled, side)
