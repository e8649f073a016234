"""The one-time link that makes a server's first owner and club."""

from typing import Any

from django.db import transaction
from django.utils.crypto import constant_time_compare, salted_hmac
from django.utils.translation import gettext as _

from games.clubs.accounts import save_new_user
from games.clubs.directory import create_club
from games.common.problems import Gone, NotFound
from games.models import Club, User
from replays.demo.club import join_demo
from replays.models.installation import Installation


def pending_secret() -> str | None:
    """The same at every start, until anyone has an account. A link left in an old log is then of no use."""
    installation = Installation.get()
    if installation.is_claimed or User.objects.exists():
        return None
    return salted_hmac("first run", installation.salt, algorithm="sha256").hexdigest()[:32]


def check_secret(secret: str) -> None:
    pending = pending_secret()
    if pending is None:
        raise _used()
    if not constant_time_compare(secret, pending):
        raise NotFound("unknown_link", _("This is not the link that the server printed. Check that it is whole."))


@transaction.atomic
def claim_server(secret: str, owner: User, **club: Any) -> Club:
    """`owner` is from `new_user`, and `club` is as for `create_club`. A refusal leaves the link unused."""
    check_secret(secret)
    if not Installation.mark("is_claimed"):
        raise _used()
    owner.is_superuser = True
    save_new_user(owner)
    for demo in Club.objects.filter(is_demo=True):
        join_demo(demo, owner)
    return create_club(owner=owner, **club)


def _used() -> Gone:
    return Gone("already_set_up", _("This server is already set up. Sign in, or ask an owner for an invitation."))
