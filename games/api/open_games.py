"""A game in progress, hand by hand."""

from django.utils.translation import gettext as _
from rest_framework.request import Request
from rest_framework.response import Response

from games import engine
from games.api.endpoints import endpoint
from games.api.game_shapes import GameOut
from games.api.game_views import HAND_EXAMPLE, IF_MATCH, GameView
from games.limits import record_limits
from games.models import Role
from games.problems import PreconditionRequired
from games.services.open_games import add_hand, finish_game, preview_hand, take_back_hand


class HandView(GameView):
    def read_hand(self) -> engine.Hand:
        return engine.read_hand(self.body, self.game.variant, record_limits())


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

        Needs `If-Match` or `Idempotency-Key`, and is safest with both: two hands can be alike, so nothing else tells
        a retry from the next hand. The verdict has the running totals and the next dealer and streak.
        """
        hand = self.read_hand()
        if not (request.headers.get("If-Match", "").strip() or self.idempotency_key):
            detail = _("Send the game's ETag in If-Match, or an Idempotency-Key, so that no hand is added twice.")
            raise PreconditionRequired("precondition_required", detail, etag=self.game.etag)
        return self.answer(add_hand(self.game, hand, self.actor, version=self.version_seen), 201)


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
        return preview_hand(self.game, self.read_hand()).verdict


class LastHand(GameView):
    @endpoint("takeBackHand", role=Role.RECORDER, returns=GameOut, parameters=[IF_MATCH], problems=(409, 412))
    def delete(self, request: Request) -> Response:
        """Take back the last hand of an open game. Hands count from 0."""
        return self.answer(take_back_hand(self.game, self.actor, index=self.kwargs["hand"], version=self.version_seen))


class Finish(GameView):
    @endpoint("finishGame", role=Role.RECORDER, returns=GameOut, parameters=[IF_MATCH], problems=(409, 412))
    def post(self, request: Request) -> Response:
        """Finish an open game, which writes its first revision."""
        return self.answer(finish_game(self.game, self.actor, version=self.version_seen))
