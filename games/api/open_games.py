"""A game in progress, hand by hand."""

from rest_framework.response import Response

from games import engine
from games.api.framework import endpoint
from games.api.games import HAND_EXAMPLE, GameOut, GameView
from games.archive.open_games import add_hand, finish_game, preview_hand
from games.models import Role


class HandView(GameView):
    @property
    def is_guarded(self) -> bool:
        """Whether a retry of this request can be told from a new one."""
        return bool(self.request.headers.get("If-Match", "").strip() or self.idempotency_key)


class Hands(HandView):
    @endpoint("addHand", role=Role.RECORDER, status=201, returns=GameOut, problems=[428], example=HAND_EXAMPLE)
    def post(self, body: engine.Hand) -> Response:
        """Add a hand to an open game.

        Send both `If-Match` and `Idempotency-Key`: a retry then gets its first answer, and a second phone is told to
        reload. With neither, a hand that is the same as an earlier one is 428, since it may be a retry. The verdict
        has the running totals and the next dealer and streak.
        """
        content = add_hand(self.game, body, self.actor, version=self.version_seen, may_repeat=self.is_guarded)
        return self.answer(content, 201)


class HandPreview(HandView):
    @endpoint("previewHand", role=Role.RECORDER, problems=[409], example=HAND_EXAMPLE, writes=False)
    def post(self, body: engine.Hand) -> engine.Verdict:
        """See the verdict that an open game would have with one more hand. Nothing is stored."""
        return preview_hand(self.game, body, self.actor).verdict


class Finish(GameView):
    @endpoint("finishGame", role=Role.RECORDER, returns=GameOut)
    def post(self) -> Response:
        """Finish an open game, which writes its first revision."""
        return self.answer(finish_game(self.game, self.actor, version=self.version_seen))
