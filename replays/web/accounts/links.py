"""What one-time links open: the first account on a server, an invitation, and a password reset.

A GET never uses a link up, because chat apps fetch links to preview them.
"""

from typing import Any

from django.contrib import auth
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from games.clubs.accounts import find_reset, new_user, use_reset
from games.clubs.invitations import accept_invitation, find_invitation, join_as_new_user, joined_already
from games.clubs.rates import throttle
from games.common.problems import Gone
from games.models import Membership, User
from replays.first_run import check_secret, claim_server
from replays.web.accounts.forms import FirstRunForm, NewPasswordForm, NewUserForm
from replays.web.accounts.sessions import PersonalPage


class FirstRun(PersonalPage):
    template_name = "accounts/first_run.html"
    form_class = FirstRunForm

    def form_options(self) -> dict[str, Any]:
        check_secret(self.kwargs["secret"])
        return {}

    def save(self, form: FirstRunForm) -> HttpResponse:
        owner = new_user(*(form.cleaned_data[name] for name in ("username", "password", "display_name")))
        club = claim_server(self.kwargs["secret"], owner, **form.club())
        auth.login(self.request, owner)
        return self.done(_("Your club is ready."), "club", club.slug)


class Join(PersonalPage):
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


class ResetPassword(PersonalPage):
    template_name = "accounts/password_reset.html"
    form_class = NewPasswordForm

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(member=find_reset(self.kwargs["secret"]).membership, **kwargs)

    def save(self, form: NewPasswordForm) -> HttpResponse:
        throttle(self.request, "sign_in")
        auth.login(self.request, use_reset(self.kwargs["secret"], form.cleaned_data["new_password"]))
        message = _("Your password is changed. Your other devices are signed out, and your tokens are revoked.")
        return self.done(message, "home")
