"""Dates as people and spreadsheets write them."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from functools import lru_cache
from typing import NamedTuple, get_args

from replays.imports.sheets.cells import fold
from replays.imports.sheets.headings import says
from replays.imports.sheets.mapping import DateOrder

ORDERS: tuple[DateOrder, ...] = get_args(DateOrder)
YEARS = range(1900, 3000)
# A leap year, so that 29 February can be read before its year is known.
_NO_YEAR = 4
_EXCEL_EPOCH, _EXCEL_DAYS = datetime(1899, 12, 30), range(20_000, 80_000)

_MONTHS = "january february march april may june july august september october november december"
_WEEKDAY = re.compile(
    r"\(?(?:(?:星期|周|礼拜)[一二三四五六日天]|\b(?:mon|tue|wed|thu|fri|sat|sun)(?:s|r|rs|nes|ur)?(?:day)?\b\.?)\)?"
    r"|\([一二三四五六日月火水木金土]\)"
)
_TIME = re.compile(
    r"(?:(?<=\d)t|\bat )?(?P<part>上午|早上|凌晨|中午|下午|晚上?)? ?(?<!\d)(?P<hour>\d{1,2})"
    r"(?:[:点时](?P<minute>\d\d?)分?(?::?(?P<second>\d\d)(?:\.\d+)?秒?)?|[点时]|(?= ?[ap]m\b))"
    r" ?(?P<half>[ap]\.?m\.?)? ?(?P<zone>z|(?:utc|gmt)?[+-]\d\d?(?::?\d\d)?|utc|gmt)?$",
    re.ASCII,
)
_PART_OF_DAY = re.compile(r"(?:上午|中午|下午|晚上?|夜)场?$")
_REMARK = re.compile(r"(?<=[\d日号 ])(?:第 ?[\d一二三四五六七八九十]+ ?[场局桌]|\([^()]{1,12}\))$")
# 202603081930, with a time, and 20260301-2, the day's second game.
_COMPACT = re.compile(
    r"((?:19|20)\d\d(?:\d{4}|[-/.]\d\d?[-/.]\d\d?(?=[_#-])))"
    r"(?:[ _t-]?([01]\d|2[0-3])([0-5]\d)([0-5]\d)?|[ _#.-]?\d{0,3})"
)
_ROUND = re.compile(r"(?:\d{8}|[-/.]\d\d?[-/.]\d\d?)[ _#-](\d{1,3})$|第 ?(\w+?) ?[场局桌]$")
# A compact date in a cell that is formatted as a number.
_AS_A_FIGURE = re.compile(r"20\d{6,12}\.0|20\d?(?:[, ]\d{3}){2,4}")
_NUMERAL = re.compile("[〇零一二三四五六七八九十]+(?=[年月日号])")
_CHINESE = re.compile(r"(?:(\d{4}|\d\d) ?年 ?)?(\d\d?) ?月 ?(\d\d?) ?[日号]?")
_THREE_NUMBERS = re.compile(r"(\d{4}|\d\d?) ?[-/. ] ?(\d\d?) ?[-/. ] ?(\d{4}|\d\d?)\.?")
_TWO_NUMBERS = re.compile(r"(\d\d?)[-/.](\d\d?)")
_MONTH_NAME = re.compile(r"[\d ]*([a-z]{3,9})[\d ]*")
_IN_A_TITLE = re.compile(r"(?<!\d)(?:19|20)\d\d(?:[-/.年]\d\d?[-/.月]\d\d?|\d{4})(?!\d)")
_DAY_IN_A_TITLE = re.compile(r"(?<![\d~至到-])\d\d?月\d\d?[日号](?![-~至到起])")
_MONTH = re.compile(r"(?<![\d~至到-])(\d\d?) ?月")
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")


class Title(NamedTuple):
    """What a title says of when the games under it were played. `years` has one, or the two of a season."""

    date: str
    month: int | None
    years: list[int]


class WrittenDate(NamedTuple):
    """Each day that a cell can mean, by the order that gives it. The key is None where the form settles the order."""

    days: dict[DateOrder | None, date]
    clock: time | None = None

    @property
    def has_year(self) -> bool:
        return all(day.year != _NO_YEAR for day in self.days.values())

    @property
    def is_ambiguous(self) -> bool:
        return len(set(self.days.values())) > 1

    def day(self, order: DateOrder | None, year: int | None = None) -> date | None:
        day = self.days.get(order) if self.is_ambiguous else next(iter(self.days.values()))
        if day and day.year == _NO_YEAR:
            return _day(str(year), day.month, day.day) if year else None
        return day


@lru_cache(maxsize=1 << 14)
def date_in(cell: str, *, expected: bool = False) -> WrittenDate | None:
    """Where a date is `expected`, forms that could be figures count too: 46086, 20260305 and 3.5."""
    if len(text := fold(cell).removeprefix("'")) > 60:
        return None
    if _AS_A_FIGURE.fullmatch(text):
        text = re.sub(r"\D", "", text.removesuffix(".0"))
    if found := _COMPACT.fullmatch(text):
        text, expected = found[1] + (f" {found[2]}:{found[3]}:{found[4] or '00'}" if found[2] else ""), True
    text = str(_serial(text) or text) if expected else text
    text, clock = _split_clock(_REMARK.sub("", _WEEKDAY.sub(" ", text).strip(" ,")).strip())
    days = {order: day for order, day in _days(text, expected).items() if day}
    return WrittenDate(days, clock) if days else None


def time_in(cell: str) -> time | None:
    rest, clock = _split_clock(fold(cell))
    return None if rest else clock


def round_in(cell: str) -> str:
    """Which of the day's games a date stands for, as in 20260301-2."""
    return found[1] or found[2] if (found := _ROUND.search(fold(cell))) else ""


