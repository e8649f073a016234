"""Restoring a club's zone, rules and seasons. What the club has decided for itself is never overwritten."""

from django.utils.translation import gettext as _
from msgspec.structs import asdict

from games import engine
from games.actors import Actor
from games.envelope.lines import Header, HouseRules, SeasonLine
from games.models import Club
from games.services.clubs import update_club
from games.services.seasons import create_season
from games.services.transfer.outcomes import Outcome


def restore_settings(club: Club, header: Header, actor: Actor) -> Outcome:
    club.refresh_from_db()
    exported = header.club
    if (club.time_zone, club.house_rules) == (exported.time_zone, exported.house_rules):
        return Outcome("existing")
    if club.games.exists():
        detail = _("The club already has games, so it keeps its own time zone and house rules. The file's differ.")
        return Outcome("skipped", code="settings_kept", detail=detail)
    house_rules: HouseRules = {variant: {} for variant in engine.VARIANTS} | exported.house_rules
    update_club(club, actor, time_zone=exported.time_zone, house_rules=house_rules)
    return Outcome("created")


def restore_season(club: Club, line: SeasonLine, actor: Actor) -> Outcome:
    fields = asdict(line)
    season = next((each for each in club.seasons.all() if each.name == line.name), None)
    if season is None:
        create_season(club, actor, **fields)
        return Outcome("created")
    if all(getattr(season, name) == value for name, value in fields.items()):
        return Outcome("existing")
    detail = _("The club has a season of this name with other dates or rules, and keeps it.")
    return Outcome("existing", code="differs", detail=detail)
