"""When the demo club comes and goes."""

from django.db import transaction
from django.utils.translation import gettext as _

from games.actors import Actor
from games.models import Club, Role, User
from games.problems import Conflict, NotFound
from games.services.changes import lock_club
from games.services.clubs import create_club, free_slug
from games.services.members import add_member
from replays.models.installation import Installation
from replays.services.demo.story import fill

NAME = "演示俱乐部 Demo club"


@transaction.atomic
def offer_demo() -> Club | None:
    """Load it, unless this server has had it before. A load that is cut short leaves nothing, and is tried again."""
    return load_demo() if Installation.mark("had_demo") else None


@transaction.atomic
def load_demo() -> Club:
    Installation.mark("had_demo")
    if Club.objects.filter(is_demo=True).exists():
        raise Conflict("demo_exists", _("The demo club is already there."))
    club = create_club(free_slug(NAME), NAME, is_public=True, is_demo=True)
    for first_owner in User.objects.filter(is_superuser=True):
        add_member(club, first_owner, Role.OWNER)
    fill(club)
    return club


@transaction.atomic
def remove_demo(club: Club, actor: Actor) -> None:
    """No other club can be deleted."""
    actor.require(Role.OWNER)
    if not club.is_demo:
        raise NotFound()
    lock_club(club)
    club.delete()
