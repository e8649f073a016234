from datetime import datetime
from typing import Annotated, Self

import msgspec
from django.shortcuts import get_object_or_404
from rest_framework.request import Request

from games.api.core.endpoints import Page, endpoint
from games.api.core.views import ClubView
from games.clubs import members
from games.models import Membership, Role

KeepTokens = Annotated[bool, msgspec.Meta(description="Leave the tokens that the member made for apps and others.")]


class MemberPatch(msgspec.Struct, forbid_unknown_fields=True):
    role: Role
    keep_tokens: KeepTokens = False


class RemovalQuery(msgspec.Struct):
    keep_tokens: KeepTokens = False


class MemberOut(msgspec.Struct):
    id: str
    club: str
    username: str
    name: str
    role: Role
    created_at: datetime

    @classmethod
    def of(cls, member: Membership) -> Self:
        user = member.user
        return cls(member.public_id, member.club.slug, user.username, user.name, Role(member.role), member.created_at)


class MemberList(ClubView):
    @endpoint("listMembers", role=Role.VIEWER, returns=Page[MemberOut])
    def get(self, request: Request) -> Page[MemberOut]:
        """List members, in the order that they joined.

        People join by invitation.
        """
        return self.paginate(self.club.memberships.select_related("user"), MemberOut.of, ["pk"])


class MemberDetail(ClubView):
    def member(self) -> Membership:
        return get_object_or_404(self.club.memberships.select_related("user"), public_id=self.kwargs["member_id"])

    @endpoint("getMember", role=Role.VIEWER, returns=MemberOut)
    def get(self, request: Request) -> MemberOut:
        """Read a member."""
        return MemberOut.of(self.member())

    @endpoint("updateMember", role=Role.OWNER, body=MemberPatch, returns=MemberOut, example={"role": "referee"})
    def patch(self, request: Request) -> MemberOut:
        """Change a member's role.

        Their tokens never outrank it. A lower role also revokes the tokens that they made and could no longer make.
        """
        member, body = self.member(), self.read(MemberPatch)
        return MemberOut.of(members.change_role(member, self.actor, body.role, keep_tokens=body.keep_tokens))

    @endpoint("removeMember", role=Role.VIEWER, query=RemovalQuery)
    def delete(self, request: Request) -> None:
        """Remove a member, and revoke their tokens and the tokens and invitations that they made.

        An owner removes anyone but the last owner. Another member, signed in, removes only themselves.
        """
        members.remove_member(self.member(), self.actor, keep_tokens=self.read_query(RemovalQuery).keep_tokens)
