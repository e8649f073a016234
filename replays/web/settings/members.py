"""A club's members: the list, and one member's role, password and removal."""

from typing import Any

from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.decorators import method_decorator
from django.utils.functional import cached_property
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from games.clubs.accounts import RESET_HOURS, make_reset, reset_path
from games.clubs.invitations import live_invitations, revoke_invitation
from games.clubs.members import change_role, remove_member, tokens_made_by
from games.common.problems import BadRequest
from games.models import Membership, PasswordReset, Role
from replays.web.base import Action, ClubPage, paged
from replays.web.forms import PlayerInput
from replays.web.settings.club import SettingsPage
from replays.web.settings.new_secrets import link_context, new_secret_context, redirect_with_secret


class Members(SettingsPage):
    template_name = "settings/members.html"
    role = Role.VIEWER
    tab = "members"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        page = paged(self.request, self.club.memberships.select_related("user"), ["pk"])
        return super().get_context_data(page=page, roles=Role.choices, **kwargs)


class MemberPage(ClubPage):
    @cached_property
    def membership(self) -> Membership:
        return get_object_or_404(self.club.memberships.select_related("user"), public_id=self.kwargs["member_id"])


@method_decorator(never_cache, "get")
class MemberDetailPage(MemberPage, SettingsPage):
    """For owners, and for the member, who can only leave."""

    template_name = "settings/member.html"
    role = Role.VIEWER
    tab = "members"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        member = self.membership
        is_self = member.user == self.actor.user
        if not is_self:
            self.actor.require(Role.OWNER)
        new = new_secret_context(self.request, member.password_resets.all())
        if "secret" in new:
            new |= link_context(self.request, reset_path(new["secret"]))
        links = live_invitations(self.club) if self.actor.can(Role.OWNER) else self.club.invitations.none()
        return super().get_context_data(
            member=member,
            is_self=is_self,
            player_input=PlayerInput(self.club).render(
                "player", member.player and member.player.main.public_id, {"aria-labelledby": "plays-as"}
            ),
            roles=Role.choices,
            reset_hours=RESET_HOURS,
            tokens=list(tokens_made_by(member)),
            webhooks=self.club.webhooks.filter(makers=member.user, disabled_reason="")
            if self.actor.can(Role.OWNER)
            else [],
            own_links=list(links.filter(makers=member.user)),
            other_links=[] if is_self else list(links.exclude(makers=member.user)),
            **new,
            **kwargs,
        )


class MemberAction(MemberPage, Action):
    @property
    def keep_tokens(self) -> bool:
        return "keep_tokens" in self.request.POST

    def back(self) -> HttpResponse:
        is_still_in = self.club.memberships.filter(user=self.actor.user).exists()
        return redirect("members", self.club.slug) if is_still_in else redirect("home")


class ChangeRole(MemberAction):
    role = Role.OWNER

    def act(self) -> str:
        membership, role = self.membership, self.request.POST.get("role", "")
        if role not in Role.values:
            raise BadRequest("unknown_role", _("Choose a role from the list."))
        change_role(membership, self.actor, role, keep_tokens=self.keep_tokens)
        return _("%(name)s is now: %(role)s.") % {"name": membership.user.name, "role": Role(role).label}


class RemoveMember(MemberAction):
    """Anyone may remove themselves."""

    role = Role.VIEWER

    @transaction.atomic
    def act(self) -> str:
        remove_member(self.membership, self.actor, keep_tokens=self.keep_tokens)
        chosen = self.request.POST.getlist("revoke")
        for invitation in live_invitations(self.club):
            if invitation.public_id in chosen:
                revoke_invitation(invitation, self.actor)
        user = self.membership.user
        wording = _("%(name)s has left the club.") if user == self.actor.user else _("%(name)s has been removed.")
        return wording % {"name": user.name}


class MakeResetLink(MemberAction):
    role = Role.OWNER
    made: tuple[PasswordReset, str] | None = None

    def act(self) -> str:
        self.made = make_reset(self.membership, self.actor)
        return _("Give this link to %(name)s and to nobody else.") % {"name": self.membership.user.name}

    def back(self) -> HttpResponse:
        path = reverse("member", args=[self.club.slug, self.membership.public_id])
        return redirect_with_secret(self.request, path, *self.made) if self.made else redirect(path)
