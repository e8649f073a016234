"""Making a link with which a member chooses a new password, and using it."""

from datetime import datetime

import msgspec
from django.shortcuts import get_object_or_404

from games.api.framework import ApiView, ClubView, endpoint
from games.api.tokens import Secret
from games.clubs.accounts import make_reset, reset_path, use_reset
from games.models import Role


class PasswordResetOut(msgspec.Struct):
    url: Secret
    secret: Secret
    expires_at: datetime | None


class PasswordResetIn(msgspec.Struct, forbid_unknown_fields=True):
    secret: str
    new_password: str


class NewReset(ClubView):
    @endpoint("createPasswordReset", role=Role.OWNER, status=201, secrets=["url", "secret"])
    def post(self) -> PasswordResetOut:
        """Make a one-time link with which a member chooses a new password.

        It is refused for an account that is in another club or administers the server.
        """
        member = get_object_or_404(self.club.memberships.select_related("user"), public_id=self.kwargs["member_id"])
        reset, secret = make_reset(member, self.actor)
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
