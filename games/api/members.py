from datetime import datetime
from typing import Annotated, Self

import msgspec
from django.shortcuts import get_object_or_404

from games.api.framework import ApiView, ClubView, Page, endpoint
from games.api.games import PlayerRef
from games.api.tokens import Secret
from games.archive.players import find_player
from games.archive.submit import PublicId
from games.clubs import members
from games.clubs.accounts import make_reset, reset_path, use_reset
from games.models import Membership, Role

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
        return cls(
            member.public_id, member.club.slug, user.username, user.name, Role(member.role), member.created_at, player
        )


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
