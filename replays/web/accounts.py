"""The pages outside any club: home, signing in, one's account, and what one-time links open.

Those with a form are never cached, because several people may share one device. The services, not the forms, validate
names and passwords. A GET never uses a link up, because chat apps fetch links to preview them.
"""

from typing import Any

from django import forms
from django.contrib import auth
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache

from games.clubs import accounts
from games.clubs.access import sign_in_required
from games.clubs.directory import can_create_club, create_club, free_slug
from games.clubs.invitations import accept_invitation, find_invitation, join_as_new_user, joined_already
from games.clubs.members import memberships_of
from games.clubs.rates import throttle
from games.common.problems import Forbidden, Gone
from games.disputes.notices import notices_for
from games.models import Club, Membership, Role, User
from games.models.clubs import DEFAULT_TIME_ZONE
from replays.first_run import check_secret, claim_server
from replays.web.base import ANYONE, Visit, page
from replays.web.words import zone_choices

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


@page(get=ANYONE)
def home(visit: Visit) -> HttpResponse:
    user = visit.user
    own = memberships_of(user) if user else []
    others = Club.objects.filter(is_public=True).exclude(pk__in=[membership.club_id for membership in own])
    notices = notices_for(user, ((each.club_id, Role(each.role)) for each in own))
    return visit.show(
        "accounts/home.html",
        memberships=own,
        notices=[(each.club, notices[each.club_id]) for each in own if each.club_id in notices],
        page=visit.paged(others, ["slug"]),
        can_create=user and can_create_club(user),
        has_no_owner=not user and not User.objects.exists(),
    )


@never_cache
@page(get=ANYONE, post=ANYONE)
def sign_in(visit: Visit) -> HttpResponse:
    if visit.accepts(form := visit.form(SignInForm)):
        with visit.saving(form):
            accounts.sign_in(visit.request, **form.cleaned_data)
            wanted = visit.GET.get("next", "")
            is_ours = wanted.startswith("/") and wanted.isprintable() and url_has_allowed_host_and_scheme(wanted, None)
            return redirect(wanted if is_ours else reverse("home"))
    return visit.show("accounts/sign_in.html", form=form)


@page(post=ANYONE)
def sign_out(visit: Visit) -> HttpResponse:
    auth.logout(visit.request)
    return redirect("home")


@never_cache
@page(get=ANYONE, post=ANYONE)
def account(visit: Visit) -> HttpResponse:
    user = _signed_in(visit)
    if visit.accepts(form := visit.form(NameForm, initial={"display_name": user.display_name})):
        with visit.saving(form):
            accounts.rename_user(user, form.cleaned_data["display_name"])
            return visit.done(_("Saved."))
    return visit.show("accounts/account.html", form=form, memberships=memberships_of(user))


@never_cache
@page(get=ANYONE, post=ANYONE)
def change_password(visit: Visit) -> HttpResponse:
    _signed_in(visit)
    if visit.accepts(form := visit.form(PasswordForm)):
        with visit.saving(form):
            accounts.change_password(
                visit.request, form.cleaned_data["old_password"], form.cleaned_data["new_password"]
            )
            return visit.done(_("Your password is changed, and your other devices are signed out."), "account")
    return visit.show("accounts/password.html", form=form)


@never_cache
@page(get=ANYONE, post=ANYONE)
def new_club(visit: Visit) -> HttpResponse:
    if not can_create_club(user := _signed_in(visit)):
        raise Forbidden("cannot_create_club", _("Ask whoever runs this server to make your club."))
    if visit.accepts(form := visit.form(NewClubForm)):
        with visit.saving(form):
            return visit.done(_("Your club is ready."), "club", create_club(owner=user, **form.club()).slug)
    return visit.show("accounts/new_club.html", form=form)


@never_cache
@page(get=ANYONE, post=ANYONE)
def first_run(visit: Visit, secret: str) -> HttpResponse:
    check_secret(secret)
    if visit.accepts(form := visit.form(FirstRunForm)):
        with visit.saving(form):
            owner = accounts.new_user(*(form.cleaned_data[name] for name in ("username", "password", "display_name")))
            club = claim_server(secret, owner, **form.club())
            auth.login(visit.request, owner)
            return visit.done(_("Your club is ready."), "club", club.slug)
    return visit.show("accounts/first_run.html", form=form)


@never_cache
@page(get=ANYONE, post=ANYONE)
def join(visit: Visit, secret: str) -> HttpResponse:
    user = visit.user
    held = joined_already(secret, user) if user else None
    if user and visit.is_post:
        return _welcome(visit, held or accept_invitation(secret, user))
    if held:
        return visit.done(_("You are already in %(club)s.") % {"club": held.club.name}, "club", held.club.slug)
    if visit.accepts(form := visit.form(NewUserForm)):
        with visit.saving(form):
            throttle(visit.request, "sign_in")
            membership = join_as_new_user(secret, **form.cleaned_data)
            auth.login(visit.request, membership.user)
            return _welcome(visit, membership)
    try:
        return visit.show("accounts/join.html", form=form, invitation=find_invitation(secret, user))
    except Gone as over:
        return render(visit.request, "accounts/invitation_over.html", {"detail": over.detail}, status=over.status)


@never_cache
@page(get=ANYONE, post=ANYONE)
def reset_password(visit: Visit, secret: str) -> HttpResponse:
    if visit.accepts(form := visit.form(NewPasswordForm)):
        with visit.saving(form):
            throttle(visit.request, "sign_in")
            auth.login(visit.request, accounts.use_reset(secret, form.cleaned_data["new_password"]))
            message = _("Your password is changed. Your other devices are signed out, and your tokens are revoked.")
            return visit.done(message, "home")
    return visit.show("accounts/password_reset.html", form=form, member=accounts.find_reset(secret).membership)


def _signed_in(visit: Visit) -> User:
    if visit.user is None:
        raise sign_in_required()
    return visit.user


def _welcome(visit: Visit, membership: Membership) -> HttpResponse:
    return visit.done(_("Welcome to %(club)s.") % {"club": membership.club.name}, "club", membership.club.slug)
