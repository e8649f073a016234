"""A hand in progress, move by move."""

from typing import Annotated

from msgspec import Meta, Struct
from rest_framework.response import Response

from games import engine
from games.api.framework import endpoint
from games.api.games import GameView
from games.archive.moves import MovesIn, add_moves
from games.models import Role


class MovesOut(Struct, kw_only=True):
    """`frame` is the table after the last legal move, and `error` the fault of a move that was recorded anyway."""

    hand: int
    move_count: Annotated[int, Meta(description="The `after` of the next request.")]
    status: Annotated[engine.Status, Meta(description="The hand's. It is `incomplete` while play goes on.")]
    error: engine.Fault | None
    frame: engine.Frame
    totals: list[int]
    etag: str


class Moves(GameView):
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
        hand, position, is_new = add_moves(self.game, index, body, self.actor, version=self.version_seen)
        answer = MovesOut(
            hand=index,
            move_count=len(hand.moves or ()),
            status=position.verdict.status,
            error=position.error,
            frame=engine.Frame(**{name: getattr(position, name) for name in engine.Frame.__struct_fields__}),
            totals=self.game.totals,
            etag=self.game.etag,
        )
        return Response(answer, 201 if is_new else 200, headers={"ETag": self.game.etag})
