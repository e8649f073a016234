"""A club's members: the list, changing a role, and removal."""

from functools import cached_property
from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _

from games.clubs.members import change_role, remove_member
from games.common.problems import BadRequest
from games.models import Membership, Role
from replays.web.base import Action, paged
from replays.web.settings.club import SettingsPage


class Members(SettingsPage):
    template_name = "settings/members.html"
    role = Role.VIEWER
    tab = "members"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        page = paged(self.request, self.club.memberships.select_related("user"), ["pk"])
        return super().get_context_data(page=page, roles=Role.choices, **kwargs)


class MemberAction(Action):
    @cached_property
    def membership(self) -> Membership:
        return get_object_or_404(self.club.memberships.select_related("user"), public_id=self.kwargs["member_id"])

    def back(self) -> HttpResponse:
        is_still_in = self.club.memberships.filter(user=self.actor.user).exists()
        return redirect("members", self.club.slug) if is_still_in else redirect("home")


class ChangeRole(MemberAction):
    role = Role.OWNER

    def act(self) -> str:
        membership, role = self.membership, self.request.POST.get("role", "")
        if role not in Role.values:
            raise BadRequest("unknown_role", _("Choose a role from the list."))
        change_role(membership, self.actor, role)
        return _("%(name)s is now: %(role)s.") % {"name": membership.user.name, "role": Role(role).label}


class RemoveMember(MemberAction):
    """Anyone may remove themselves."""

    role = Role.VIEWER

    def act(self) -> str:
        remove_member(self.membership, self.actor)
        return _("%(name)s has left the club.") % {"name": self.membership.user.name}
