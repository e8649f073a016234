"""A referee's correction of one hand of a finished game."""

from typing import Annotated

from msgspec import Meta, Struct
from rest_framework.response import Response

from games import engine
from games.api.dispute_shapes import KeepDeals, checked_hand
from games.api.framework import endpoint
from games.api.games import HAND_EXAMPLE, GameOut, GameView
from games.archive.contents import content_of
from games.archive.corrections import correct_game
from games.archive.editing import require_state
from games.disputes.assessments import check_place, with_hand
from games.models import Game, Role


class HandCorrectionIn(Struct, forbid_unknown_fields=True):
    correction: Annotated[engine.Hand, Meta(description="The hand, whole, as it should be.")]
    reason: str
    keep_deals: KeepDeals = False
    base_revision: Annotated[int, Meta(ge=1, description="If this is no longer the current one: 409.")] | None = None


class CorrectHand(GameView):
    @endpoint(
        "correctHand",
        role=Role.REFEREE,
        status=201,
        returns=GameOut,
        example={"correction": HAND_EXAMPLE, "reason": "The wrong seat was written down.", "base_revision": 1},
    )
    def post(self, body: HandCorrectionIn) -> Response:
        """Correct one hand of a finished game. This adds a revision.

        Later hands that have a log or name their dealer keep the deal as it was played.
        """
        game, index = self.game, self.kwargs["hand"]
        require_state(game, Game.State.FINISHED)
        record = content_of(game).record
        check_place(record, index, None)
        content = correct_game(
            game,
            with_hand(record, index, checked_hand(body.correction, game), keep_deals=body.keep_deals),
            self.actor,
            reason=body.reason,
            base_revision=body.base_revision or game.revision_number,
            version=self.version_seen,
        )
        return self.answer(content, 201)
