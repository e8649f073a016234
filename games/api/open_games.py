"""A game in progress, hand by hand."""

from rest_framework.request import Request
from rest_framework.response import Response

from games import engine
from games.api.core.endpoints import endpoint
from games.api.games import HAND_EXAMPLE, IF_MATCH, GameOut, GameView
from games.archive.open_games import add_hand, finish_game, preview_hand
from games.common.limits import record_limits
from games.models import Role


class HandView(GameView):
    def read_hand(self) -> engine.Hand:
        return engine.read_hand(self.body, self.game.variant, record_limits())

    @property
    def is_guarded(self) -> bool:
        """Whether a retry of this request can be told from a new one."""
        return bool(self.request.headers.get("If-Match", "").strip() or self.idempotency_key)


class Hands(HandView):
    @endpoint(
        "addHand",
        role=Role.RECORDER,
        body=engine.Hand,
        returns={201: GameOut},
        parameters=[IF_MATCH],
        problems=(409, 412, 428),
        example=HAND_EXAMPLE,
    )
    def post(self, request: Request) -> Response:
        """Add a hand to an open game.

        Send both `If-Match` and `Idempotency-Key`: a retry then gets its first answer, and a second phone is told to
        reload. With neither, a hand that is the same as an earlier one is 428, since it may be a retry. The verdict
        has the running totals and the next dealer and streak.
        """
        content = add_hand(
            self.game, self.read_hand(), self.actor, version=self.version_seen, may_repeat=self.is_guarded
        )
        return self.answer(content, 201)


class HandPreview(HandView):
    @endpoint(
        "previewHand",
        role=Role.RECORDER,
        body=engine.Hand,
        returns=engine.Verdict,
        problems=(409,),
        example=HAND_EXAMPLE,
        writes=False,
    )
    def post(self, request: Request) -> engine.Verdict:
        """See the verdict that an open game would have with one more hand. Nothing is stored."""
        return preview_hand(self.game, self.read_hand(), self.actor).verdict


class Finish(GameView):
    @endpoint("finishGame", role=Role.RECORDER, returns=GameOut, parameters=[IF_MATCH], problems=(409, 412))
    def post(self, request: Request) -> Response:
        """Finish an open game, which writes its first revision."""
        return self.answer(finish_game(self.game, self.actor, version=self.version_seen))
