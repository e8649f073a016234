"""A club as an export in any of its formats, and a game in text notation."""

from collections.abc import Generator, Iterator
from typing import Literal

from django.utils import timezone
from django.utils.translation import gettext as _
from msgspec.structs import replace

from games import engine
from games.archive.contents import content_of
from games.clubs.access import Actor
from games.clubs.visitors import for_visitor
from games.common import spreadsheets
from games.common.problems import BadRequest, NotFound
from games.models import Club, Game
from games.transfer.envelope import MEDIA_TYPE
from games.transfer.export import Progress, export_club
from games.transfer.sheets import SheetKind, sheet_of

Format = Literal["jsonl", "csv", "xlsx"]
MEDIA_TYPES: dict[Format, str] = {"jsonl": MEDIA_TYPE, **spreadsheets.MEDIA_TYPES}  # type: ignore[dict-item]
DEFAULT_TABLE: SheetKind = "games"


def export_chunks(
    club: Club, actor: Actor, form: Format, table: SheetKind | None, advance: Progress = lambda games: None
) -> Iterator[bytes]:
    if form == "jsonl":
        if table:
            detail = _("A table is exported as a spreadsheet: set the format to csv or xlsx.")
            raise BadRequest("table_needs_spreadsheet", detail, pointer="/table")
        return export_club(club, actor, advance)
    sheet = sheet_of(club, table or DEFAULT_TABLE, advance)
    return _closing(spreadsheets.spreadsheet_chunks(sheet, form), sheet.rows)


def export_name(club: Club, form: Format, table: SheetKind | None) -> str:
    subject = club.slug if form == "jsonl" else f"{club.slug}-{table or DEFAULT_TABLE}"
    return f"{subject}-{timezone.localdate(timezone=club.zone)}.{form}"


def _closing(chunks: Iterator[bytes], rows: object) -> Iterator[bytes]:
    """The rows hold a transaction open, which must end with the download however that ends."""
    try:
        yield from chunks
    finally:
        if isinstance(rows, Generator):
            rows.close()


def game_text(game: Game, reader: Actor, language: str, *, revision: int | None = None, hand: int | None = None) -> str:
    """What the reader may see of it: no metadata for a visitor, and no hidden tiles of a sealed hand."""
    content = content_of(game, revision, reader=reader)
    # A stored record omits some defaults, which another club's rules must not fill.
    record = replace(content.shown_record, rules=engine.write_out(content.verdict.rules))
    if hand is not None and hand >= len(record.hands):
        raise NotFound()
    return engine.write_text(record if reader.is_member else for_visitor(record), language, hand)
