"""One line of an import's report, in words: where the entry is, which game it is, and what is wrong with it."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import pgettext
from xlrd.book import colname

from games import engine
from games.archive.submit import Prepared, read_text_submission
from games.common.limits import engine_language
from games.common.problems import FieldFault, Problem
from games.transfer.outcomes import Outcome
from replays.models.imports import ImportResult

MOST_ERRORS = 20
_MOST_NAMES = 8
_SPACE = re.compile(r"[\s,:]*")
_value_at = json.JSONDecoder(parse_int=len).raw_decode


def place_of(result: ImportResult) -> str:
    line = ""
    if result.line and result.type == "column":
        line = _("column %(letter)s") % {"letter": colname(result.line - 1)}
    elif result.line:
        line = (_("row %(number)d") if result.type == "row" else _("line %(number)d")) % {"number": result.line}
    return " ".join(filter(None, (result.file, result.sheet, line)))


def game_in(result: ImportResult) -> str:
    return game_words(result.played_at, result.players, result.totals)


def game_words(played_at: str, players: Sequence[str], totals: Sequence[int]) -> str:
    """Its date, and its players with their totals if it has any."""
    if totals:
        players = [f"{name} {total:+d}" if total else f"{name} 0" for name, total in zip(players, totals, strict=True)]
    return " ".join(filter(None, (played_at[:16].replace("T", " "), _(", ").join(players))))


def remarks_on(result: ImportResult) -> list[str]:
    remarks = []
    for error in result.errors:
        # A fault in a text log names its own line. Release 1.0 stored neither a line nor a place.
        is_elsewhere = error.get("line") not in (None, result.line) and error["pointer"] and not error.get("column")
        line = _("line %(number)d") % {"number": error["line"]} if is_elsewhere else ""
        place = _(", ").join(filter(None, (line, error.get("place", error["pointer"]))))
        remarks.append(
            _("%(place)s: %(message)s") % {"place": place, "message": error["message"]} if place else error["message"]
        )
    return remarks or ([result.detail] if result.detail else [])


def refusal(error: Problem | engine.Unreadable, data: bytes = b"", first_line: int | None = None) -> Outcome:
    """`data` is the entry that starts at `first_line` of its file."""
    if isinstance(error, Problem):
        return Outcome.of(error)
    faults = []
    for fault in error.faults[:MOST_ERRORS]:
        message, line = fault.message, fault.line
        if message.code == "invalid_json" and first_line:
            line = first_line + message.params["line"] - 1
            message = engine.Message(message.code, **message.params | {"line": line})
        elif line is None and first_line:
            line = first_line + _lines_before(data, fault.pointer)
        faults.append(FieldFault(fault.pointer, fault.code, message.text(engine_language()), line, fault.column))
    return Outcome("refused", code="unreadable", detail=faults[0].message, errors=faults)


def illegal_moves(data: bytes, first_line: int, entry: Prepared) -> list[FieldFault]:
    """C7: what is illegal in a text log that was taken, with the lines of its file."""
    log, faults = read_text_submission(data, entry.policy), []
    for index, (hand, lined) in enumerate(zip(entry.verdict.hands, log.with_lines(entry.verdict).hands, strict=True)):
        if (fault := hand.error) and lined.error and lined.error.line:
            pointer = f"/hands/{index}" if fault.move is None else f"/hands/{index}/moves/{fault.move}"
            line = first_line + lined.error.line - 1
            faults.append(FieldFault(pointer, fault.code, fault.message.text(engine_language()), line))
    return faults


def place_in_words(pointer: str) -> str:
    """Such as "hand 2, move 7, tile". People count from 1."""
    counted = {"hands": pgettext("place", "hand %(number)d"), "moves": pgettext("place", "move %(number)d")}
    counted |= dict.fromkeys(("players", "deal", "deltas", "totals"), pgettext("place", "player %(number)d"))
    named = {
        "played_at": pgettext("place", "date"),
        "players": pgettext("place", "players"),
        "hands": pgettext("place", "hands"),
        "rules": pgettext("place", "house rules"),
        "showdown": pgettext("place", "winning hand"),
        "claim": pgettext("place", "claimed score"),
        "points": pgettext("place", "points"),
        "deal": pgettext("place", "dealt tiles"),
        "deltas": pgettext("place", "payments"),
        "totals": pgettext("place", "totals"),
        "indicator": pgettext("place", "indicator"),
        "winner": pgettext("place", "winner"),
        "dealer": pgettext("place", "dealer"),
        "seat": pgettext("place", "seat"),
        **dict.fromkeys(("tile", "tiles", "winning_tile"), pgettext("place", "tiles")),
    }
    steps, words = pointer.split("/")[1:], []
    for before, step, after in zip(["", *steps], steps, [*steps[1:], ""], strict=False):
        if step.isdecimal() and len(step) < 9:
            words.append(counted.get(before, pgettext("place", "item %(number)d")) % {"number": int(step) + 1})
        elif not (after.isdecimal() and step in ("hands", "moves", "players")):
            words.append(named.get(step, step[:40]))
    return _(", ").join(words)


def date_and_players(data: bytes) -> tuple[str, list[str]]:
    """As much as can be made out in a record that was refused."""
    record: Any = None
    with suppress(ValueError, RecursionError):
        record = json.loads(data)
    if not isinstance(record, dict):
        return "", []
    when, players = record.get("played_at"), record.get("players")
    names = [name[:40] for name in players[:_MOST_NAMES] if isinstance(name, str)] if isinstance(players, list) else []
    return when[:40] if isinstance(when, str) else "", names


def _lines_before(data: bytes, pointer: str) -> int:
    """How many lines of the entry come before the value that the pointer names, or before its nearest parent."""
    if b"\n" not in data.rstrip():
        return 0
    text, at = data.decode(errors="replace"), 0
    with suppress(ValueError, RecursionError):
        for step in pointer.split("/")[1:]:
            at = _member(text, at, step.replace("~1", "/").replace("~0", "~"))
    return text.count("\n", 0, at)


def _member(text: str, at: int, step: str) -> int:
    """Where a member of the object or array at `at` starts. Raises ValueError if there is none."""
    if text[at : at + 1] not in ("{", "["):
        raise ValueError(step)
    is_object, at, index = text[at] == "{", _after_space(text, at + 1), 0
    while True:
        key = str(index)
        if is_object:
            key, at = _value_at(text, at)
            at = _after_space(text, at)
        if key == step:
            return at
        at, index = _after_space(text, _value_at(text, at)[1]), index + 1


def _after_space(text: str, at: int) -> int:
    found = _SPACE.match(text, at)
    return found.end() if found else at
