"""The engine over HTTP: these need no account and store nothing."""

from games import engine
from games.api.framework import OpenView, endpoint
from games.common.limits import record_limits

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
