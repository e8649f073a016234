"""Which games an audit covers."""

from datetime import date
from typing import Annotated

import msgspec
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from games import engine
from games.archive.players import find_player
from games.archive.search import Variant
from games.archive.submit import PublicId
from games.common.limits import record_limits
from games.common.problems import BadRequest
from games.models import Club, Game, Player
from replays.models.jobs import Job
from replays.standings import scope as boards


class AuditScope(msgspec.Struct, kw_only=True, forbid_unknown_fields=True):
    """Every game of the club, narrowed by whatever is given: a season or inclusive dates, a player, a variant.

    With `rules` it is a what-if audit: each rule, or entry of `points` or `excludes`, replaces each game's own.
    """

    season: Annotated[str, msgspec.Meta(pattern=r"^[^\x00]+$", description="A season's id or name.")] | None = None
    date_from: date | None = None
    date_to: date | None = None
    player: PublicId | None = None
    variant: Variant | None = None
    rules: engine.StatedRules | None = None
    fit: Annotated[bool, msgspec.Meta(description="Find the house rules that explain one variant's claims.")] = False

    @property
    def is_what_if(self) -> bool:
        return self.rules is not None


def scope_of(audit: Job) -> AuditScope:
    return msgspec.convert(audit.params["scope"], AuditScope)


def checked(club: Club, scope: AuditScope) -> AuditScope:
    """The scope as it is stored, or a refusal."""
    if season := board_of(club, scope).season:
        scope = msgspec.structs.replace(scope, season=season.public_id)
    if scope.player:
        find_player(club, scope.player)
    if scope.fit and scope.is_what_if:
        raise BadRequest("fit_and_rules", _("Give either “fit” or “rules”, not both."), pointer="/rules")
    if scope.fit:
        return msgspec.structs.replace(scope, variant=scope.variant or engine.DEFAULT_VARIANT)
    return _checked_what_if(scope) if scope.is_what_if else scope


def board_of(club: Club, scope: AuditScope) -> boards.Scope:
    """The leaderboard of the same season or dates. It refuses those that make no sense."""
    variant = scope.variant or engine.DEFAULT_VARIANT
    query = boards.ScopeQuery(variant=variant, season=scope.season, date_from=scope.date_from, date_to=scope.date_to)
    return boards.scope_of(club, query)


def games_in(club: Club, scope: AuditScope) -> QuerySet[Game]:
    games = Game.objects.filter(club=club, revision_number__gt=0)
    if scope.season:
        games = games.filter(season__public_id=scope.season)
    if scope.date_from:
        games = games.filter(day__gte=scope.date_from)
    if scope.date_to:
        games = games.filter(day__lte=scope.date_to)
    if scope.player:
        games = games.filter(seats__player=Player.objects.get(club=club, public_id=scope.player).main_id)
    if scope.variant:
        games = games.filter(variant=scope.variant)
    if scope.is_what_if:
        games = games.filter(state=Game.State.FINISHED, ranked=True)
    return games


def _checked_what_if(scope: AuditScope) -> AuditScope:
    if scope.player:
        detail = _("A what-if audit ranks all the players, so it cannot be limited to one.")
        raise BadRequest("player_in_what_if", detail, pointer="/player")
    stated = scope.rules or {}
    named = stated.get("variant")
    variant = scope.variant or (named if named in engine.VARIANTS else engine.DEFAULT_VARIANT)
    try:
        rules = engine.read_rules(stated, variant, record_limits())
    except engine.Unreadable as error:
        raise error.under("/rules") from None
    if refused := next((rule for rule in rules if rule in engine.PLAY_RULES), None):
        detail = _("“%(rule)s” would have changed the deal or the play, so a what-if audit cannot apply it.")
        raise BadRequest("rule_about_play", detail % {"rule": refused}, pointer=f"/rules/{refused}")
    if all(value == {} for value in rules.values()):
        raise BadRequest("no_rules", _("Give at least one house rule to try."), pointer="/rules")
    return msgspec.structs.replace(scope, variant=variant, rules=rules)
