"""Creating a club, and the first account on a new server."""

from typing import Any

from django.contrib import auth
from django.http import HttpResponse
from django.utils.translation import gettext as _

from games.clubs.accounts import new_user
from games.clubs.directory import can_create_club, create_club, free_slug
from games.common.problems import Forbidden
from replays.first_run import check_secret, claim_server
from replays.web.accounts.forms import FirstRunForm, NewClubForm
from replays.web.accounts.sessions import PersonalPage, SignedInPage


class NewClub(SignedInPage):
    template_name = "accounts/new_club.html"
    form_class = NewClubForm

    def form_options(self) -> dict[str, Any]:
        if not can_create_club(self.user):
            raise Forbidden("cannot_create_club", _("Ask whoever runs this server to make your club."))
        return {}

    def save(self, form: NewClubForm) -> HttpResponse:
        club = create_club(owner=self.user, **_club_in(form))
        return self.done(_("Your club is ready."), "club", club.slug)


class FirstRun(PersonalPage):
    template_name = "accounts/first_run.html"
    form_class = FirstRunForm

    def form_options(self) -> dict[str, Any]:
        check_secret(self.kwargs["secret"])
        return {}

    def save(self, form: FirstRunForm) -> HttpResponse:
        owner = new_user(*(form.cleaned_data[name] for name in ("username", "password", "display_name")))
        club = claim_server(self.kwargs["secret"], owner, **_club_in(form))
        auth.login(self.request, owner)
        return self.done(_("Your club is ready."), "club", club.slug)


def _club_in(form: NewClubForm) -> dict[str, Any]:
    club = {name: form.cleaned_data[name] for name in NewClubForm.base_fields}
    return club | {"slug": club["slug"].lower() or free_slug(club["name"])}
