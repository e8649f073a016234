"""Accounts, their passwords, and the one-time links with which an owner lets a member choose a new one."""

from datetime import timedelta

from django.contrib import auth
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.db.models import Q
from django.dispatch import Signal
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext as _

from games.clubs.access import Actor, lock_row, sign_in_required
from games.clubs.changes import lock_club
from games.clubs.credentials import hash_secret, issue, new_secret, revoke_all
from games.clubs.rates import client_address, throttle
from games.common.problems import BadRequest, Conflict, Gone, NotFound, Unauthenticated
from games.common.text import clean_name
from games.models import Invitation, Membership, PasswordReset, Role, Token, User

RESET_HOURS = 24

# Sent with `user`, in the transaction that resets their password.
password_reset = Signal()


def new_user(username: str, password: str, display_name: str = "") -> User:
    """A checked but unsaved user. Hashing is slow on purpose, so do this before taking any lock."""
    user = User(
        username=_clean_username(username), display_name=clean_name(display_name, "/display_name", required=False)
    )
    _set_new_password(user, password, "/password")
    return user


def save_new_user(user: User) -> None:
    try:
        with transaction.atomic():
            user.save()
    except IntegrityError:
        raise Conflict("username_taken", _("This username is taken."), pointer="/username") from None


def find_user(username: str) -> User | None:
    """Phones capitalise the first letter and add a space at the end, so neither matters."""
    try:
        named = User.objects.filter(username__iexact=_clean_username(username))
    except BadRequest:
        return None
    return named.first()


def sign_in(request: HttpRequest, username: str, password: str) -> User:
    throttle(request, "sign_in")
    known = find_user(username)
    _throttle_guesses(request, known.username if known else username)
    # An unknown name goes through the same slow hash, so the time taken does not tell who has an account.
    user = auth.authenticate(request, username=known.username if known else "", password=password)
    if user is None:
        raise Unauthenticated("wrong_credentials", _("The username or the password is wrong."))
    auth.login(request, user)
    request.session.clear_expired()
    return user


def change_password(request: HttpRequest, old: str, new: str) -> None:
    """Signs the user out everywhere but here. Their tokens go on working."""
    user = request.user
    if not user.is_authenticated:
        raise sign_in_required()
    _throttle_guesses(request, user.username)
    if not user.check_password(old):
        raise BadRequest("wrong_password", _("This is not your current password."), pointer="/old_password")
    _set_new_password(user, new, "/new_password")
    _save_password(user)
    if auth.SESSION_KEY in request.session:
        auth.update_session_auth_hash(request, user)


def reset_password(user: User, password: str) -> None:
    _set_new_password(user, password, "/new_password")
    _take_back_account(user)


@transaction.atomic
def _take_back_account(user: User) -> None:
    """Someone else may have had the old password, so every way in that they could have made with it ends too."""
    _save_password(user)
    revoke_all(Token.objects.filter(Q(membership__user=user) | Q(makers=user)))
    revoke_all(Invitation.objects.filter(makers=user))
    revoke_all(PasswordReset.objects.filter(makers=user))
    password_reset.send(User, user=user)


@transaction.atomic
def _save_password(user: User) -> None:
    user.save(update_fields=["password"])
    revoke_all(PasswordReset.objects.filter(membership__user=user))


def _set_new_password(user: User, password: str, pointer: str) -> None:
    """Check and hash the password, without saving the user."""
    try:
        validate_password(password, user)
    except ValidationError as error:
        raise BadRequest("weak_password", " ".join(error.messages), pointer=pointer) from None
    user.set_password(password)


def rename_user(user: User, display_name: str) -> User:
    """Past changes keep the name that their author had then."""
    user.display_name = clean_name(display_name, "/display_name", required=False)
    user.save(update_fields=["display_name"])
    return user


@transaction.atomic
def make_reset(membership: Membership, actor: Actor) -> tuple[PasswordReset, str]:
    """Returns the reset and the secret of its link. Any earlier link for this member stops working."""
    actor.require(Role.OWNER)
    lock_row(membership)
    if actor.user == membership.user:
        raise Conflict("own_password", _("Change your own password under “Account”."))
    _require_confined(membership)
    revoke_all(membership.password_resets.all())
    secret = new_secret("")
    reset = PasswordReset(membership=membership, expires_at=timezone.now() + timedelta(hours=RESET_HOURS))
    issue(reset, secret, membership.club, actor, Role.OWNER)
    return reset, secret


def reset_path(secret: str) -> str:
    """The page that takes the new password."""
    return f"/reset/{secret}/"


def find_reset(secret: str) -> PasswordReset:
    """The reset with this secret, if it can still be used."""
    resets = PasswordReset.objects.select_related("membership__user", "membership__club")
    reset = resets.filter(secret_hash=hash_secret(secret)).first()
    if reset is None:
        raise NotFound("unknown_reset", _("There is no such link. Check that it is whole."))
    if not reset.is_active:
        raise Gone("reset_over", _("This link has been used, has expired or was withdrawn. Ask for a new one."))
    _require_confined(reset.membership)
    return reset


def use_reset(secret: str, password: str) -> User:
    """Sets the password, which ends the member's sessions and tokens. A refused password leaves the link unused."""
    membership = find_reset(secret).membership
    user = membership.user
    _set_new_password(user, password, "/new_password")  # Hashing is slow, so it comes before the lock.
    with transaction.atomic():
        lock_club(membership.club)
        # A membership of another club cannot be committed while the user's row is locked.
        User.objects.select_for_update().get(pk=user.pk)
        find_reset(secret)
        _take_back_account(user)
    return user


def _require_confined(membership: Membership) -> None:
    """The owner who made a link can sign in with it, so the account must reach nothing beyond that owner's club.

    There is one refusal for every cause, so that it does not reveal who administers the server.
    """
    ordinary = User.objects.filter(pk=membership.user_id, is_active=True, is_superuser=False, is_staff=False)
    elsewhere = Membership.objects.filter(user=membership.user_id).exclude(club=membership.club_id)
    if elsewhere.exists() or not ordinary.exists():
        detail = _("This account has access beyond this club, so only whoever runs the server can reset its password.")
        raise Conflict("account_reaches_further", detail)


def _throttle_guesses(request: HttpRequest, username: str) -> None:
    # By address too, or a stranger could lock anyone out by guessing badly.
    throttle(request, "password", f"{client_address(request)} {User.normalize_username(username).strip().lower()}")


def _clean_username(username: str) -> str:
    username = clean_name(User.normalize_username(username), "/username")
    try:
        User._meta.get_field("username").run_validators(username)
    except ValidationError:
        detail = _("A username has letters of any script, digits and @ . + - _ but no spaces.")
        raise BadRequest("invalid_username", detail, pointer="/username") from None
    return username
