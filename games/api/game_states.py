"""Voiding, restoring and ranking a game, and passing on a sealed one."""

from datetime import datetime
from functools import partial
from typing import Annotated

from msgspec import Meta, Struct

from games.api.framework import Page, endpoint
from games.api.games import GameOut, GameView
from games.api.revisions import MembersOnly
from games.archive.decisions import pass_game, restore_game, set_ranked, void_game
from games.archive.submit import PublicId
from games.common.structs import from_row
from games.models import GameEvent, Role


class ReasonIn(Struct, forbid_unknown_fields=True):
    reason: str


class VoidingIn(ReasonIn):
    keep_adjustments: Annotated[
        list[PublicId],
        Meta(max_length=500, description="Ids of bonuses and penalties to detach, so that they still count."),
    ] = []


class RankingIn(ReasonIn):
    ranked: Annotated[bool | None, Meta(description="Null lets the game's rules decide again.")]


class OpenerIn(Struct, forbid_unknown_fields=True):
    token: Annotated[PublicId, Meta(description="A token's id, or a member's for that member's own sign-in.")]
    reason: str = ""


class GameEventOut(Struct):
    kind: GameEvent.Kind
    reason: MembersOnly
    author: MembersOnly
    created_at: datetime


class Void(GameView):
    @endpoint("voidGame", role=Role.REFEREE, example={"reason": "A practice game."})
    def post(self, body: VoidingIn) -> GameOut:
        """Void a game. It stays readable, and neither it nor its bonuses and penalties count."""
        void_game(
            self.game, self.actor, reason=body.reason, keep_adjustments=body.keep_adjustments, version=self.version_seen
        )
        return self.present()


class Restore(GameView):
    @endpoint("restoreGame", role=Role.REFEREE, example={"reason": "Voided by mistake."})
    def post(self, body: ReasonIn) -> GameOut:
        """Bring a void game back to the state that it had."""
        restore_game(self.game, self.actor, reason=body.reason, version=self.version_seen)
        return self.present()


class Ranking(GameView):
    @endpoint(
        "rankGame",
        role=Role.REFEREE,
        example={"ranked": True, "reason": "The table agreed on two pungs beforehand."},
    )
    def post(self, body: RankingIn) -> GameOut:
        """Decide whether a game counts on leaderboards, whatever its rules."""
        set_ranked(self.game, body.ranked, self.actor, reason=body.reason, version=self.version_seen)
        return self.present()


class Opener(GameView):
    @endpoint("passGame", role=Role.OWNER, example={"token": "jmyw6tvtkt7rb3gu"})
    def post(self, body: OpenerIn) -> GameOut:
        """Pass a sealed game to another opener, who can then read its hand in progress and play on."""
        pass_game(self.game, body.token, self.actor, reason=body.reason, version=self.version_seen)
        return self.present()


class GameHistory(GameView):
    @endpoint("listGameEvents", public=True)
    def get(self) -> Page[GameEventOut]:
        """List the decisions about a game, and what was done to its seal or a sealed hand, oldest first."""
        return self.paginate(self.game.events.all(), partial(from_row, GameEventOut), order=("pk",))
