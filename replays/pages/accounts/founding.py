"""Making a club."""

from typing import Any

from django.http import HttpResponse
from django.utils.text import slugify
from django.utils.translation import gettext as _

from games.models import Club
from games.models.ids import new_public_id
from games.problems import Forbidden
from games.services.clubs import can_create_club, create_club
from replays.pages.accounts.forms import NewClubForm
from replays.pages.accounts.sessions import SignedInPage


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


def _club_in(form: NewClubForm) -> dict[str, Any]:
    club = {name: form.cleaned_data[name] for name in NewClubForm.base_fields}
    return club | {"slug": club["slug"].lower() or _free_slug(club["name"])}


def _free_slug(name: str) -> str:
    """A Chinese name has no letters to make one from."""
    slug = slugify(name)[:40].strip("-_")
    if slug and not Club.objects.filter(slug=slug).exists():
        return slug
    return f"{slug or 'club'}-{new_public_id()[:6]}"
