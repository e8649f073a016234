"""Our own `games` and `hands` spreadsheets, in either language and from any release."""

from collections.abc import Sequence
from functools import cache

from django.conf import settings
from django.utils import translation
from django.utils.translation import gettext as _

from games import engine
from games.models import Game
from games.transfer import sheets
from replays.imports.sheets.cells import fold
from replays.imports.sheets.layouts import MAX_PLAYERS, Layout, Seat
from replays.imports.sheets.rows import Note
from replays.imports.sheets.tables import Table

_NEEDED = {"id", "played_at", "state", "ranked", "player_1", "points_1"}


def own_layout(table: Table) -> Layout | None:
    columns = {key: column for column in table.columns if (key := _headings().get(fold(column.heading)))}
    if not columns.keys() >= _NEEDED:
        return None
    pairs = [(columns.get(f"points_{seat}"), columns.get(f"player_{seat}")) for seat in range(1, MAX_PLAYERS + 1)]
    return Layout(table, "seats", [Seat(points, player) for points, player in pairs if points and player], columns)


def code_in(layout: Layout, key: str, cells: Sequence[str]) -> str:
    """The code for a cell's word, such as `void` for 已作废."""
    word = fold(layout.own[key].cell(cells)) if key in layout.own else ""
    return _codes().get(word, word)


def reason_to_skip(layout: Layout, cells: Sequence[str]) -> Note | None:
    """A game that did not count must not come to count by being imported."""
    if code_in(layout, "state", cells) in (Game.State.VOID, Game.State.OPEN):
        return Note("not_finished", _("This game is void or still open, so it is left out."))
    if code_in(layout, "ranked", cells) in ("false", "0"):
        return Note("not_ranked", _("This game is not ranked, so it is left out."))
    return None


@cache
def _headings() -> dict[str, str]:
    found: dict[str, str] = {}
    for language, _name in settings.LANGUAGES:
        with translation.override(language):
            headings = sheets.headings() | sheets.seat_headings(range(1, MAX_PLAYERS + 1))
            found |= {fold(heading): key for key, heading in headings.items()}
    return found


@cache
def _codes() -> dict[str, str]:
    with translation.override("zh-hans"):
        words = {sheets.word_for("state", state): state for state in Game.State.values}
        words |= {sheets.word_for("variant", variant): variant for variant in engine.VARIANTS}
        return {fold(str(word)): code for word, code in (words | {sheets.word_for("ranked", False): "false"}).items()}
