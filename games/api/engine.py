"""The engine over HTTP, with text notation: these need no account and store nothing."""

from typing import Annotated, Any, Literal

from django.utils.translation import gettext as _
from msgspec import Meta, Struct

from games import engine
from games.api.framework import OpenView, endpoint
from games.api.games import RECORD_EXAMPLE
from games.common.limits import record_limits
from games.common.problems import BadRequest

_HAND = {"indicator": "3s", "tiles": "12346789m 4s 234p EE", "winning_tile": "1m"}
_RECORD = {
    "players": ["Player A", "Player B", "Player C", "Player D"],
    "hands": [{"showdown": {"seat": 0, **_HAND}, "claim": {"points": 14, "deltas": [42, -14, -14, -14]}}],
}
_LOG = {
    "indicator": "3s",
    "deal": ["12346789m 4s 234p EN", *["?" * 13] * 3],
    "moves": [{"type": "discard", "seat": 0, "tile": "N"}],
}


class Verify(OpenView):
    costly = True

    @endpoint("verify", accepts=engine.Record, read=engine.read_log, writes=False, example=_RECORD)
    def post(self, body: engine.Log) -> engine.Verdict:
        """Replay a game and check each win and its score.

        Illegal play and wrong scores are in the verdict. Only a record that cannot be read is refused.
        The body may be in text notation.
        """
        return body.with_lines(engine.verify(body.record))


class ScoreHand(OpenView):
    @endpoint("score", read=engine.read_score_request, writes=False, example=_HAND)
    def post(self, body: engine.ScoreRequest) -> engine.Score:
        """Score one hand, item by item, or say why it does not win."""
        return engine.score(body)


class WinHints(OpenView):
    @endpoint(
        "hints",
        read=engine.read_hints_request,
        writes=False,
        example={"indicator": "3s", "tiles": "2346789m 4s 234p EE"},
    )
    def post(self, body: engine.HintsRequest) -> engine.Hints:
        """List what 13 tiles wait for, or what 14 would after each discard."""
        return engine.hints(body)


class Explain(OpenView):
    costly = True

    @endpoint(
        "explain",
        accepts=(engine.ExplainRequest, engine.Record),
        returns=(engine.RequestExplanation, engine.RecordExplanation),
        writes=False,
        example={**_HAND, "claim": {"points": 6}},
    )
    def post(self, body: bytes) -> engine.RequestExplanation | engine.RecordExplanation:
        """Say why the table's figures differ from the engine's, for one hand or for a record.

        An illegal log gets `repairs`: possible recording errors. A record may be in text notation.
        """
        if engine.is_text(body):
            log = engine.read_log(body, record_limits())
            return log.with_lines(engine.explain_record(log.record))
        return engine.explain(engine.read_explain_request(body, record_limits()))


class PositionView(OpenView):
    @endpoint("position", read=engine.read_position_request, writes=False, example={"hand": _LOG})
    def post(self, body: engine.PositionRequest) -> engine.Position:
        """Show the table after a move log so far, with who is to act and the legal moves.

        An illegal log is answered with its `error` and the last frame before it.
        """
        return engine.position(body)


class RuleList(OpenView):
    rate_limit = None

    @endpoint("getRules")
    def get(self) -> engine.RulesDescription:
        """List each variant's scoring items and house rules, with their defaults."""
        return engine.describe_rules(record_limits())


_HAND_TEXT = "indicator: 3s\nEast: 12346789m 4s 234p EN\nEast discard N\nSouth discard 9s\n"


class TextLanguage(Struct, kw_only=True):
    language: Annotated[Literal["en", "zh"], Meta(description="Of the text. Default: the request's.")] | None = None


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
        return ConvertedRecord(body, engine.write_text(body, query.language or self.language))


class ConvertHand(OpenView):
    @endpoint("convertHand", writes=False, example={"text": _HAND_TEXT})
    def post(self, body: HandToConvert, query: TextLanguage) -> ConvertedHand:
        """Give one hand as JSON and in text notation. It may be unfinished or illegal."""
        limits, language = record_limits(), query.language or self.language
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


def _checked_rules(stated: dict[str, Any], limits: engine.Limits) -> dict[str, Any]:
    variant = stated.get("variant", engine.DEFAULT_VARIANT)
    try:
        return {"variant": variant, **engine.read_rules(stated, variant, limits)}
    except engine.Unreadable as error:
        raise error.under("/rules") from None
