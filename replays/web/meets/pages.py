"""A club's meets, one meet, and renaming or deleting it."""

from typing import Any

from django import forms
from django.conf import settings
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils import timezone
from django.utils.functional import cached_property
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from games.archive import meets
from games.archive.contents import seated_players
from games.archive.results import result_of
from games.archive.search import GameQuery, page_of_games
from games.common.problems import NotFound
from games.models import Meet, Role
from replays.web.base import Action, ClubPage, FormPage, paged


class MeetNameForm(forms.Form):
    name = forms.CharField(label=_("Name of the meet"), max_length=settings.MAX_NAME_LENGTH)


class Meets(ClubPage, FormPage):
    template_name = "meets/list.html"
    section = "games"
    write_role = Role.RECORDER
    form_class = MeetNameForm

    def form_options(self) -> dict[str, Any]:
        return {"initial": {"name": meets.unused_name(self.club, timezone.now())}}

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        page = paged(self.request, meets.summarised_meets(self.club), meets.ORDER)
        return super().get_context_data(page=page, **kwargs)

    def save(self, form: MeetNameForm) -> HttpResponse:
        meet = meets.create_meet(self.club, self.actor, form.cleaned_data["name"])
        return redirect("meet", self.club.slug, meet.public_id)


class MeetPage(ClubPage):
    section = "games"

    @cached_property
    def meet(self) -> Meet:
        if meet := self.club.meets.filter(public_id=self.kwargs["meet_id"]).first():
            return meet
        raise NotFound()

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(meet=self.meet, **kwargs)


class MeetDetailPage(MeetPage):
    template_name = "meets/meet.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        result = result_of(self.meet)
        query, cursor = GameQuery(meet=self.meet.public_id), self.request.GET.get("cursor")
        page = page_of_games(self.club, query, cursor, settings.PAGE_SIZE, abandoned=False)
        seated = seated_players(page.rows)
        games = [(game, seated[game.pk]) for game in page.rows]
        return super().get_context_data(result=result, page=page, games=games, **kwargs)


class EditMeet(MeetPage, FormPage):
    template_name = "meets/edit.html"
    role = Role.RECORDER
    form_class = MeetNameForm

    def form_options(self) -> dict[str, Any]:
        return {"initial": {"name": self.meet.name}}

    def save(self, form: MeetNameForm) -> HttpResponse:
        meets.rename_meet(self.meet, self.actor, form.cleaned_data["name"])
        return redirect("meet", self.club.slug, self.meet.public_id)


class DeleteMeet(MeetPage, Action):
    role = Role.REFEREE
    back_to = "meets"

    def act(self) -> str:
        meets.delete_meet(self.meet, self.actor)
        return gettext("The meet is deleted. Its games are kept.")
