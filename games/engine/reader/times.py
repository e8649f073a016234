"""Reads the time that a game was played (A6)."""

import re
import unicodedata
from datetime import datetime

_ZONE = r"Z|[+-]\d\d(?::?\d\d)?"
_ISO = re.compile(rf"(19|2\d)\d\d-\d\d-\d\d([T ]\d\d:\d\d(:\d\d(\.\d{{1,9}})?)?({_ZONE})?)?", re.ASCII)
_TYPED = re.compile(
    rf"""(?P<year>(?:19|2\d)\d\d) \s*[-/.年]\s* (?P<month>\d\d?) \s*[-/.月]\s* (?P<day>\d\d?)(?!\d) \s*[日号]?
    (?: [\sT,]* (?P<period>上午|早上|下午|晚上)? \s*
        (?P<hour>\d\d?) (?: [:时点](?P<minute>\d\d) (?: [:分](?P<second>\d\d)秒? | 分 )? | [时点] )
        \s* (?P<meridiem>AM|PM)? \s* (?P<zone>{_ZONE})?
    )?""",
    re.ASCII | re.VERBOSE,
)
_LONGEST = 64


def iso_time(text: str) -> str | None:
    """A year-first date, with or without a time, as ISO 8601. None if it is not one.

    Text that is ISO 8601 already is returned as it is, so that its record keeps its digest.
    """
    written = text if _ISO.fullmatch(text) else _rewritten(text) if len(text) <= _LONGEST else None
    try:
        return written if written and datetime.fromisoformat(written) else None
    except ValueError:
        return None


def _rewritten(text: str) -> str | None:
    plain = " ".join(unicodedata.normalize("NFKC", text).upper().split())
    if _ISO.fullmatch(plain):
        return plain
    if not (typed := _TYPED.fullmatch(plain)):
        return None
    date = f"{typed['year']}-{typed['month']:0>2}-{typed['day']:0>2}"
    if typed["hour"] is None:
        return date
    hour, period = int(typed["hour"]), typed["period"] or typed["meridiem"]
    if period == "晚上" and not (5 <= hour < 12 or hour >= 17):
        return None  # "晚上12点" or "晚上1点" may mean the next day
    if period in ("下午", "晚上", "PM") and hour < 12:
        hour += 12
    elif period in ("上午", "早上", "AM") and hour >= 12:
        if period != "AM" or hour > 12:
            return None
        hour = 0
    return f"{date}T{hour:02}:{typed['minute'] or '00'}:{typed['second'] or '00'}{typed['zone'] or ''}"
