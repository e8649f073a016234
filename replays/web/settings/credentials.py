"""Invitations and tokens. A secret is shown only to its maker, for a few minutes."""

from datetime import datetime, timedelta
from typing import Any

from django import forms
from django.conf import settings
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.decorators import method_decorator
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache

from games.clubs.access import Actor
from games.clubs.invitations import MOST_USES, invitation_path, invite, revoke_invitation
from games.clubs.tokens import issue_token, revoke_token, visible_tokens
from games.models import Club, Role
from replays.web.base import Action, FormPage, paged
from replays.web.forms import ChoosingForm
from replays.web.settings.club import SettingsPage
from replays.web.settings.new_secrets import link_context, new_secret_context, redirect_with_secret

MAX_DAYS = 3650


class CredentialForm(ChoosingForm):
    role = forms.ChoiceField(label=_("Role"), choices=Role.choices, initial=Role.RECORDER)
    days = forms.IntegerField(label=_("Days until it expires"), min_value=1, max_value=MAX_DAYS, required=False)

    def take_expiry(self) -> datetime | None:
        days = self.cleaned_data.pop("days")
        return timezone.now() + timedelta(days) if days else None


class InvitationForm(CredentialForm):
    max_uses = forms.IntegerField(label=_("How many people"), initial=1, min_value=1, max_value=MOST_USES)
    note = forms.CharField(label=_("Who it is for (optional)"), required=False)


class TokenForm(CredentialForm):
    field_order = ["name"]
    name = forms.CharField(label=_("What it is for"))
    member = forms.ChoiceField(label=_("Acts as"), required=False)

    def __init__(self, *args: Any, club: Club, actor: Actor) -> None:
        super().__init__(*args)
        self.initial = {"role": Role.VIEWER}
        self.fields["days"].help_text = _("Left empty, it lasts until it is revoked.")
        self.offer("role", [(role.value, role.label) for role in Role if actor.can(role)])
        if actor.can(Role.OWNER):
            members = [(member.public_id, member.user.name) for member in club.memberships.select_related("user")]
            self.offer("member", [("", _("An app of its own")), *members])
        else:
            del self.fields["member"]


@method_decorator(never_cache, "get")
class Invitations(SettingsPage, FormPage):
    template_name = "settings/invitations.html"
    role = Role.OWNER
    tab = "invitations"
    form_class = InvitationForm

    def form_options(self) -> dict[str, Any]:
        return {"initial": {"days": settings.INVITATION_DAYS}}

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        invitations = self.club.invitations.all()
        new = new_secret_context(self.request, invitations)
        if "secret" in new:
            new |= link_context(self.request, invitation_path(new["secret"]))
        return super().get_context_data(page=paged(self.request, invitations), **new, **kwargs)

    def save(self, form: InvitationForm) -> HttpResponse:
        invitation, secret = invite(self.club, self.actor, expires_at=form.take_expiry(), **form.cleaned_data)
        return redirect_with_secret(self.request, self.request.path, invitation, secret)


class RevokeInvitation(Action):
    role = Role.OWNER
    back_to = "invitations"

    def act(self) -> str:
        revoke_invitation(get_object_or_404(self.club.invitations, public_id=self.kwargs["invitation_id"]), self.actor)
        return str(_("The invitation is withdrawn."))


@method_decorator(never_cache, "get")
class Tokens(SettingsPage, FormPage):
    template_name = "settings/tokens.html"
    role = write_role = Role.VIEWER
    tab = "tokens"
    form_class = TokenForm

    def form_options(self) -> dict[str, Any]:
        return {"club": self.club, "actor": self.actor}

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        tokens = visible_tokens(self.club, self.actor)
        new = new_secret_context(self.request, tokens)
        return super().get_context_data(page=paged(self.request, tokens), **new, **kwargs)

    def save(self, form: TokenForm) -> HttpResponse:
        member = form.cleaned_data.pop("member", "")
        membership = get_object_or_404(self.club.memberships, public_id=member) if member else None
        token, secret = issue_token(
            self.club, self.actor, membership=membership, expires_at=form.take_expiry(), **form.cleaned_data
        )
        return redirect_with_secret(self.request, self.request.path, token, secret)


class RevokeToken(Action):
    role = Role.VIEWER
    back_to = "tokens"

    def act(self) -> str:
        token = get_object_or_404(visible_tokens(self.club, self.actor), public_id=self.kwargs["token_id"])
        revoke_token(token, self.actor)
        return str(_("The token is revoked."))
