"""Account and club forms. The services, not the forms, validate names and passwords."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from games.clubs.directory import free_slug
from games.models.clubs import DEFAULT_TIME_ZONE
from replays.web.time_zones import zone_choices

_AS_TYPED = {"autocapitalize": "none", "autocorrect": "off", "spellcheck": "false"}
_USERNAME = forms.TextInput({"autocomplete": "username", **_AS_TYPED})
_PASSWORD_HELP = _("At least 8 characters, and not a common one.")


def _password(label: Any, autocomplete: str, help_text: Any = "") -> forms.CharField:
    widget = forms.PasswordInput({"autocomplete": autocomplete})
    return forms.CharField(label=label, strip=False, widget=widget, help_text=help_text)


class SignInForm(forms.Form):
    username = forms.CharField(label=_("Username"), widget=_USERNAME)
    password = _password(_("Password"), "current-password")


class NameForm(forms.Form):
    display_name = forms.CharField(
        label=_("Display name"), required=False, help_text=_("What other members see. Left empty, it is the username.")
    )


class _TypedTwice(forms.Form):
    """Asks for the password twice, because it cannot be reset by e-mail."""

    password_field = "password"
    again = _password(_("The password again"), "new-password")

    def clean(self) -> None:
        again, password = self.cleaned_data.pop("again", None), self.cleaned_data.get(self.password_field)
        if again and password and again != password:
            self.add_error("again", _("The two passwords differ."))


class NewUserForm(_TypedTwice, NameForm):
    field_order = ["username", "display_name", "password", "again"]
    username = forms.CharField(
        label=_("Username"),
        widget=_USERNAME,
        help_text=_("For signing in. Chinese characters are fine; spaces are not."),
    )
    password = _password(_("Password"), "new-password", _PASSWORD_HELP)


class NewPasswordForm(_TypedTwice):
    password_field = "new_password"
    field_order = ["new_password", "again"]
    new_password = _password(_("New password"), "new-password", _PASSWORD_HELP)


class PasswordForm(NewPasswordForm):
    field_order = ["old_password", "new_password", "again"]
    old_password = _password(_("Current password"), "current-password")


class ClubForm(forms.Form):
    name = forms.CharField(label=_("Club name"))
    time_zone = forms.ChoiceField(
        label=_("Time zone"),
        choices=zone_choices,
        initial=DEFAULT_TIME_ZONE,
        help_text=_("Days and seasons go by it."),
    )
    is_public = forms.BooleanField(
        label=_("Anyone may read the games and the leaderboard"),
        required=False,
        help_text=_("Members, disputes and audits stay private either way."),
    )


class NewClubForm(ClubForm):
    field_order = ["name", "slug"]
    slug = forms.CharField(
        label=_("Short name in addresses (optional)"),
        required=False,
        widget=forms.TextInput(_AS_TYPED),
        help_text=_("Lower-case letters, digits and hyphens, such as riverside. It cannot be changed later."),
    )

    def club(self) -> dict[str, Any]:
        """The arguments of `create_club`."""
        club = {name: self.cleaned_data[name] for name in NewClubForm.base_fields}
        return club | {"slug": club["slug"].lower() or free_slug(club["name"])}


class FirstRunForm(NewUserForm, NewClubForm):
    pass
