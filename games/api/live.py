"""A game in progress, hand by hand and move by move."""

from typing import Annotated, Literal

from django.urls import reverse
from msgspec import Meta, Struct
from rest_framework.response import Response

from games import engine
from games.api.framework import endpoint
from games.api.games import HAND_EXAMPLE, GameOut, GameView
from games.archive.edit import edit_game
from games.archive.live import MovesIn, add_hand, add_moves, discard_game, finish_game
from games.common.rows import Lookup
from games.common.structs import from_row
from games.disputes.discussion import hand_in
from games.models import Dispute, Game, Role


class LateHandsIn(Struct, forbid_unknown_fields=True):
    hands: Annotated[list[engine.Hand], Meta(min_length=1)]


class LateHandsOut(Struct):
    outcome: Literal["added", "referred"]
    game: GameOut
    dispute: Annotated[str | None, Meta(description="`referred`: the dispute that proposes the hands.")]


class MovesOut(Struct, kw_only=True):
    """`frame` is the table after the last legal move, and `error` the fault of a move that was recorded anyway."""

    hand: int
    move_count: Annotated[int, Meta(description="The `after` of the next request.")]
    status: Annotated[engine.Status, Meta(description="The hand's. It is `incomplete` while play goes on.")]
    error: engine.Fault | None
    frame: engine.Frame
    totals: list[int]
    etag: str


class Hands(GameView):
    @endpoint("addHand", role=Role.RECORDER, status=201, problems=[428], example=HAND_EXAMPLE)
    def post(self, body: engine.Hand) -> GameOut:
        """Add a hand to an open game.

        Send both `If-Match` and `Idempotency-Key`: a retry then gets its first answer, and a second phone is told to
        reload. With neither, a hand that is the same as an earlier one is 428, since it may be a retry. The verdict
        has the running totals and the next dealer and streak.
        """
        content = add_hand(self.game, body, self.actor, version=self.version_seen, may_repeat=self.is_guarded)
        return self.present(content)


class HandPreview(GameView):
    @endpoint("previewHand", role=Role.RECORDER, problems=[409], example=HAND_EXAMPLE, writes=False)
    def post(self, body: engine.Hand) -> engine.Verdict:
        """See the verdict that an open game would have with one more hand. Nothing is stored."""
        edits = [engine.InsertHand(body)]
        return edit_game(self.game, edits, self.actor, state=Game.State.OPEN, preview=True).after.verdict


class Moves(GameView):
    lookup = Lookup(Game, "public_id", ["club", "season", "meet", "draft"], ["draft__data", "draft__verdict_data"])

    @endpoint(
        "addMoves",
        role=Role.RECORDER,
        returns={201: MovesOut, 200: MovesOut},
        problems=[422],
        example={"after": 0, "moves": [{"type": "discard", "seat": 0, "tile": "N"}]},
    )
    def post(self, body: MovesIn) -> Response:
        """Add moves to the last hand of an open game. Hands count from 0.

        A retry adds nothing and answers 200. A gap, or a different move at the same place, is 409 with `move_count`.
        An illegal move is 422 with its `fault`, and none of the request's moves is stored.
        """
        index = self.kwargs["hand"]
        _, hand, position = played = add_moves(self.game, index, body, self.actor, version=self.version_seen)
        answer = MovesOut(
            hand=index,
            move_count=len(hand.moves or ()),
            status=position.verdict.status,
            error=position.error,
            frame=from_row(engine.Frame, position),
            totals=self.game.totals,
            etag=self.game.etag,
        )
        return Response(answer, 201 if played.is_new else 200)


class Finish(GameView):
    @endpoint("finishGame", role=Role.RECORDER)
    def post(self) -> GameOut:
        """Finish an open game, which writes its first revision."""
        return self.present(finish_game(self.game, self.actor, version=self.version_seen))


class DiscardView(GameView):
    @endpoint("discardGame", role=Role.RECORDER)
    def post(self) -> GameOut:
        """Void an open game that has no hands."""
        return self.present(discard_game(self.game, self.actor, version=self.version_seen))


class LateHands(GameView):
    @endpoint(
        "addLateHands",
        role=Role.RECORDER,
        returns={201: LateHandsOut, 202: LateHandsOut},
        problems=[428],
        example={"hands": [HAND_EXAMPLE]},
    )
    def post(self, body: LateHandsIn) -> Response:
        """Hand in hands that were saved offline. Needs `If-Match` or `Idempotency-Key`.

        Within a day of the game being finished they are added as a new revision (201). After that a dispute proposes
        them to a referee (202).
        """
        self.require_guard()
        hands = [self.checked(hand, f"/hands/{place}") for place, hand in enumerate(body.hands)]
        result = hand_in(self.game, hands, self.actor, version=self.version_seen)
        if isinstance(result, Dispute):
            answer = LateHandsOut("referred", self.present(), result.public_id)
            return Response(answer, 202, headers={"Location": reverse("api:dispute", args=[result.public_id])})
        answer = LateHandsOut("added", self.present(result), None)
        return Response(answer, 201, headers={"ETag": answer.game.etag})
