"""Joining a club through an invitation link."""

from typing import Any

from django.contrib import auth
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from games.clubs.invitations import accept_invitation, find_invitation, join_as_new_user, joined_already
from games.clubs.rates import throttle
from games.common.problems import Gone
from games.models import Membership, User
from replays.web.accounts.forms import NewUserForm
from replays.web.accounts.sessions import PersonalPage


class Join(PersonalPage):
    """A GET does not use the invitation, because chat apps fetch links to preview them."""

    template_name = "accounts/join.html"
    form_class = NewUserForm

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if isinstance(request.user, User) and (held := joined_already(self.kwargs["secret"], request.user)):
            return self.done(_("You are already in %(club)s.") % {"club": held.club.name}, "club", held.club.slug)
        try:
            return super().get(request, *args, **kwargs)
        except Gone as over:
            return render(request, "accounts/invitation_over.html", {"detail": over.detail}, status=over.status)

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        user = self.request.user if isinstance(self.request.user, User) else None
        return super().get_context_data(invitation=find_invitation(self.kwargs["secret"], user), **kwargs)

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if isinstance(request.user, User):
            secret = self.kwargs["secret"]
            return self.welcome(joined_already(secret, request.user) or accept_invitation(secret, request.user))
        return super().post(request, *args, **kwargs)

    def save(self, form: NewUserForm) -> HttpResponse:
        throttle(self.request, "sign_in")
        membership = join_as_new_user(self.kwargs["secret"], **form.cleaned_data)
        auth.login(self.request, membership.user)
        return self.welcome(membership)

    def welcome(self, membership: Membership) -> HttpResponse:
        return self.done(_("Welcome to %(club)s.") % {"club": membership.club.name}, "club", membership.club.slug)
