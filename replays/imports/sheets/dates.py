"""Dates as people and spreadsheets write them."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from functools import lru_cache
from typing import NamedTuple, get_args

from replays.imports.sheets.cells import fold
from replays.imports.sheets.mapping import DateOrder

ORDERS: tuple[DateOrder, ...] = get_args(DateOrder)
YEARS = range(1900, 3000)
# A leap year, so that 29 February can be read before its year is known.
_NO_YEAR = 4
_EXCEL_EPOCH, _EXCEL_DAYS = datetime(1899, 12, 30), range(20_000, 80_000)

_MONTHS = [
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
]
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
# The same in a cell that is formatted as a number.
_AS_A_FIGURE = re.compile(r"20\d{6,12}\.0|20\d?(?:[, ]\d{3}){2,4}")
_NUMERAL = re.compile("[〇零一二三四五六七八九十]+(?=[年月日号])")
_CHINESE = re.compile(r"(?:(\d{4}|\d\d) ?年 ?)?(\d\d?) ?月 ?(\d\d?) ?[日号]?")
_THREE_NUMBERS = re.compile(r"(\d{4}|\d\d?) ?[-/. ] ?(\d\d?) ?[-/. ] ?(\d{4}|\d\d?)\.?")
_TWO_NUMBERS = re.compile(r"(\d\d?)[-/.](\d\d?)")
_MONTH_NAME = re.compile(r"([\d ]*)([a-z]{3,9})([\d ]+)?")
_IN_A_TITLE = re.compile(r"(?<!\d)(?:19|20)\d\d(?:[-/.年]\d\d?[-/.月]\d\d?|\d{4})(?!\d)")
_DAY_IN_A_TITLE = re.compile(r"(?<![\d~至到-])\d\d?月\d\d?[日号](?![-~至到起])")
_MONTH = re.compile(r"(?<![\d~至到-])(\d\d?) ?月")
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")


class Written(NamedTuple):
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
        # Without a year, year-month-day is month-day.
        order = "mdy" if order == "ymd" and not self.has_year else order
        day = self.days.get(order) if self.is_ambiguous else next(iter(self.days.values()))
        if day and day.year == _NO_YEAR:
            return _day(year, day.month, day.day) if year else None
        return day


@lru_cache(maxsize=1 << 14)
def date_in(cell: str, *, expected: bool = False) -> Written | None:
    """Where a date is `expected`, forms that could be figures count too: 46086, 20260305 and 3.5."""
    text = fold(cell).removeprefix("'")
    if len(text) > 60:
        return None
    if _AS_A_FIGURE.fullmatch(text):
        text = re.sub(r"\D", "", text.removesuffix(".0"))
    if found := _COMPACT.fullmatch(text):
        text, expected = found[1] + (f" {found[2]}:{found[3]}:{found[4] or '00'}" if found[2] else ""), True
    if expected and (moment := _serial(text)):
        return Written({None: moment.date()}, _clock_or_none(moment.timetz()))
    text, clock = _split_clock(_REMARK.sub("", _WEEKDAY.sub(" ", text).strip(" ,")).strip())
    days = {order: day for order, day in _days(text, expected).items() if day}
    return Written(days, clock) if days else None


def time_in(cell: str) -> time | None:
    rest, clock = _split_clock(fold(cell))
    return None if rest else clock


def orders_that_fit(cells: Iterable[Written]) -> set[DateOrder]:
    """The orders in which every one of these can be read."""
    fitting = set(ORDERS)
    for cell in cells:
        if None not in cell.days:
            fitting &= {*cell.days, *(["ymd"] if "mdy" in cell.days and not cell.has_year else [])}
    return fitting


def date_in_title(title: str) -> str:
    """The part of it that is a date, if there is just one."""
    found = _IN_A_TITLE.findall(title) or _DAY_IN_A_TITLE.findall(title)
    return title if date_in(title) else found[0] if len(found) == 1 and date_in(found[0]) else ""


def years_in_title(title: str) -> list[int]:
    """One year, or the two of a season such as 2024-2025. Otherwise none."""
    years = sorted({int(year) for year in _YEAR.findall(title)})
    return years if len(years) == 1 or (len(years) == 2 and years[1] == years[0] + 1) else []


def month_in_title(title: str) -> int | None:
    months = {int(month) for month in _MONTH.findall(_NUMERAL.sub(lambda found: _arabic(found[0]), title))}
    return months.pop() if len(months) == 1 else None


def _days(text: str, expected: bool) -> dict[DateOrder | None, date | None]:
    text = _NUMERAL.sub(lambda found: _arabic(found[0]), text)
    if found := _CHINESE.fullmatch(text):
        return {None: _day(_year(found[1]), found[2], found[3])}
    if re.match(r"(?:19|20)\d\d[、。]|(?:19|20)\d\d,\d\d?,", text):  # typed with the Chinese keyboard on
        text = re.sub("[、。,]", "-", text)
    if expected and re.fullmatch(r"\d{6}|\d{8}", text):
        text = f"{text[:-4]}-{text[-4:-2]}-{text[-2:]}"
    if found := _THREE_NUMBERS.fullmatch(text):
        first, second, third = found.groups()
        if len(first) == 4:
            return {None: _day(_year(first), second, third)}
        year = _year(third)
        return {
            "ymd": _day(_year(first), second, third),
            "mdy": _day(year, first, second),
            "dmy": _day(year, second, first),
        }
    if expected and (found := _TWO_NUMBERS.fullmatch(text)):
        return {"mdy": _day(_NO_YEAR, found[1], found[2]), "dmy": _day(_NO_YEAR, found[2], found[1])}
    return {None: _with_month_name(text)}


def _with_month_name(text: str) -> date | None:
    found = _MONTH_NAME.fullmatch(re.sub(r"(?<=\d)(?:st|nd|rd|th)\b|\bof\b|[-/.,']", " ", text))
    month = found and next((number for number, name in enumerate(_MONTHS, 1) if name.startswith(found[2])), None)
    if not found or not month:
        return None
    match f"{found[1]} {found[3] or ''}".split():
        case [day]:
            return _day(_NO_YEAR, month, day)
        case [year, day] if len(year) == 4:
            return _day(_year(year), month, day)
        case [day, year]:
            return _day(_year(year), month, day)
    return None


def _year(digits: str | None) -> int:
    """0, which no date has, for what cannot be a year."""
    if digits is None:
        return _NO_YEAR
    if len(digits) == 2:
        return int(digits) + (2000 if int(digits) < 69 else 1900)
    return int(digits) if int(digits) in YEARS else 0


def _day(year: int, month: int | str, day: int | str) -> date | None:
    try:
        return date(year, int(month), int(day))
    except (ValueError, OverflowError):
        return None


def _arabic(numeral: str) -> str:
    digits = numeral.translate(str.maketrans("〇零一二三四五六七八九", "00123456789"))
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
        hour = int(found["hour"])
        if found["half"] or found["part"] in ("下午", "晚", "晚上"):
            hour = hour % 12 + (0 if (found["half"] or "").startswith("a") else 12)
        with suppress(ValueError):
            clock = f"{hour:02}:{int(found['minute'] or 0):02}:{found['second'] or '00'}{_offset(found['zone'])}"
            return text[: found.start()].strip(" ,"), _clock_or_none(time.fromisoformat(clock))
    return _PART_OF_DAY.sub("", text).strip(), None


def _offset(zone: str | None) -> str:
    if zone is None:
        return ""
    return re.sub(r"^([+-])(\d)(?=:|$)", r"\g<1>0\2", zone.lstrip("utcgmz")) or "Z"


def _clock_or_none(clock: time) -> time | None:
    """Spreadsheets write a bare date as its midnight."""
    return None if clock.tzinfo is None and clock == time.min else clock
