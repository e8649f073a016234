"""Result cards as the club sees them, and making and revoking their links."""

from datetime import timedelta
from typing import Annotated, Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from msgspec import Meta, Struct

from games.api.framework.requests import read_query
from games.archive.sharing import LINK_DAYS, link_to, revoke_link, share
from games.archive.storage import require_state
from games.models import Game, Meet, Role
from replays.web.base import ClubPage, GamePage, paged
from replays.web.meets.pages import MeetPage
from replays.web.results.cards import Card
from replays.web.settings.new_secrets import link_context


class Lifetime(Struct):
    # 0 is for ever.
    days: Annotated[int, Meta(ge=0, le=3650)] = LINK_DAYS


class CardPage(ClubPage):
    template_name = "results/page.html"
    write_role = Role.RECORDER

    @property
    def subject(self) -> Game | Meet:
        raise NotImplementedError

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        link = link_to(self.subject) if self.actor.is_member else None
        shared = link_context(self.request, reverse("shared", args=[link.secret])) if link else {}
        return super().get_context_data(
            card=Card(self.subject, shared.get("link", "")), share_link=link, **shared, **kwargs
        )

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if "revoke" not in request.POST:
            days = read_query(request.POST, Lifetime).days
            share(self.subject, self.actor, timezone.now() + timedelta(days) if days else None)
            return redirect(f"{request.path}#link")
        revoke_link(self.subject, self.actor)
        messages.success(request, _("The link is revoked. It no longer opens anything."))
        return redirect("share-links", self.club.slug) if request.POST["revoke"] == "listed" else redirect(request.path)


class GameCard(GamePage, CardPage):
    @property
    def subject(self) -> Game:
        return self.game

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        require_state(self.game, Game.State.FINISHED)
        return super().get(request, *args, **kwargs)


class MeetCard(MeetPage, CardPage):
    @property
    def subject(self) -> Meet:
        return self.meet


class ShareLinks(ClubPage):
    """Everything that the club shows to outsiders by link."""

    template_name = "results/links.html"
    section = "games"
    role = Role.VIEWER

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        page = paged(self.request, self.club.share_links.select_related("game", "meet"))
        return super().get_context_data(page=page, **kwargs)
