"""The views that every page is built on. They admit whom the API admits, by asking the same function."""

from typing import Any

from django.http import HttpRequest, HttpResponseBase
from django.template.response import SimpleTemplateResponse
from django.utils import timezone
from django.utils.cache import patch_cache_control
from django.utils.translation import gettext as _
from django.views.generic import TemplateView

from games.actors import Actor
from games.models import Club, Game, Role
from games.problems import BadRequest, NotFound
from games.services.access import actor_in, find_club


class Page(TemplateView):
    def setup(self, request: HttpRequest, *args: Any, **kwargs: Any) -> None:
        super().setup(request, *args, **kwargs)
        # PostgreSQL cannot compare text that holds one.
        if "%00" in request.get_full_path():
            raise BadRequest("nul_in_address", _("The address holds a character that is not allowed."))


class ClubPage(Page):
    """Reading needs `role`, where None lets the public see a public club. Anything else needs `write_role`."""

    role: Role | None = None
    write_role: Role | None = None
    # The entry of the club's navigation that this page belongs under.
    section = ""
    club: Club
    actor: Actor

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        least = self.role if request.method in ("GET", "HEAD") else self.write_role or self.role or Role.VIEWER
        self.club = self.find_club()
        self.actor = actor_in(self.club, request.user, least=least)
        with timezone.override(self.club.zone):
            response = super().dispatch(request, *args, **kwargs)
            if isinstance(response, SimpleTemplateResponse):
                response.render()
        patch_cache_control(response, private=True, no_cache=True)
        return response

    def find_club(self) -> Club:
        return find_club(self.kwargs["slug"])

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        can = {role.value: self.actor.can(role) for role in Role}
        shared = {"club": self.club, "actor": self.actor, "section": self.section, "can": can}
        return super().get_context_data(**shared | kwargs)


class GamePage(ClubPage):
    section = "games"
    game: Game

    def find_club(self) -> Club:
        try:
            self.game = Game.objects.select_related("club").get(public_id=self.kwargs["game_id"])
        except Game.DoesNotExist:
            raise NotFound() from None
        return self.game.club

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(game=self.game, **kwargs)
