"""A stored hand, move by move: its frames, hints at any of them, its review and its explanation."""

from typing import Annotated

from msgspec import Meta, Struct

from games import engine
from games.api.framework import endpoint
from games.api.games import GameView
from games.archive.contents import content_of
from games.common.problems import NotFound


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
        record = self.record(query)
        engine.require_seat(query.seat if isinstance(query, SeatQuery) else None, record.seating, "/seat")
        replayer = engine.HandReplayer(record, self.kwargs["hand"])
        if "frame" in self.kwargs and self.kwargs["frame"] >= replayer.frame_count:
            raise NotFound()
        return replayer


class FrameList(HandView):
    @endpoint("listFrames", public=True)
    def get(self, query: SeatQuery) -> engine.Replay:
        """The table after the deal and after each move, then the fault if there is one, and the verdict."""
        return self.replayer(query).replay(query.seat)


class FrameDetail(HandView):
    @endpoint("getFrame", public=True)
    def get(self, query: SeatQuery) -> engine.Frame:
        """The table after this many moves. Frame 0 is the deal."""
        return self.replayer(query).frame(self.kwargs["frame"], query.seat)


class FrameHints(HandView):
    @endpoint("getFrameHints", public=True)
    def get(self, query: SeatQuery) -> engine.Hints:
        """Win hints at a frame, for `seat` or else for whoever moves next, from what that seat can see."""
        return self.replayer(query).hints(self.kwargs["frame"], query.seat)


class Review(HandView):
    costly = True

    @endpoint("reviewHand", public=True)
    def get(self, query: RevisionQuery) -> HandReview:
        """The moments when a player could have won and did not, and for how many points."""
        return HandReview(self.replayer(query).missed_wins())


class ExplainHand(HandView):
    costly = True

    @endpoint("explainHand", public=True)
    def get(self, query: RevisionQuery) -> engine.HandExplanation:
        """Why the table's figures for this hand differ from the engine's."""
        return engine.explain_hand(self.record(query), self.kwargs["hand"])
