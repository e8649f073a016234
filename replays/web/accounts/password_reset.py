"""Choosing a new password through an owner's reset link."""

from typing import Any

from django.contrib import auth
from django.http import HttpResponse
from django.utils.translation import gettext as _

from games.clubs.password_resets import find_reset, use_reset
from games.clubs.rates import throttle
from replays.web.accounts.forms import NewPasswordForm
from replays.web.accounts.sessions import PersonalPage


class ResetPassword(PersonalPage):
    """A GET does not use the link, because chat apps fetch links to preview them."""

    template_name = "accounts/password_reset.html"
    form_class = NewPasswordForm

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(member=find_reset(self.kwargs["secret"]).membership, **kwargs)

    def save(self, form: NewPasswordForm) -> HttpResponse:
        throttle(self.request, "sign_in")
        auth.login(self.request, use_reset(self.kwargs["secret"], form.cleaned_data["new_password"]))
        return self.done(_("Your password is changed, and your other devices are signed out."), "home")
