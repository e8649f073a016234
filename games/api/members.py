from datetime import datetime
from typing import Annotated, Self

import msgspec
from django.shortcuts import get_object_or_404

from games.api.framework import ClubView, Page, endpoint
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
    @endpoint("listMembers", role=Role.VIEWER)
    def get(self) -> Page[MemberOut]:
        """List members, in the order that they joined.

        People join by invitation.
        """
        return self.paginate(self.club.memberships.select_related("user"), MemberOut.of, ["pk"])


class MemberDetail(ClubView):
    def member(self) -> Membership:
        return get_object_or_404(self.club.memberships.select_related("user"), public_id=self.kwargs["member_id"])

    @endpoint("getMember", role=Role.VIEWER)
    def get(self) -> MemberOut:
        """Read a member."""
        return MemberOut.of(self.member())

    @endpoint("updateMember", role=Role.OWNER, example={"role": "referee"})
    def patch(self, body: MemberPatch) -> MemberOut:
        """Change a member's role.

        Their tokens never outrank it. A lower role also revokes the tokens that they made and could no longer make.
        """
        return MemberOut.of(members.change_role(self.member(), self.actor, body.role, keep_tokens=body.keep_tokens))

    @endpoint("removeMember", role=Role.VIEWER)
    def delete(self, query: RemovalQuery) -> None:
        """Remove a member, and revoke their tokens and the tokens and invitations that they made.

        An owner removes anyone but the last owner. Another member, signed in, removes only themselves.
        """
        members.remove_member(self.member(), self.actor, keep_tokens=query.keep_tokens)
