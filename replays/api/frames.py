"""A stored hand, move by move: its frames, hints at any of them, its review and its explanation."""

from typing import Annotated

from msgspec import Meta, Struct
from rest_framework.request import Request

from games import engine
from games.api.core.endpoints import endpoint
from games.api.games import GameView
from games.archive.contents import content_of
from games.common.problems import NotFound
from games.models import Role


class RevisionQuery(Struct, kw_only=True):
    revision: (
        Annotated[int, Meta(ge=1, le=1_000_000, description="An earlier revision. Default: the current.")] | None
    ) = None


class SeatQuery(RevisionQuery, kw_only=True):
    seat: Annotated[int, Meta(ge=0, le=3, description="Show only what this seat could see.")] | None = None


class HandReview(Struct):
    """The moments when a player could have won and did not."""

    missed_wins: list[engine.MissedWin]


class HandView(GameView):
    """Under `games/{game_id}/hands/{hand}/`."""

    def record(self, query: RevisionQuery) -> engine.Record:
        record = content_of(self.game, query.revision, reader=self.actor).record
        if self.kwargs["hand"] >= len(record.hands):
            raise NotFound()
        return record

    def replayer(self, query: RevisionQuery) -> engine.HandReplayer:
        replayer = engine.HandReplayer(self.record(query), self.kwargs["hand"])
        if "frame" in self.kwargs and self.kwargs["frame"] >= replayer.frame_count:
            raise NotFound()
        return replayer


class FrameList(HandView):
    @endpoint("listFrames", role=Role.VIEWER, public=True, query=SeatQuery, returns=engine.Replay)
    def get(self, request: Request) -> engine.Replay:
        """The table after the deal and after each move, then the fault if there is one, and the verdict."""
        query = self.read_query(SeatQuery)
        return self.replayer(query).replay(query.seat)


class FrameDetail(HandView):
    @endpoint("getFrame", role=Role.VIEWER, public=True, query=SeatQuery, returns=engine.Frame)
    def get(self, request: Request) -> engine.Frame:
        """The table after this many moves. Frame 0 is the deal."""
        query = self.read_query(SeatQuery)
        return self.replayer(query).frame(self.kwargs["frame"], query.seat)


class FrameHints(HandView):
    @endpoint("getFrameHints", role=Role.VIEWER, public=True, query=SeatQuery, returns=engine.Hints)
    def get(self, request: Request) -> engine.Hints:
        """Win hints at a frame, for `seat` or else for whoever moves next, from what that seat can see."""
        query = self.read_query(SeatQuery)
        return self.replayer(query).hints(self.kwargs["frame"], query.seat)


class Review(HandView):
    @endpoint("reviewHand", role=Role.VIEWER, public=True, query=RevisionQuery, returns=HandReview)
    def get(self, request: Request) -> HandReview:
        """The moments when a player could have won and did not, and for how many points."""
        return HandReview(self.replayer(self.read_query(RevisionQuery)).missed_wins())


class ExplainHand(HandView):
    @endpoint("explainHand", role=Role.VIEWER, public=True, query=RevisionQuery, returns=engine.HandExplanation)
    def get(self, request: Request) -> engine.HandExplanation:
        """Why the table's figures for this hand differ from the engine's."""
        return engine.explain_hand(self.record(self.read_query(RevisionQuery)), self.kwargs["hand"])
