"""Who may use the club: its members, invitations and tokens.

The server stores only a secret's hash. A new one waits for a few minutes in a cookie that is tied to its maker's
session, so that its page survives a reload or a change of language.
"""

from collections.abc import Callable
from datetime import datetime, timedelta
from typing import Any

from django import forms
from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache

from games.clubs.access import Actor
from games.clubs.accounts import RESET_HOURS, find_user, make_reset, reset_path
from games.clubs.credentials import Issued
from games.clubs.invitations import MOST_USES, invitation_path, invite, live_invitations, revoke_invitation
from games.clubs.members import change_role, remove_member, set_player, tokens_made_by
from games.clubs.tokens import issue_token, revoke_token, visible_tokens
from games.common.problems import BadRequest
from games.models import Club, Membership, Role
from games.models.people import IssuedSecret
from replays.web.base import Visit, find, page
from replays.web.forms import ChoosingForm, PlayerInput, chosen_player

MAX_DAYS = 3650
SHOWN_MINUTES = 15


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
    member = forms.CharField(
        label=_("Acts as"), required=False, help_text=_("A member's username. Left empty, it is an app of its own.")
    )

    def __init__(self, *args: Any, club: Club, actor: Actor) -> None:
        super().__init__(*args)
        self.club, self.initial = club, {"role": Role.VIEWER}
        self.fields["days"].help_text = _("Left empty, it lasts until it is revoked.")
        self.offer("role", [(role.value, role.label) for role in Role if actor.can(role)])
        if not actor.can(Role.OWNER):
            del self.fields["member"]

    def clean_member(self) -> Membership | None:
        if not (username := self.cleaned_data["member"]):
            return None
        if member := self.club.memberships.filter(user=find_user(username)).first():
            return member
        raise forms.ValidationError(_("No member has this username. Usernames are listed under Members."))


@page(get=Role.VIEWER, section="settings")
def club_members(visit: Visit) -> HttpResponse:
    found = visit.paged(visit.club.memberships.select_related("user"), ["pk"])
    return visit.show("settings/members.html", tab="members", page=found, roles=Role.choices)


@never_cache
@page(get=Role.VIEWER, section="settings")
def one_member(visit: Visit, member_id: str) -> HttpResponse:
    """For owners, and for the member, who can only leave."""
    club, member, is_owner = visit.club, _member(visit, member_id), visit.actor.can(Role.OWNER)
    if not (is_self := member.user == visit.actor.user):
        visit.actor.require(Role.OWNER)
    links = live_invitations(club) if is_owner else club.invitations.none()
    plays_as = member.player and member.player.main.public_id
    return visit.show(
        "settings/member.html",
        tab="members",
        member=member,
        is_self=is_self,
        player_input=PlayerInput(club).render("player", plays_as, {"aria-labelledby": "plays-as"}),
        roles=Role.choices,
        reset_hours=RESET_HOURS,
        tokens=list(tokens_made_by(member)),
        webhooks=club.webhooks.filter(makers=member.user, disabled_reason="") if is_owner else [],
        own_links=list(links.filter(makers=member.user)),
        other_links=[] if is_self else list(links.exclude(makers=member.user)),
        **_new_secret(visit, member.password_resets.all(), reset_path),
    )


@page(post=Role.OWNER)
def set_role(visit: Visit, member_id: str) -> HttpResponse:
    member, role = _member(visit, member_id), visit.POST.get("role", "")
    with visit.acting():
        if role not in Role.values:
            raise BadRequest("unknown_role", _("Choose a role from the list."))
        change_role(member, visit.actor, role, keep_tokens="keep_tokens" in visit.POST)
        visit.tell(_("%(name)s is now: %(role)s.") % {"name": member.user.name, "role": Role(role).label})
    return redirect("members", visit.club.slug)


@page(post=Role.VIEWER)
def remove(visit: Visit, member_id: str) -> HttpResponse:
    """Anyone may remove themselves."""
    member = _member(visit, member_id)
    with visit.acting(), transaction.atomic():
        remove_member(member, visit.actor, keep_tokens="keep_tokens" in visit.POST)
        for invitation in live_invitations(visit.club):
            if invitation.public_id in visit.POST.getlist("revoke"):
                revoke_invitation(invitation, visit.actor)
        if member.user == visit.actor.user:
            return visit.done(_("%(name)s has left the club.") % {"name": member.user.name}, "home")
        visit.tell(_("%(name)s has been removed.") % {"name": member.user.name})
    return redirect("members", visit.club.slug)


