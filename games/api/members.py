"""A club's members, the invitations by which they join, and the links that reset their passwords."""

from datetime import datetime
from typing import Annotated, Any, Self

import msgspec
from django.shortcuts import get_object_or_404

from games.api.framework import ApiView, ClubView, Page, endpoint, stated
from games.api.games import PlayerRef
from games.api.tokens import Secret
from games.archive.players import find_player
from games.archive.submit import PublicId
from games.clubs import invitations, members
from games.clubs.accounts import make_reset, reset_path, use_reset
from games.common.structs import from_row
from games.models import Invitation, Membership, Role

KeepTokens = Annotated[bool, msgspec.Meta(description="Leave the tokens that the member made for apps and others.")]


class MemberPatch(msgspec.Struct, forbid_unknown_fields=True):
    role: Role
    keep_tokens: KeepTokens = False


class MemberPlayer(msgspec.Struct, forbid_unknown_fields=True):
    player: Annotated[PublicId | None, msgspec.Meta(description="A player's id, or null to undo the link.")]


class RemovalQuery(msgspec.Struct):
    keep_tokens: KeepTokens = False


class MemberOut(msgspec.Struct):
    id: str
    club: str
    username: str
    name: str
    role: Role
    created_at: datetime
    player: Annotated[PlayerRef | None, msgspec.Meta(description="Who they are at the tables.")]

    @classmethod
    def of(cls, member: Membership) -> Self:
        user, player = member.user, PlayerRef.of(member.player.main) if member.player else None
        return from_row(cls, member, club=member.club.slug, username=user.username, name=user.name, player=player)


class PasswordResetOut(msgspec.Struct):
    url: Secret
    secret: Secret
    expires_at: datetime | None


class PasswordResetIn(msgspec.Struct, forbid_unknown_fields=True):
    secret: str
    new_password: str


class MemberList(ClubView):
    @endpoint("listMembers", role=Role.VIEWER)
    def get(self) -> Page[MemberOut]:
        """List members, in the order that they joined.

        People join by invitation.
        """
        return self.paginate(self.club.memberships.select_related("user", "player__counts_as"), MemberOut.of, ["pk"])


class MemberView(ClubView):
    def member(self) -> Membership:
        return get_object_or_404(self.club.memberships.select_related("user"), public_id=self.kwargs["member_id"])


class MemberDetail(MemberView):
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


class MemberAsPlayer(MemberView):
    @endpoint("setMemberPlayer", role=Role.VIEWER, problems=[409], example={"player": None})
    def put(self, body: MemberPlayer) -> MemberOut:
        """Say which player a member is. An owner says it of anyone, and another member, signed in, of themselves."""
        player = find_player(self.club, body.player) if body.player else None
        return MemberOut.of(members.set_player(self.member(), player, self.actor))


class NewReset(MemberView):
    @endpoint("createPasswordReset", role=Role.OWNER, status=201, secrets=["url", "secret"])
    def post(self) -> PasswordResetOut:
        """Make a one-time link with which a member chooses a new password.

        It is refused for an account that is in another club or administers the server.
        """
        reset, secret = make_reset(self.member(), self.actor)
        return PasswordResetOut(self.request.build_absolute_uri(reset_path(secret)), secret, reset.expires_at)


class UseReset(ApiView):
    rate_limit = "sign_in"

    @endpoint(
        "resetPassword",
        problems=[404, 410],
        example={"secret": "the last part of the link", "new_password": "a long passphrase"},
    )
    def put(self, body: PasswordResetIn) -> None:
        """Choose a new password with a reset link. This ends the member's sessions and tokens."""
        use_reset(body.secret, body.new_password)


class InvitationIn(msgspec.Struct, forbid_unknown_fields=True):
    """With no `expires_at` it lasts the server's default of days."""

    role: Role
    note: str = ""
    max_uses: Annotated[int, msgspec.Meta(ge=1, le=invitations.MOST_USES)] = 1
    expires_at: datetime | None = None


class InvitationOut(msgspec.Struct):
    id: str
    role: Role
    note: str
    max_uses: int
    uses: int
    active: bool
    created_by: str
    created_at: datetime
    expires_at: datetime | None
    revoked_at: datetime | None

    @classmethod
    def of(cls, invitation: Invitation, **more: Any) -> Self:
        return from_row(cls, invitation, active=invitation.is_active, **more)


class NewInvitationOut(InvitationOut):
    url: Secret
    secret: Secret


class AcceptanceIn(msgspec.Struct, forbid_unknown_fields=True):
    """With a `username` and `password` it makes a new account. Without, it is for whoever is signed in."""

    secret: str
    username: str | None = None
    password: str = ""
    display_name: str = ""


class InvitationList(ClubView):
    @endpoint("listInvitations", role=Role.OWNER)
    def get(self) -> Page[InvitationOut]:
        """List invitations, without their links."""
        return self.paginate(self.club.invitations.all(), InvitationOut.of)

    @endpoint(
        "createInvitation",
        role=Role.OWNER,
        status=201,
        secrets=["url", "secret"],
        example={"role": "recorder", "note": "Saturday tables", "max_uses": 4},
    )
    def post(self, body: InvitationIn) -> NewInvitationOut:
        """Make an invitation link."""
        invitation, secret = invitations.invite(self.club, self.actor, **stated(body))
        url = self.request.build_absolute_uri(invitations.invitation_path(secret))
        return NewInvitationOut.of(invitation, url=url, secret=secret)


class InvitationDetail(ClubView):
    @endpoint("revokeInvitation", role=Role.OWNER)
    def delete(self) -> None:
        """Withdraw an invitation. Those who have joined stay."""
        invitation = get_object_or_404(self.club.invitations, public_id=self.kwargs["invitation_id"])
        invitations.revoke_invitation(invitation, self.actor)


class Acceptance(ApiView):
    rate_limit = "sign_in"

    @endpoint(
        "acceptInvitation",
        problems=[404, 410],
        example={"secret": "the last part of the link", "username": "player-a", "password": "a long passphrase"},
    )
    def post(self, body: AcceptanceIn) -> MemberOut:
        """Join a club by invitation."""
        if body.username is None:
            return MemberOut.of(invitations.accept_invitation(body.secret, self.signed_in_user()))
        return MemberOut.of(invitations.join_as_new_user(**stated(body)))
