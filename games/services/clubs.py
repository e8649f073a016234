"""Making a club and changing its settings."""

import re
import zoneinfo
from functools import cache

from django.conf import settings
from django.db import IntegrityError, transaction
from django.db.models import Q, QuerySet
from django.utils.text import slugify
from django.utils.translation import gettext as _

from games.actors import Actor
from games.models import Change, Club, Membership, Role, Token, User
from games.models.clubs import DEFAULT_TIME_ZONE
from games.models.ids import new_public_id
from games.problems import BadRequest, Conflict
from games.services.changes import lock_club, log_change
from games.services.house_rules import HouseRules, amend_house_rules
from games.services.placement import apply_settings
from games.text import clean_name

SLUG_PATTERN = r"^[a-z0-9][a-z0-9_-]{0,49}$"


def create_club(
    slug: str,
    name: str,
    *,
    owner: User | None = None,
    time_zone: str = DEFAULT_TIME_ZONE,
    is_public: bool = False,
    is_demo: bool = False,
    house_rules: HouseRules | None = None,
) -> Club:
    if not re.fullmatch(SLUG_PATTERN, slug):
        detail = _("A club's short name has up to 50 lower-case letters, digits and hyphens, such as “riverside”.")
        raise BadRequest("invalid_slug", detail, pointer="/slug")
    club = Club(
        slug=slug,
        name=clean_name(name, "/name"),
        time_zone=_clean_zone(time_zone),
        is_public=is_public,
        is_demo=is_demo,
        house_rules=amend_house_rules({}, house_rules or {}),
    )
    try:
        with transaction.atomic():
            club.save()
            if owner:
                Membership.objects.create(club=club, user=owner, role=Role.OWNER)
    except IntegrityError:
        raise Conflict(
            "slug_taken", _("There is already a club “%(slug)s”.") % {"slug": slug}, pointer="/slug"
        ) from None
    return club


def free_slug(name: str) -> str:
    """An unused slug for a club of this name. A Chinese name has no letters to make one from."""
    slug = slugify(name)[:40].strip("-_")
    if slug and not Club.objects.filter(slug=slug).exists():
        return slug
    return f"{slug or 'club'}-{new_public_id()[:6]}"


@transaction.atomic
def update_club(
    club: Club,
    actor: Actor,
    *,
    name: str | None = None,
    time_zone: str | None = None,
    is_public: bool | None = None,
    house_rules: HouseRules | None = None,
) -> Club:
    actor.require(Role.OWNER)
    lock_club(club)
    club.refresh_from_db()
    wanted = {
        "name": None if name is None else clean_name(name, "/name"),
        "time_zone": None if time_zone is None else _clean_zone(time_zone),
        "is_public": is_public,
        "house_rules": amend_house_rules(club.house_rules, house_rules or {}),
    }
    changed = [field for field, value in wanted.items() if value is not None and value != getattr(club, field)]
    for field in changed:
        setattr(club, field, wanted[field])
    club.save(update_fields=changed)
    if "time_zone" in changed or "house_rules" in changed:
        apply_settings(club, Change.Kind.CLUB, "updated", author=actor.name)
    elif changed:
        log_change(club, Change.Kind.CLUB, "updated", author=actor.name)
    return club


def can_create_club(user: User) -> bool:
    """An invitation to watch one club is no licence to fill the server with more."""
    if settings.ANYONE_CREATES_CLUBS or user.is_superuser:
        return True
    return user.memberships.filter(role=Role.OWNER, club__is_demo=False).exists()


def roles_held(user: User | None, token: Token | None = None) -> dict[int, Role]:
    """The caller's role by club id."""
    if token:
        return {token.club_id: token.effective_role}
    return {club_id: Role(role) for club_id, role in user.memberships.values_list("club", "role")} if user else {}


def visible_clubs(roles: dict[int, Role]) -> QuerySet[Club]:
    return Club.objects.filter(Q(is_public=True) | Q(pk__in=roles))


@cache
def time_zones() -> frozenset[str]:
    # "localtime" would mean something else on every machine.
    return frozenset(zoneinfo.available_timezones() - {"localtime", "Factory"})


def _clean_zone(name: str) -> str:
    if name not in time_zones():
        raise BadRequest("unknown_time_zone", _("Give a time zone such as Asia/Shanghai."), pointer="/time_zone")
    return name
