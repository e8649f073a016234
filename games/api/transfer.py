"""Downloading a whole club, or one game as a case file or in text notation."""

from typing import Annotated

import msgspec
from django.http import HttpResponse, StreamingHttpResponse
from msgspec import Meta

from games.api.engine import TextLanguage
from games.api.framework import ClubView, Download, endpoint
from games.api.games import GameView
from games.common.spreadsheets import attachment
from games.transfer.downloads import MEDIA_TYPES, Format, export_chunks, export_name, game_text
from games.transfer.envelope import MEDIA_TYPE
from games.transfer.export import case_file
from games.transfer.sheets import SheetKind


class ExportQuery(msgspec.Struct):
    format: Format = "jsonl"
    table: SheetKind | None = None


class GameTextQuery(TextLanguage, kw_only=True):
    hand: Annotated[int, Meta(ge=0, le=1_000_000, description="Only this hand, from 0.")] | None = None
    revision: Annotated[int, Meta(ge=1, le=1_000_000, description="Default: the current.")] | None = None


class Export(ClubView):
    costly = True

    @endpoint("exportClub", public=True, returns=Download(*MEDIA_TYPES.values()))
    def get(self, query: ExportQuery) -> StreamingHttpResponse:
        """Download the club as it stands at one moment.

        `jsonl` holds everything but members and tokens, and imports into another club. `csv` and `xlsx` hold one
        `table`, with a row for each game (the default) or each hand. Visitors get no metadata, authors, reasons or
        disputes.
        """
        return StreamingHttpResponse(
            export_chunks(self.club, self.actor, query.format, query.table),
            content_type=MEDIA_TYPES[query.format] + ("; charset=utf-8" if query.format == "csv" else ""),
            headers={"Content-Disposition": attachment(export_name(self.club, query.format, query.table))},
        )


class CaseFile(GameView):
    @endpoint("getCaseFile", public=True, returns=Download(MEDIA_TYPE))
    def get(self) -> HttpResponse:
        """Download a game's revisions, rules, verdicts, rulings and digests.

        `zongyang verify FILE` checks it with no server.
        """
        headers = {"Content-Disposition": attachment(f"case-{self.game.public_id}.jsonl")}
        return HttpResponse(case_file(self.game, self.actor), content_type=MEDIA_TYPE, headers=headers)


class GameText(GameView):
    @endpoint("getGameText", public=True, returns=Download("text/plain"))
    def get(self, query: GameTextQuery) -> HttpResponse:
        """Download a game, or one of its hands, in text notation. Visitors get no metadata."""
        language, hand = query.language or self.language, query.hand
        text = game_text(self.game, self.actor, language, revision=query.revision, hand=hand)
        part = "" if hand is None else f"-hand-{hand + 1}"
        headers = {"Content-Disposition": attachment(f"game-{self.game.public_id}{part}.txt")}
        return HttpResponse(text, content_type="text/plain; charset=utf-8", headers=headers)