@page(post=Role.OWNER)
def make_reset_link(visit: Visit, member_id: str) -> HttpResponse:
    member, path = _member(visit, member_id), reverse("member", args=[visit.club.slug, member_id])
    with visit.acting(_("Give this link to %(name)s and to nobody else.") % {"name": member.user.name}):
        return _redirect_with_secret(visit, path, *make_reset(member, visit.actor))
    return redirect(path)


@page(post=Role.VIEWER)
def plays_as(visit: Visit) -> HttpResponse:
    """The member is the form's `member`, or else whoever asks. With `undo` or no `player`, the link is undone."""
    chosen, wanted, player = visit.POST.get("member", ""), visit.POST.get("player", ""), None
    lookup = {"public_id": chosen if chosen.isalnum() else ""} if chosen else {"user": visit.actor.user}
    member = get_object_or_404(visit.club.memberships.select_related("user"), **lookup)
    with visit.acting(_("Saved.")):
        new = chosen_player(visit.club, wanted) if wanted.strip() and "undo" not in visit.POST else None
        player = new or member.player
        set_player(member, new, visit.actor)
    if player and "member" not in visit.POST:
        return redirect("player", visit.club.slug, player.main.public_id)
    return redirect("member", visit.club.slug, member.public_id)


@never_cache
@page(get=Role.OWNER, post=Role.OWNER, section="settings")
def invitations(visit: Visit) -> HttpResponse:
    if visit.accepts(form := visit.form(InvitationForm, initial={"days": settings.INVITATION_DAYS})):
        with visit.saving(form):
            made = invite(visit.club, visit.actor, expires_at=form.take_expiry(), **form.cleaned_data)
            return _redirect_with_secret(visit, visit.request.path, *made)
    rows = visit.club.invitations.all()
    new = _new_secret(visit, rows, invitation_path)
    return visit.show("settings/invitations.html", tab="invitations", form=form, page=visit.paged(rows), **new)


@page(post=Role.OWNER)
def withdraw_invitation(visit: Visit, invitation_id: str) -> HttpResponse:
    with visit.acting(_("The invitation is withdrawn.")):
        revoke_invitation(find(visit.club.invitations.all(), invitation_id), visit.actor)
    return visit.back_to("invitations")


@never_cache
@page(get=Role.VIEWER, post=Role.VIEWER, section="settings")
def tokens(visit: Visit) -> HttpResponse:
    club, actor = visit.club, visit.actor
    if visit.accepts(form := visit.form(TokenForm, club=club, actor=actor)):
        with visit.saving(form):
            member = form.cleaned_data.pop("member", None)
            made = issue_token(club, actor, membership=member, expires_at=form.take_expiry(), **form.cleaned_data)
            return _redirect_with_secret(visit, visit.request.path, *made)
    rows = visible_tokens(club, actor)
    return visit.show(
        "settings/tokens.html", tab="tokens", form=form, page=visit.paged(rows), **_new_secret(visit, rows)
    )


@page(post=Role.VIEWER)
def withdraw_token(visit: Visit, token_id: str) -> HttpResponse:
    with visit.acting(_("The token is revoked.")):
        revoke_token(find(visible_tokens(visit.club, visit.actor), token_id), visit.actor)
    return visit.back_to("tokens")


def _member(visit: Visit, member_id: str) -> Membership:
    return find(visit.club.memberships.select_related("user"), member_id)


def _redirect_with_secret(visit: Visit, path: str, issued: IssuedSecret, secret: str) -> HttpResponse:
    response = redirect(f"{path}?new={issued.public_id}")
    response.set_signed_cookie(
        f"new-{issued.public_id}",
        secret,
        salt=visit.request.session.session_key or "",
        max_age=SHOWN_MINUTES * 60,
        path=path,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )
    return response


def _new_secret(visit: Visit, rows: QuerySet[Issued], path_of: Callable[[str], str] | None = None) -> dict[str, Any]:
    """`secret` and any link to it while it can be shown, then `secret_is_gone`. Empty unless the address names one."""
    issued = rows.filter(public_id=visit.GET["new"]).first() if "new" in visit.GET else None
    if issued is None or not issued.is_active:
        return {}
    salt = visit.request.session.session_key or ""
    if not (secret := visit.request.get_signed_cookie(f"new-{issued.public_id}", None, salt, SHOWN_MINUTES * 60)):
        return {"secret_is_gone": True}
    return {"secret": secret, "shown_minutes": SHOWN_MINUTES} | (visit.link_to(path_of(secret)) if path_of else {})
