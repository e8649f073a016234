from datetime import datetime
from typing import Annotated, Any, Self

import msgspec
from django.shortcuts import get_object_or_404

from games.api.framework import ApiView, ClubView, Page, endpoint, stated
from games.api.members import MemberOut
from games.api.tokens import Secret
from games.clubs import invitations
from games.common.structs import from_row
from games.models import Invitation, Role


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
