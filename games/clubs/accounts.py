"""Accounts and their passwords."""

from django.contrib import auth
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.http import HttpRequest
from django.utils.translation import gettext as _

from games.clubs.access import sign_in_required
from games.clubs.credentials import revoke_all
from games.clubs.rates import client_address, throttle
from games.common.problems import BadRequest, Conflict, Unauthenticated
from games.common.text import clean_name
from games.models import PasswordReset, User


def new_user(username: str, password: str, display_name: str = "") -> User:
    """A checked but unsaved user. Hashing is slow on purpose, so do this before taking any lock."""
    user = User(
        username=_clean_username(username), display_name=clean_name(display_name, "/display_name", required=False)
    )
    set_new_password(user, password, "/password")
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
    """Signs the user out everywhere but here."""
    user = request.user
    if not user.is_authenticated:
        raise sign_in_required()
    _throttle_guesses(request, user.username)
    if not user.check_password(old):
        raise BadRequest("wrong_password", _("This is not your current password."), pointer="/old_password")
    reset_password(user, new)
    if auth.SESSION_KEY in request.session:
        auth.update_session_auth_hash(request, user)


def reset_password(user: User, password: str) -> None:
    set_new_password(user, password, "/new_password")
    with transaction.atomic():
        user.save(update_fields=["password"])
        revoke_all(PasswordReset.objects.filter(membership__user=user))


def set_new_password(user: User, password: str, pointer: str) -> None:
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
