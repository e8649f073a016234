"""The link that shows a game's or a meet's result to people outside the club."""

from datetime import datetime
from typing import Annotated

from django.urls import reverse
from msgspec import UNSET, Meta, Struct, UnsetType
from rest_framework.request import Request
from rest_framework.response import Response

from games.api.framework import endpoint
from games.api.games import GameView
from games.api.meets import MeetView
from games.archive.sharing import revoke_link, share
from games.clubs.access import Actor
from games.models import Game, Meet, Role


class ShareLinkIn(Struct, forbid_unknown_fields=True):
    expires_at: (
        Annotated[datetime | None, Meta(description="Null for never. By default, 30 days after it is made.")]
        | UnsetType
    ) = UNSET


class ShareLinkOut(Struct):
    url: Annotated[str, Meta(description="A page for anyone who has it, with the result and its replays.")]
    created_by: str
    created_at: datetime
    expires_at: datetime | None


_MADE_OR_FOUND = {201: ShareLinkOut, 200: ShareLinkOut}


class GameLink(GameView):
    @endpoint("shareGame", role=Role.RECORDER, returns=_MADE_OR_FOUND, example={"expires_at": None})
    def post(self, body: ShareLinkIn) -> Response:
        """Make a link to a finished game's result, or get the one that it has."""
        return _shared(self.request, self.game, self.actor, body)

    @endpoint("unshareGame", role=Role.RECORDER)
    def delete(self) -> None:
        """Revoke the game's link, if it has one."""
        revoke_link(self.game, self.actor)


class MeetLink(MeetView):
    @endpoint("shareMeet", role=Role.RECORDER, returns=_MADE_OR_FOUND, example={"expires_at": None})
    def post(self, body: ShareLinkIn) -> Response:
        """Make a link to a meet's result and finished games, or get the one that it has."""
        return _shared(self.request, self.meet(), self.actor, body)

    @endpoint("unshareMeet", role=Role.RECORDER)
    def delete(self) -> None:
        """Revoke the meet's link, if it has one."""
        revoke_link(self.meet(), self.actor)


def _shared(request: Request, subject: Game | Meet, actor: Actor, body: ShareLinkIn) -> Response:
    link, is_new = share(subject, actor, body.expires_at)
    url = request.build_absolute_uri(reverse("shared", args=[link.secret]))
    return Response(ShareLinkOut(url, link.created_by, link.created_at, link.expires_at), 201 if is_new else 200)
