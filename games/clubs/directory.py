"""Making and finding clubs, and checking their settings."""

import re
import zoneinfo
from collections.abc import Mapping
from functools import cache
from typing import Any

from django.conf import settings
from django.db import IntegrityError, transaction
from django.db.models import Q, QuerySet
from django.utils.text import slugify
from django.utils.translation import gettext as _

from games import engine
from games.common.problems import BadRequest, Conflict
from games.common.text import clean_name
from games.models import Club, Membership, Role, Token, User
from games.models.clubs import DEFAULT_MIN_EVIDENCE, DEFAULT_TIME_ZONE
from games.models.ids import new_public_id

# The house rules of a club or a season, as {variant: {rule: value}}.
HouseRules = Mapping[str, Mapping[str, Any]]
SLUG_PATTERN = r"^[a-z0-9][a-z0-9_-]{0,49}$"


def amend_house_rules(current: HouseRules, given: HouseRules) -> dict[str, dict[str, Any]]:
    """Replace the rules of each variant that is given, and keep the others'. An empty object clears a variant's."""
    amended = {variant: dict(rules) for variant, rules in current.items()}
    for variant, rules in given.items():
        if variant not in engine.VARIANTS:
            detail = _("House rules go under the name of their variant (%(variants)s), as in %(example)s.")
            values = {"variants": ", ".join(engine.VARIANTS), "example": '{"zongyang": {"max_pungs": 2}}'}
            raise BadRequest("unknown_variant", detail % values, pointer="/house_rules")
        try:
            amended[variant] = engine.read_rules(rules, variant)
        except engine.Unreadable as error:
            raise error.under(f"/house_rules/{variant}") from None
    return {variant: rules for variant, rules in amended.items() if rules}


def create_club(
    slug: str,
    name: str,
    *,
    owner: User | None = None,
    time_zone: str = DEFAULT_TIME_ZONE,
    is_public: bool = False,
    is_demo: bool = False,
    house_rules: HouseRules | None = None,
    min_evidence: str = DEFAULT_MIN_EVIDENCE,
    max_side_stake: int = 0,
) -> Club:
    if not re.fullmatch(SLUG_PATTERN, slug):
        detail = _("A club's short name has up to 50 lower-case letters, digits and hyphens, such as “riverside”.")
        raise BadRequest("invalid_slug", detail, pointer="/slug")
    club = Club(
        slug=slug,
        name=clean_name(name, "/name"),
        time_zone=clean_zone(time_zone),
        is_public=is_public,
        is_demo=is_demo,
        house_rules=amend_house_rules({}, house_rules or {}),
        min_evidence=clean_evidence(min_evidence),
        max_side_stake=max_side_stake,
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


def can_create_club(user: User) -> bool:
    """Unless the server allows anyone, only its administrators and the owners of a real club."""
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


def clean_zone(name: str) -> str:
    if name not in time_zones():
        raise BadRequest("unknown_time_zone", _("Give a time zone such as Asia/Shanghai."), pointer="/time_zone")
    return name


def clean_evidence(level: str) -> str:
    if level not in engine.EVIDENCE:
        detail = _("Give one of %(choices)s.") % {"choices": ", ".join(engine.EVIDENCE)}
        raise BadRequest("invalid_value", detail, pointer="/min_evidence")
    return level
