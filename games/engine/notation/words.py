"""The notation's words. Each entry lists the English word, the Chinese word, then others that are only read."""

import re
from collections.abc import Iterable, Mapping
from typing import TypeVar

from games.engine.record import MeldType, MoveType

T = TypeVar("T")
Spellings = tuple[str, ...]

RECORD_FIELDS: dict[str, Spellings] = {
    "players": ("players", "玩家"),
    "played_at": ("played_at", "时间", "時間", "日期", "time", "date"),
    "title": ("title", "标题", "標題"),
    "external_id": ("external_id", "编号", "編號"),
    "rules": ("rules", "规则", "規則", "rule"),
    "first_dealer": ("first_dealer", "首局庄家"),
    "first_streak": ("first_streak", "首局连庄"),
    "totals": ("totals", "总分", "總分"),
}
SHOWDOWN_FIELDS: dict[str, Spellings] = {
    "winning_tile": ("winning_tile", "胡张"),
    "melds": ("melds", "副露"),
    "bonus_tiles": ("bonus_tiles", "花牌数"),
    "chain": ("chain", "连补"),
    "wild_run": ("wild_run", "打钻"),
    "heavenly": ("heavenly", "天胡"),
}
HAND_FIELDS: dict[str, Spellings] = {
    "dealer": ("dealer", "庄家", "莊家", "庄"),
    "streak": ("streak", "连庄", "連莊"),
    "dice": ("dice", "骰子"),
    "wall": ("wall", "牌墙", "牌牆"),
    "indicator": ("indicator", "翻牌"),
    "wild": ("wild", "钻", "鑽", "钻牌"),
    "side_stakes": ("side_stakes", "飘", "飄", "飘分"),
    "implied_draws": ("implied_draws", "省略摸牌"),
    "winner": ("winner", "胡家", "赢家", "贏家"),
    "shown": ("shown", "亮牌"),
    **SHOWDOWN_FIELDS,
    "horses": ("horses", "翻码", "翻碼", "码", "马", "翻马"),
    "exhausted": ("exhausted", "荒庄", "荒莊", "流局"),
    "abandoned": ("abandoned", "中止", "解散"),
    "declared": ("declared", "自定番", "自定番种"),
    "kong_payments": ("kong_payments", "杠分", "槓分"),
    "claim": ("claim", "报分", "報分"),
    "deltas": ("deltas", "得失", "payments"),
    "items": ("items", "番种", "番種"),
}
FIELDS = RECORD_FIELDS | HAND_FIELDS | {"metadata": ("metadata", "附加信息")}

SEAT_WORDS: dict[int, Spellings] = {
    0: ("East", "东家", "東家"),
    1: ("South", "南家"),
    2: ("West", "西家"),
    3: ("North", "北家"),
}
SHORT_SEATS: dict[int, Spellings] = {0: ("e", "东", "東"), 1: ("s", "南"), 2: ("w", "西"), 3: ("n", "北")}

ACTIONS: dict[MoveType, Spellings] = {
    "draw": ("draw", "摸", "摸牌", "摸到", "摸了", "抓", "draws"),
    "discard": ("discard", "打", "打出", "打牌", "打了", "出", "出牌", "discards"),
    "pung": ("pung", "碰", "碰牌", "碰了", "pungs", "pong"),
    "kong": ("kong", "杠", "槓", "杠牌", "杠了", "明杠", "暗杠", "加杠", "补杠", "kongs"),
    "bonus": ("bonus", "补", "補", "补花", "補花"),
    "win": ("win", "胡", "胡牌", "胡了", "糊", "糊了", "和", "和牌", "自摸", "wins"),
    "chow": ("chow", "吃", "吃牌", "chows"),
}
MELDS: dict[MeldType, Spellings] = {
    "pung": ("pung", "碰"),
    "added_kong": ("added_kong", "加杠", "补杠"),
    "claimed_kong": ("claimed_kong", "明杠"),
    "concealed_kong": ("concealed_kong", "暗杠"),
}
ANSWERS: dict[bool, Spellings] = {True: ("yes", "是", "true"), False: ("no", "否", "false")}
NONE: Spellings = ("none", "无", "無", "null")
PAID_BY: Spellings = ("from", "杠", "槓")
NOT_SEEN: Spellings = ("unseen", "未知", "?")
HAND_START: Spellings = ("hand {}", "第{}局")
CHINESE_TILES = str.maketrans("mpsESWNCFP", "万筒条东南西北中发白")

VIDEO_TIME = "video_time"  # C6: the key in a move's metadata
TIME_PATTERN = r"[0-9]{1,3}(?::[0-5]?[0-9]){1,2}(?:\.[0-9]{1,3})?"

_INVISIBLE = "\t\x1a\xa0\u2002\u2003\u2009\u200b\u200e\u200f\u202f\u2060\u3000\ufeff"
_FOLDED = {
    **{wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)},
    **str.maketrans(_INVISIBLE, " " * len(_INVISIBLE)),
    **str.maketrans("İ−–∶︰﹕﹟､", "i--:::#、"),
}
# What a line may hold and still count as blank: spaces, or a rule drawn between hands.
BLANK = rf" \f\v{_INVISIBLE}\-=_*~—＝－"


def fold(text: str) -> str:
    """C1: lower case and half-width. The length stays, so a column in the result is one in the text."""
    return text.lower() if text.isascii() and text.isprintable() else text.translate(_FOLDED).lower()


def meanings(vocabulary: Mapping[T, Spellings]) -> dict[str, T]:
    return {fold(word): meaning for meaning, words in vocabulary.items() for word in words}


def any_of(words: Iterable[str], *, spaced: bool = True) -> str:
    """A pattern for folded words, longest first. An English one must end there. If `spaced`, " " matches "_"."""
    patterns = [
        re.escape(word).replace("_", "[_ -]" if spaced else "_") + ("(?![a-z])" if "a" <= word[-1] <= "z" else "")
        for word in sorted(words, key=len, reverse=True)
    ]
    return f"(?:{'|'.join(patterns)})"


def underscored(label: str) -> str:
    return label.replace(" ", "_").replace("-", "_")
