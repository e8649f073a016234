"""Base views for all pages. They check access with the same function as the API."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.db.models import QuerySet
from django.forms import Form
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.template.response import SimpleTemplateResponse
from django.urls import reverse
from django.utils import timezone
from django.utils.cache import patch_cache_control
from django.utils.translation import gettext as _
from django.views.generic import TemplateView

from games import engine
from games.clubs.access import Actor, actor_in, find_club
from games.common.paging import Row, Slice, slice_of
from games.common.problems import BadRequest, Conflict, Forbidden, NotFound, Problem
from games.models import Club, Game, Role
from replays.web.forms import report
from replays.web.middleware import as_problem
from replays.web.repeats import act_once


class SitePage(TemplateView):
    def setup(self, request: HttpRequest, *args: Any, **kwargs: Any) -> None:
        super().setup(request, *args, **kwargs)
        # PostgreSQL cannot compare text that contains a NUL character.
        if "%00" in request.get_full_path():
            raise BadRequest("nul_in_address", _("The address holds a character that is not allowed."))

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        return act_once(request, partial(super().dispatch, request, *args, **kwargs))


class ClubPage(SitePage):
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


class FormPage(SitePage):
    """A form that is saved through a service, and shown again with its errors if that fails."""

    form_class: type[Form]

    def form_options(self) -> dict[str, Any]:
        return {}

    def save(self, form: Any) -> HttpResponse:
        """Call the service. Any Problem that it raises is shown on the form."""
        raise NotImplementedError

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return self.show(self.form_class(**self.form_options()))

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        form = self.form_class(request.POST, request.FILES, **self.form_options())
        if not form.is_valid():
            return self.show(form, status=400)
        try:
            return self.save(form)
        except (Forbidden, NotFound):
            raise
        except (Problem, engine.Unreadable) as error:
            report(form, error)
            problem = as_problem(error)
            # A 401 would have to name an HTTP authentication scheme.
            status = 400 if problem.status == 401 else problem.status
            return self.show(form, status=status, headers=problem.headers if status == 429 else None)

    def show(self, form: Form, status: int = 200, headers: dict[str, str] | None = None, **more: Any) -> HttpResponse:
        return self.render_to_response(self.get_context_data(form=form, **more), status=status, headers=headers)

    def done(self, message: object, *where: Any) -> HttpResponse:
        """`where` is a URL name and its arguments; with none, this same page."""
        messages.success(self.request, str(message))
        return redirect(*where or [self.request.path])


class Action(ClubPage):
    """A button that calls a service, then redirects back with a success or error message."""

    http_method_names = ["post"]
    # The name of the club's page that has the button. It keeps its query.
    back_to: str

    def act(self) -> str:
        """Call the service and return the success message."""
        raise NotImplementedError

    def back(self) -> HttpResponse:
        return redirect(reverse(self.back_to, args=[self.club.slug], query=self.request.GET))

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        try:
            messages.success(request, self.act())
        except (BadRequest, Conflict) as problem:
            messages.error(request, problem.detail)
        return self.back()


def paged(request: HttpRequest, rows: QuerySet[Row], order: Sequence[str] = ("-pk",), size: int = 0) -> Slice[Row]:
    """One page of a list, for pager.html."""
    return slice_of(rows, order, request.GET.get("cursor"), size or settings.PAGE_SIZE)
