"""The engine over HTTP: these need no account and store nothing."""

from rest_framework.request import Request

from games import engine
from games.api.core.endpoints import endpoint
from games.api.core.views import OpenView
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
    @endpoint("verify", body=engine.Record, returns=engine.Verdict, writes=False, example=_RECORD)
    def post(self, request: Request) -> engine.Verdict:
        """Replay a game and check each win and its score.

        Illegal play and wrong scores are in the verdict. Only a record that cannot be read is refused.
        The body may be in text notation.
        """
        log = engine.read_log(self.body, record_limits())
        return log.with_lines(engine.verify(log.record))


class ScoreHand(OpenView):
    @endpoint("score", body=engine.ScoreRequest, returns=engine.Score, writes=False, example=_HAND)
    def post(self, request: Request) -> engine.Score:
        """Score one hand, item by item, or say why it does not win."""
        return engine.score(engine.read_score_request(self.body, record_limits()))


class WinHints(OpenView):
    @endpoint(
        "hints",
        body=engine.HintsRequest,
        returns=engine.Hints,
        writes=False,
        example={"indicator": "3s", "tiles": "2346789m 4s 234p EE"},
    )
    def post(self, request: Request) -> engine.Hints:
        """List what 13 tiles wait for, or what 14 would after each discard."""
        return engine.hints(engine.read_hints_request(self.body, record_limits()))


class Explain(OpenView):
    @endpoint(
        "explain",
        body=(engine.ExplainRequest, engine.Record),
        returns=(engine.RequestExplanation, engine.RecordExplanation),
        writes=False,
        example={**_HAND, "claim": {"points": 6}},
    )
    def post(self, request: Request) -> engine.RequestExplanation | engine.RecordExplanation:
        """Say why the table's figures differ from the engine's, for one hand or for a record.

        An illegal log gets `repairs`: possible recording errors. A record may be in text notation.
        """
        if engine.is_text(self.body):
            log = engine.read_log(self.body, record_limits())
            return log.with_lines(engine.explain_record(log.record))
        return engine.explain(engine.read_explain_request(self.body, record_limits()))


class Position(OpenView):
    @endpoint("position", body=engine.PositionRequest, returns=engine.Position, writes=False, example={"hand": _LOG})
    def post(self, request: Request) -> engine.Position:
        """Show the table after a move log so far, with who is to act and the legal moves.

        An illegal log is answered with its `error` and the last frame before it.
        """
        return engine.position(engine.read_position_request(self.body, record_limits()))


class RuleList(OpenView):
    rate_limit = None

    @endpoint("getRules", returns=engine.RulesDescription)
    def get(self, request: Request) -> engine.RulesDescription:
        """List each variant's scoring items and house rules, with their defaults."""
        return engine.describe_rules(record_limits())
