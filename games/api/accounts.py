"""The caller: who they are, signing in and out, and their password."""

from contextlib import AbstractContextManager
from typing import Self

import msgspec
from django.contrib.auth import logout
from django.middleware.csrf import get_token

from games.api.clubs import ClubOut
from games.api.framework import ApiView, endpoint
from games.api.framework.access import SameOrigin
from games.api.framework.conditions import unchanged
from games.api.tokens import TokenOut
from games.clubs import accounts
from games.clubs.access import sign_in_required
from games.clubs.directory import roles_held
from games.models import Club, Token, User


class MeOut(msgspec.Struct):
    """`name` is what the caller's changes are signed with. An app's token has no `username`."""

    name: str
    username: str | None
    token: TokenOut | None
    clubs: list[ClubOut]

    @classmethod
    def of(cls, user: User | None, token: Token | None = None) -> Self:
        caller = user or token
        if caller is None:
            raise sign_in_required()
        roles = roles_held(user, token)
        clubs = [ClubOut.of(club, roles[club.pk]) for club in Club.objects.filter(pk__in=roles).order_by("slug")]
        return cls(caller.name, user.username if user else None, TokenOut.of(token) if token else None, clubs)


class MePatch(msgspec.Struct, forbid_unknown_fields=True):
    display_name: str


class PasswordIn(msgspec.Struct, forbid_unknown_fields=True):
    old_password: str
    new_password: str


class SessionIn(msgspec.Struct, forbid_unknown_fields=True):
    username: str
    password: str


class SessionOut(msgspec.Struct):
    """Send `csrf_token` as X-CSRFToken, with the cookies, on every request that is not a GET."""

    me: MeOut
    csrf_token: str


class Me(ApiView):
    def if_match(self) -> AbstractContextManager[object]:
        row = User.objects.select_for_update().filter(pk=self.signed_in_user().pk)
        return unchanged(self.request._request, lambda: self.signed_in_user().refresh_from_db(from_queryset=row))

    @endpoint("getMe")
    def get(self) -> MeOut:
        """Read who the caller is, with their clubs and roles."""
        return MeOut.of(self.user, self.token)

    @endpoint("updateMe", example={"display_name": "Player A"})
    def patch(self, body: MePatch) -> MeOut:
        """Change the name of whoever is signed in."""
        return MeOut.of(accounts.rename_user(self.signed_in_user(), body.display_name))


class Password(ApiView):
    @endpoint(
        "changePassword",
        problems=[429],
        example={"old_password": "a long passphrase", "new_password": "a longer passphrase"},
    )
    def put(self, body: PasswordIn) -> None:
        """Change the password of whoever is signed in.

        This ends their other sessions. Their tokens stay.
        """
        self.signed_in_user()
        accounts.change_password(self.request._request, body.old_password, body.new_password)


class Session(ApiView):
    authentication_classes = ()
    permission_classes = (SameOrigin,)

    @endpoint(
        "signIn",
        writes=False,
        problems=[401, 403, 429, 503],
        example={"username": "player-a", "password": "a long passphrase"},
    )
    def post(self, body: SessionIn) -> SessionOut:
        """Sign in, and get a session cookie."""
        user = accounts.sign_in(self.request._request, body.username, body.password)
        return SessionOut(MeOut.of(user), get_token(self.request._request))

    @endpoint("signOut", problems=[403, 503])
    def delete(self) -> None:
        """Sign out."""
        logout(self.request._request)