def title_in(cell: str) -> Title:
    title = "" if says(cell, "printed") else fold(cell)
    days = [title] if date_in(title) else _IN_A_TITLE.findall(title) or _DAY_IN_A_TITLE.findall(title)
    months = {int(month) for month in _MONTH.findall(_NUMERAL.sub(_arabic, title))}
    years = sorted({int(year) for year in _YEAR.findall(title)})
    day = days[0] if len(days) == 1 and date_in(days[0]) else ""
    return Title(day, months.pop() if len(months) == 1 else None, years if years and years[-1] - years[0] < 2 else [])


def _days(text: str, expected: bool) -> dict[DateOrder | None, date | None]:
    if found := _CHINESE.fullmatch(text := _NUMERAL.sub(_arabic, text)):
        return {None: _day(*found.groups())}
    if re.match(r"(?:19|20)\d\d[、。]|(?:19|20)\d\d,\d\d?,", text):  # typed with the Chinese keyboard on
        text = re.sub("[、。,]", "-", text)
    if expected and re.fullmatch(r"\d{6}|\d{8}", text):
        text = f"{text[:-4]}-{text[-4:-2]}-{text[-2:]}"
    if found := _THREE_NUMBERS.fullmatch(text):
        one, two, three = found.groups()
        if len(one) == 4:
            return {None: _day(one, two, three)}
        return {"ymd": _day(one, two, three), "mdy": _day(three, one, two), "dmy": _day(three, two, one)}
    if expected and (found := _TWO_NUMBERS.fullmatch(text)):
        one, two = found.groups()
        return {"ymd": _day(None, one, two), "mdy": _day(None, one, two), "dmy": _day(None, two, one)}
    return {None: _with_month_name(text)}


def _with_month_name(text: str) -> date | None:
    found = _MONTH_NAME.fullmatch(re.sub(r"(?<=\d)(?:st|nd|rd|th)\b|\bof\b|[-/.,']", " ", text))
    months = [number for number, name in enumerate(_MONTHS.split(), 1) if found and name.startswith(found[1])]
    match months, re.findall(r"\d+", text):
        case [month], [day]:
            return _day(None, month, day)
        case [month], [one, two]:
            return _day(one, month, two) if len(one) == 4 else _day(two, month, one)
    return None


def _day(digits: str | None, month: int | str, day: int | str) -> date | None:
    year = int(digits or _NO_YEAR)
    if digits and len(digits) == 2:
        year += 2000 if year < 69 else 1900
    with suppress(ValueError, OverflowError):
        return date(year, int(month), int(day)) if year in YEARS or not digits else None
    return None


def _arabic(numeral: re.Match[str]) -> str:
    digits = numeral[0].translate(str.maketrans("〇零一二三四五六七八九", "00123456789"))
    tens, ten, units = digits.partition("十")
    return (tens or "1") + (units or "0") if ten else digits


def _serial(text: str) -> datetime | None:
    """Excel's count of days, or Unix time in seconds or milliseconds."""
    if re.fullmatch(r"\d{5}(\.\d+)?", text) and int(text[:5]) in _EXCEL_DAYS:
        return _EXCEL_EPOCH + timedelta(seconds=round(float(text) * 86_400))
    if re.fullmatch(r"1\d{9}(\d{3})?", text):
        return datetime.fromtimestamp(int(text[:10]), UTC)
    return None


def _split_clock(text: str) -> tuple[str, time | None]:
    if found := _TIME.search(text):
        hour, minute = int(found["hour"]), int(found["minute"] or 0)
        if found["half"] or found["part"] in ("下午", "晚", "晚上"):
            hour = hour % 12 + (0 if (found["half"] or "").startswith("a") else 12)
        zone = found["zone"] and (re.sub(r"^([+-])(\d)(?=:|$)", r"\g<1>0\2", found["zone"].lstrip("utcgmz")) or "Z")
        with suppress(ValueError):
            clock = time.fromisoformat(f"{hour:02}:{minute:02}:{found['second'] or '00'}{zone or ''}")
            # Spreadsheets write a bare date as its midnight.
            return text[: found.start()].strip(" ,"), None if clock == time.min else clock
    return _PART_OF_DAY.sub("", text).strip(), None
