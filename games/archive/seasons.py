"""Seasons. Any change to one places the club's games afresh, in the same transaction."""

from datetime import date
from typing import Any

from django.db import transaction
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from games import engine
from games.archive.settings import apply_settings, update_club
from games.clubs.access import Actor, lock_row
from games.clubs.changes import lock_club
from games.clubs.directory import HouseRules, amend_house_rules, clean_evidence
from games.common.problems import BadRequest, Conflict
from games.common.text import clean_name
from games.models import Change, Club, Role, Season

# Well inside what every time zone and spreadsheet can express.
YEARS = range(1901, 3000)
MOST_MIN_GAMES = 10_000


def find_season(club: Club, id_or_name: str) -> Season:
    seasons = Season.objects.filter(club=club)
    if season := seasons.filter(public_id=id_or_name).first() or seasons.filter(name=id_or_name.strip()).first():
        return season
    raise BadRequest("unknown_season", _("The club has no season with this id or name."), pointer="/season")


@transaction.atomic
def create_season(
    club: Club,
    actor: Actor,
    *,
    name: str,
    starts_on: date,
    ends_on: date,
    house_rules: HouseRules | None = None,
    min_games: int = 0,
    min_evidence: str | None = None,
) -> Season:
    """With no `min_evidence`, the season starts with the club's."""
    actor.require(Role.OWNER)
    lock_club(club)
    if min_evidence is None:
        min_evidence = Club.objects.values_list("min_evidence", flat=True).get(pk=club.pk)
    season = Season(
        club=club, name=name, starts_on=starts_on, ends_on=ends_on, min_games=min_games, min_evidence=min_evidence
    )
    return _save(season, house_rules, "created", actor)


@transaction.atomic
def update_season(season: Season, actor: Actor, *, house_rules: HouseRules | None = None, **changes: Any) -> Season:
    """`changes` are as for `create_season`; what is left out stays."""
    actor.require(Role.OWNER)
    lock_row(season)
    for field, value in changes.items():
        setattr(season, field, value)
    return _save(season, house_rules, "updated", actor)


@transaction.atomic
def delete_season(season: Season, actor: Actor) -> None:
    """Its games stay, and fall under the club's rules."""
    actor.require(Role.OWNER)
    lock_row(season)
    season.delete()
    apply_settings(season.club, Change.Kind.SEASON, "deleted", season.public_id, author=actor.name)


@transaction.atomic
def count_everything(club: Club, actor: Actor, first: date | None = None, last: date | None = None) -> None:
    """Count every level of evidence on these days: in their seasons, and in the club unless one season has them all."""
    actor.require(Role.OWNER)
    lock_club(club)
    first, last, weakest = first or date.min, last or date.max, engine.EVIDENCE[-1]
    seasons = list(club.seasons.filter(starts_on__lte=last, ends_on__gte=first))
    if not any(season.starts_on <= first and last <= season.ends_on for season in seasons):
        update_club(club, actor, min_evidence=weakest)
    for season in seasons:
        if season.min_evidence != weakest:
            update_season(season, actor, min_evidence=weakest)


def _save(season: Season, house_rules: HouseRules | None, action: str, actor: Actor) -> Season:
    season.name = clean_name(season.name, "/name")
    season.house_rules = amend_house_rules(season.house_rules, house_rules or {})
    _check_values(season)
    _check_against_others(season)
    season.save()
    apply_settings(season.club, Change.Kind.SEASON, action, season.public_id, author=actor.name)
    return season


def _check_values(season: Season) -> None:
    for pointer, day in (("/starts_on", season.starts_on), ("/ends_on", season.ends_on)):
        if day.year not in YEARS:
            detail = _("Give a year from %(first)d to %(last)d.") % {"first": YEARS[0], "last": YEARS[-1]}
            raise BadRequest("out_of_range", detail, pointer=pointer)
    if season.ends_on < season.starts_on:
        raise BadRequest("ends_before_start", _("A season cannot end before it starts."), pointer="/ends_on")
    if not 0 <= season.min_games <= MOST_MIN_GAMES:
        detail = _("Give a number from %(low)d to %(high)d.") % {"low": 0, "high": MOST_MIN_GAMES}
        raise BadRequest("out_of_range", detail, pointer="/min_games")
    clean_evidence(season.min_evidence)


def _check_against_others(season: Season) -> None:
    others = Season.objects.filter(club=season.club).exclude(public_id=season.public_id)
    if others.filter(name=season.name).exists():
        raise Conflict("season_name_taken", _("The club already has a season of this name."), pointer="/name")
    if other := others.filter(starts_on__lte=season.ends_on, ends_on__gte=season.starts_on).first():
        facts = {"name": other.name, "starts_on": date_format(other.starts_on), "ends_on": date_format(other.ends_on)}
        detail = _("These dates overlap the season “%(name)s” (%(starts_on)s to %(ends_on)s).") % facts
        pointer = "/starts_on" if other.starts_on <= season.starts_on else "/ends_on"
        raise Conflict("seasons_overlap", detail, pointer=pointer, season=other.public_id)
