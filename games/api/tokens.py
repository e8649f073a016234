from datetime import datetime
from typing import Annotated, Any, Self

import msgspec
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from games.api.framework import ClubView, Page, endpoint
from games.clubs import tokens
from games.common.problems import BadRequest
from games.common.structs import from_row
from games.models import Membership, Role, Token

Secret = Annotated[str, msgspec.Meta(description="Shown this once: null in the answer to a retry.")] | None


class TokenIn(msgspec.Struct, forbid_unknown_fields=True):
    """`member` is the id of the member it acts for. Without one, an owner's request makes an app's token."""

    name: str
    role: Role
    member: str | None = None
    expires_at: datetime | None = None


class TokenOut(msgspec.Struct):
    """`role` is what it may do now, which is never more than its member may."""

    id: str
    name: str
    role: Role
    member: str | None
    active: bool
    created_by: str
    makers: Annotated[list[str], msgspec.Meta(description="Usernames of those who made it, or the token that did.")]
    created_at: datetime
    expires_at: datetime | None
    revoked_at: datetime | None

    @classmethod
    def of(cls, token: Token, /, **more: Any) -> Self:
        member = token.membership.public_id if token.membership else None
        makers = sorted(user.username for user in token.makers.all())
        return from_row(
            cls, token, role=token.effective_role, member=member, active=token.is_active, makers=makers, **more
        )


class NewTokenOut(TokenOut):
    token: Secret


class TokenList(ClubView):
    @endpoint("listTokens", role=Role.VIEWER)
    def get(self) -> Page[TokenOut]:
        """List tokens, without their secrets.

        Owners see all of the club's; others see their own.
        """
        return self.paginate(tokens.visible_tokens(self.club, self.actor).prefetch_related("makers"), TokenOut.of)

    @endpoint(
        "createToken",
        role=Role.VIEWER,
        status=201,
        secrets=["token"],
        example={"name": "Table 1 tablet", "role": "recorder"},
    )
    def post(self, body: TokenIn) -> NewTokenOut:
        """Issue a token.

        An owner issues any. Another member, signed in, issues their own, up to their role.
        """
        token, secret = tokens.issue_token(
            self.club,
            self.actor,
            name=body.name,
            role=body.role,
            membership=None if body.member is None else self.member(body.member),
            expires_at=body.expires_at,
        )
        return NewTokenOut.of(token, token=secret)

    def member(self, public_id: str) -> Membership:
        if public_id.isalnum() and (member := self.club.memberships.filter(public_id=public_id).first()):
            return member
        raise BadRequest("unknown_member", _("The club has no member with this id."), pointer="/member")


class TokenDetail(ClubView):
    def named_token(self) -> Token:
        return get_object_or_404(tokens.visible_tokens(self.club, self.actor), public_id=self.kwargs["token_id"])

    @endpoint("getToken", role=Role.VIEWER)
    def get(self) -> TokenOut:
        """Read a token, without its secret."""
        return TokenOut.of(self.named_token())

    @endpoint("revokeToken", role=Role.VIEWER)
    def delete(self) -> None:
        """Revoke a token.

        Owners revoke any; others their own.
        """
        tokens.revoke_token(self.named_token(), self.actor)
