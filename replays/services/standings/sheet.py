"""A leaderboard as a spreadsheet."""

from collections.abc import Iterable

from django.utils.translation import gettext as _

from games.spreadsheets import Cell, Sheet
from replays.services.standings.leaderboard import COLUMNS, Standing
from replays.services.standings.scope import Scope

DECIMALS = 4


def leaderboard_sheet(rows: Iterable[Standing]) -> Sheet:
    header = [_("Rank"), _("Player"), *map(str, COLUMNS.values()), _("Player id")]
    return Sheet(_("Leaderboard"), header, map(_cells, rows))


def file_name(scope: Scope) -> str:
    when = [scope.season.name] if scope.season else [str(day) for day in (scope.first, scope.last) if day]
    return "-".join([scope.club.slug, "leaderboard", scope.variant, *when])


def _cells(row: Standing) -> list[Cell]:
    figures = [getattr(row, column) for column in COLUMNS]
    return [row.rank, row.player.name, *(value and round(value, DECIMALS) for value in figures), row.player.id]
