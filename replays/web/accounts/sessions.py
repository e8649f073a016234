"""Signing in and out, and one's own account."""

from typing import Any

from django.contrib import auth
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.cache import add_never_cache_headers
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _

from games.clubs.access import sign_in_required
from games.clubs.accounts import change_password, rename_user, sign_in
from games.clubs.members import memberships_of
from games.models import User
from replays.web.accounts.forms import NameForm, PasswordForm, SignInForm
from replays.web.base import FormPage, SitePage


class PersonalPage(FormPage):
    """Never cached, because several people may share one device."""

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        response = super().dispatch(request, *args, **kwargs)
        add_never_cache_headers(response)
        return response


class SignedInPage(PersonalPage):
    user: User

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        if not isinstance(request.user, User):
            raise sign_in_required()
        self.user = request.user
        return super().dispatch(request, *args, **kwargs)


class SignIn(PersonalPage):
    template_name = "accounts/sign_in.html"
    form_class = SignInForm

    def save(self, form: SignInForm) -> HttpResponse:
        sign_in(self.request, **form.cleaned_data)
        wanted = self.request.GET.get("next", "")
        is_ours = wanted.startswith("/") and wanted.isprintable() and url_has_allowed_host_and_scheme(wanted, None)
        return redirect(wanted if is_ours else reverse("home"))


class SignOut(SitePage):
    http_method_names = ["post"]

    def post(self, request: HttpRequest) -> HttpResponse:
        auth.logout(request)
        return redirect("home")


class Account(SignedInPage):
    template_name = "accounts/account.html"
    form_class = NameForm

    def form_options(self) -> dict[str, Any]:
        return {"initial": {"display_name": self.user.display_name}}

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(memberships=memberships_of(self.user), **kwargs)

    def save(self, form: NameForm) -> HttpResponse:
        rename_user(self.user, form.cleaned_data["display_name"])
        return self.done(_("Saved."))


class PasswordPage(SignedInPage):
    template_name = "accounts/password.html"
    form_class = PasswordForm

    def save(self, form: PasswordForm) -> HttpResponse:
        change_password(self.request, form.cleaned_data["old_password"], form.cleaned_data["new_password"])
        return self.done(_("Your password is changed, and your other devices are signed out."), "account")
