"""The home page, with the user's clubs and the public ones, and making a club."""

from typing import Any

from django.http import HttpResponse
from django.utils.translation import gettext as _

from games.clubs.directory import can_create_club, create_club
from games.clubs.members import memberships_of
from games.common.problems import Forbidden
from games.disputes.notices import notices_for
from games.models import Club, Role, User
from replays.web.accounts.forms import NewClubForm
from replays.web.accounts.sessions import SignedInPage
from replays.web.base import SitePage, paged


class Home(SitePage):
    template_name = "accounts/home.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        user = self.request.user if isinstance(self.request.user, User) else None
        own = memberships_of(user) if user else []
        others = Club.objects.filter(is_public=True).exclude(pk__in=[membership.club_id for membership in own])
        notices = notices_for(user, ((each.club_id, Role(each.role)) for each in own))
        return super().get_context_data(
            memberships=own,
            notices=[(each.club, notices[each.club_id]) for each in own if each.club_id in notices],
            page=paged(self.request, others, ["slug"]),
            can_create=user and can_create_club(user),
            has_no_owner=not user and not User.objects.exists(),
            **kwargs,
        )


class NewClub(SignedInPage):
    template_name = "accounts/new_club.html"
    form_class = NewClubForm

    def form_options(self) -> dict[str, Any]:
        if not can_create_club(self.user):
            raise Forbidden("cannot_create_club", _("Ask whoever runs this server to make your club."))
        return {}

    def save(self, form: NewClubForm) -> HttpResponse:
        club = create_club(owner=self.user, **form.club())
        return self.done(_("Your club is ready."), "club", club.slug)
