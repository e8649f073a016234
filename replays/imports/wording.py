"""One line of an import's report, in words: where the entry is, which game it is, and what is wrong with it."""

from collections.abc import Sequence

from django.utils.translation import gettext as _

from replays.imports.sheets.grid import column_letter
from replays.models.imports import ImportResult


def place_of(result: ImportResult) -> str:
    line = ""
    if result.line and result.type == "column":
        line = _("column %(letter)s") % {"letter": column_letter(result.line - 1)}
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
