"""A member's own results: saying which player they are, and the games and hands to look at again."""

from contextlib import suppress
from typing import Any, NamedTuple

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _

from games import engine
from games.archive.contents import Content, contents_of, seated_players
from games.clubs.access import Actor
from games.clubs.members import set_player
from games.common.transactions import snapshot_transaction
from games.models import Game, Membership, Player, Role
from replays.web.base import Action
from replays.web.forms import chosen_player

RECENT_GAMES = 4
HANDS_TO_REVIEW = 5


class LostHand(NamedTuple):
    points: int
    game: Game
    number: int
    seat: int


class SetPlayer(Action):
    """The member is the form's `member`, or else whoever asks. With `undo` or no `player`, the link is undone."""

    role = Role.VIEWER
    player: Player | None = None

    def act(self) -> str:
        form, members = self.request.POST, self.club.memberships.select_related("user")
        chosen, wanted = form.get("member", ""), form.get("player", "")
        lookup = {"public_id": chosen if chosen.isalnum() else ""} if chosen else {"user": self.actor.user}
        self.member: Membership = get_object_or_404(members, **lookup)
        player = chosen_player(self.club, wanted) if wanted.strip() and "undo" not in form else None
        self.player = player or self.member.player
        set_player(self.member, player, self.actor)
        return _("Saved.")

    def back(self) -> HttpResponse:
        if self.player and "member" not in self.request.POST:
            return redirect("player", self.club.slug, self.player.main.public_id)
        return redirect("member", self.club.slug, self.member.public_id)


def own_results(player: Player, actor: Actor) -> dict[str, Any]:
    """The latest games, and the hands in them that cost most and in which the player's tiles were seen."""
    seats = player.seats.filter(game__state=Game.State.FINISHED).select_related("game__meet")
    with snapshot_transaction():
        recent = list(seats.order_by("-played_at", "-game")[:RECENT_GAMES])
        games = [seat.game for seat in recent]
        players, lost = seated_players(games), list[LostHand]()
        with suppress(ValueError, KeyError):  # A damaged game says so on its own page.
            for seat, content in zip(recent, contents_of(games, actor), strict=True):
                lost += _lost_hands(content, seat.seat)
    return {
        "recent": [(game, players[game.pk]) for game in games],
        "lost_hands": sorted(lost, key=lambda hand: hand.points)[:HANDS_TO_REVIEW],
    }


def _lost_hands(content: Content, seat: int) -> list[LostHand]:
    return [
        LostHand(judged.deltas[seat], content.game, number, seat)
        for number, (hand, judged) in enumerate(zip(content.record.hands, content.verdict.hands, strict=True), 1)
        if judged.deltas[seat] < 0 and hand.moves and not (hand.deal and engine.UNSEEN in hand.deal[seat])
    ]
