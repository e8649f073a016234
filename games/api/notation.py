"""Text notation over HTTP: converting a record or a hand, and downloading a stored game."""

from typing import Annotated, Any, Literal

from django.http import HttpResponse
from django.utils.translation import gettext as _
from msgspec import Meta, Struct

from games import engine
from games.api.framework import Download, OpenView, endpoint
from games.api.games import RECORD_EXAMPLE, GameView
from games.common.limits import engine_language, record_limits
from games.common.problems import BadRequest
from games.common.spreadsheets import attachment
from games.transfer.text_logs import game_text, text_file_name

_HAND_TEXT = "indicator: 3s\nEast: 12346789m 4s 234p EN\nEast discard N\nSouth discard 9s\n"


class TextLanguage(Struct, kw_only=True):
    language: Annotated[Literal["en", "zh"], Meta(description="Of the text. Default: the request's.")] | None = None


class GameTextQuery(TextLanguage, kw_only=True):
    hand: Annotated[int, Meta(ge=0, le=1_000_000, description="Only this hand, from 0.")] | None = None
    revision: Annotated[int, Meta(ge=1, le=1_000_000, description="Default: the current.")] | None = None


class ConvertedRecord(Struct):
    """One game in both forms."""

    record: engine.Record
    text: str


class HandToConvert(Struct, kw_only=True, forbid_unknown_fields=True):
    """Either `hand` or `text`. `dealer` is the one due, for text that names none."""

    hand: engine.Hand | None = None
    text: str | None = None
    rules: engine.StatedRules = {}
    players: Annotated[list[Annotated[str, Meta(max_length=1000)]], Meta(max_length=4)] = []
    seats: Annotated[int, Meta(ge=2, le=4, description="Default: as many as `players`, else 4.")] | None = None
    dealer: Annotated[int, Meta(ge=0, le=3)] = 0


class ConvertedHand(Struct):
    """One hand in both forms. `lines` has each move's line in the text that was sent, or else in `text`."""

    hand: engine.Hand
    text: str
    lines: list[int]


class Convert(OpenView):
    costly = True

    @endpoint("convert", read=engine.read_record, writes=False, example=RECORD_EXAMPLE)
    def post(self, body: engine.Record, query: TextLanguage) -> ConvertedRecord:
        """Give a record, sent as JSON or in text notation, in both forms."""
        language = query.language or engine_language()
        return ConvertedRecord(body, engine.write_text(body, language))


class ConvertHand(OpenView):
    @endpoint("convertHand", writes=False, example={"text": _HAND_TEXT})
    def post(self, body: HandToConvert, query: TextLanguage) -> ConvertedHand:
        """Give one hand as JSON and in text notation. It may be unfinished or illegal."""
        limits = record_limits()
        language = query.language or engine_language()
        if (body.hand is None) == (body.text is None):
            raise BadRequest("hand_or_text", _("Send either “hand” or “text”."), pointer="")
        rules, text = _checked_rules(body.rules, limits), body.text
        seating = engine.Seating(body.seats or (len(body.players) if len(body.players) in engine.TABLE_SIZES else 4))
        engine.require_seat(body.dealer, seating, "/dealer")
        if text is None:
            try:
                hand = engine.read_hand(engine.dump(body.hand), rules, limits, seating)
            except engine.Unreadable as error:
                raise error.under("/hand") from None
            text = engine.write_hand_text(hand, language, seating)
        players = body.players if body.hand is None else []
        hand, lines = engine.read_hand_text(
            text.encode(), limits, rules=rules, players=players, seating=seating, dealer=body.dealer
        )
        if named := engine.players_in_text(text.encode(), limits, players):
            seating = engine.Seating(len(named))
        return ConvertedHand(hand, engine.write_hand_text(hand, language, seating), lines)


class GameText(GameView):
    @endpoint("getGameText", public=True, returns=Download("text/plain"))
    def get(self, query: GameTextQuery) -> HttpResponse:
        """Download a game, or one of its hands, in text notation. Visitors get no metadata."""
        language = query.language or engine_language()
        text = game_text(self.game, self.actor, language, revision=query.revision, hand=query.hand)
        headers = {"Content-Disposition": attachment(text_file_name(self.game, query.hand))}
        return HttpResponse(text, content_type="text/plain; charset=utf-8", headers=headers)


def _checked_rules(stated: dict[str, Any], limits: engine.Limits) -> dict[str, Any]:
    variant = stated.get("variant", engine.DEFAULT_VARIANT)
    try:
        return {"variant": variant, **engine.read_rules(stated, variant, limits)}
    except engine.Unreadable as error:
        raise error.under("/rules") from None
