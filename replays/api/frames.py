"""A stored hand, move by move: its frames, hints at any of them, its review and its explanation."""

from typing import Annotated

from django.utils.translation import gettext as _
from msgspec import Meta, Struct

from games import engine
from games.api.framework import endpoint
from games.api.games import GameView, PlayerRef
from games.archive.contents import content_of
from games.common.problems import Conflict, NotFound
from replays.standings.statistics import LuckOut

# A few seconds of work.
MOST_REVIEWED = 64


class RevisionQuery(Struct, kw_only=True):
    revision: (
        Annotated[int, Meta(ge=1, le=1_000_000, description="An earlier revision. Default: the current.")] | None
    ) = None


class SeatQuery(RevisionQuery, kw_only=True):
    seat: Annotated[int, Meta(ge=0, le=3, description="Show only what this seat could see.")] | None = None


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
    def get(self, query: SeatQuery) -> engine.HandReview:
        """Each discard beside the fastest one, the wins that were passed up, and every seat's distance from a win."""
        return self.replayer(query).review(query.seat)


class ExplainHand(HandView):
    costly = True

    @endpoint("explainHand", public=True)
    def get(self, query: RevisionQuery) -> engine.HandExplanation:
        """Why the table's figures for this hand differ from the engine's."""
        return engine.explain_hand(self.record(query), self.kwargs["hand"])


class ReviewGame(GameView):
    costly = True

    @endpoint("reviewGame", public=True, problems=[409])
    def get(self, query: SeatQuery) -> engine.GameReview:
        """The review of every hand, with each seat's totals. One request covers 64 logs of one seat, or 16 of four."""
        record = content_of(self.game, query.revision, reader=self.actor).record
        engine.require_seat(query.seat, record.seating, "/seat")
        seats = len(record.players) if query.seat is None else 1
        if seats * sum(hand.moves is not None for hand in record.hands) > MOST_REVIEWED:
            raise Conflict(
                "too_many_hands", _("This game is too long to review at once. Ask for one seat or one hand.")
            )
        return engine.review_game(record, query.seat)


class PlayerLuck(Struct):
    player: PlayerRef
    luck: LuckOut


class GameLuck(Struct):
    players: Annotated[list[PlayerLuck], Meta(description="In seat order.")]


class GameLuckView(GameView):
    @endpoint("getGameLuck", public=True)
    def get(self, query: RevisionQuery) -> GameLuck:
        """The wilds and bonus tiles that each player received, against those expected."""
        content = content_of(self.game, query.revision, reader=self.actor)
        lucks = zip(content.players, engine.luck(content.record, content.verdict), strict=True)
        return GameLuck([PlayerLuck(PlayerRef.of(player.main), LuckOut.of(luck)) for player, luck in lucks])
