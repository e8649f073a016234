"""The audit that finds which house rules a club's tables really play, and adopting them."""

from collections import Counter
from contextlib import suppress
from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _
from msgspec import Struct

from games import engine
from games.archive.contents import current_verdicts
from games.archive.policy import Policy
from games.archive.seasons import update_season
from games.archive.settings import update_club
from games.clubs.access import Actor
from games.clubs.changes import lock_club
from games.common.problems import Conflict
from games.models import Club, Game, Role, Season
from games.models.blobs import unpack
from replays.audits.checks import Report, check_integrity
from replays.audits.scope import AuditScope, games_in, scope_of
from replays.audits.stored import DAMAGE, GAMES_PER_QUERY, stored_games
from replays.jobs.runner import Step
from replays.models.jobs import Job

# The latest games are read until they have this many claimed hands with tiles.
MOST_HANDS = 4000
# Pages suggest a fit when this share of the wins with tiles in the latest games mismatch, and at least this many.
LATEST_GAMES, SUSPICIOUS_SHARE, SUSPICIOUS_HANDS = 30, 0.1, 3


class ClubFit(Struct):
    """`start` has the rules that were in force, in full. `example_games` has a game's id for each change."""

    fit: engine.RuleFit
    start: dict[str, Any]
    example_games: list[str]


def fit_of(audit: Job) -> ClubFit | None:
    """None until a fit is done."""
    return engine.load(audit.summary["fit"].encode(), ClubFit) if "fit" in audit.summary else None


def run_fit(step: Step, scope: AuditScope) -> None:
    records, start = _claimed_games(step, scope), _rules_in_force(step.job.club, scope)
    step.report(0, len(records))
    fit = engine.fit_rules(list(records.values()), start, lambda share: step.report(int(share * len(records))))
    games = Game.objects.only("public_id").in_bulk(pks := list(records))
    examples = [games[pks[change.example.game]].public_id for change in fit.changes]
    with step.complete():
        step.job.summary |= {"hands": fit.hands, "fit": engine.dump(ClubFit(fit, start, examples)).decode()}


def _claimed_games(step: Step, scope: AuditScope) -> dict[int, engine.Record]:
    games = games_in(step.job.club, scope).filter(state=Game.State.FINISHED, hand_count__gt=0)
    pks = list(games.order_by("-played_at", "-pk").values_list("pk", flat=True))
    records, hands = {}, 0
    for start in range(0, len(pks), GAMES_PER_QUERY):
        step.report(0)
        for game in stored_games(pks[start : start + GAMES_PER_QUERY]):
            record = check_integrity(game, Report())
            if record and (claimed := sum(bool(hand.claim) and hand.evidence != "reported" for hand in record.hands)):
                records[game.pk], hands = record, hands + claimed
        if hands >= MOST_HANDS:
            break
    return records


def _season_of(club: Club, scope: AuditScope) -> Season | None:
    """The one that the audit names, or else today's."""
    if scope.season:
        return club.seasons.filter(public_id=scope.season).first()
    return Policy.of(club).when("", timezone.now())[2]


def _rules_in_force(club: Club, scope: AuditScope) -> dict[str, Any]:
    variant, season = scope.variant or engine.DEFAULT_VARIANT, _season_of(club, scope)
    layers = (owner.house_rules.get(variant, {}) for owner in (club, season) if owner)
    return engine.write_out(engine.resolve_rules({"variant": variant}, *layers))


def _fitted_rules(found: ClubFit) -> dict[str, Any]:
    return engine.write_out(engine.resolve_rules(found.fit.rules))


def is_adopted(audit: Job) -> bool:
    """Whether the fit proposes changes, and its rules are those in force now."""
    found = fit_of(audit)
    return bool(found and found.fit.changes and _rules_in_force(audit.club, scope_of(audit)) == _fitted_rules(found))


@transaction.atomic
def adopt_rules(audit: Job, actor: Actor) -> None:
    """A rule is set for the club, unless the audit names a season or today's season states that rule itself."""
    actor.require(Role.OWNER)
    club, scope, found = audit.club, scope_of(audit), fit_of(audit)
    if found is None or not found.fit.changes:
        raise Conflict("nothing_to_adopt", _("This audit proposes no change of rules."))
    lock_club(club)
    club.refresh_from_db()
    if is_adopted(audit):
        return
    season, variant, fitted = _season_of(club, scope), found.start["variant"], _fitted_rules(found)
    if _rules_in_force(club, scope) != found.start or (scope.season and not season):
        raise Conflict("outdated_fit", _("The house rules have changed since this audit. Run a new one."))
    changed = {change.rule: fitted[change.rule] for change in found.fit.changes}
    if season:
        stated = season.house_rules.get(variant, {})
        if seasonal := {rule: changed.pop(rule) for rule in list(changed) if scope.season or rule in stated}:
            update_season(season, actor, house_rules={variant: stated | seasonal})
    update_club(club, actor, house_rules={variant: club.house_rules.get(variant, {}) | changed})


def variant_to_fit(club: Club) -> str | None:
    """The variant, if any, in which many of the latest wins under the rules in force were claimed otherwise."""
    policy, wins, mismatched = Policy.of(club), Counter[str](), Counter[str]()
    latest = club.games.filter(state=Game.State.FINISHED).order_by("-played_at", "-pk")[:LATEST_GAMES]
    games = [game for game in latest if policy.standard_for(game) == f"{game.variant} {game.house_rules}"]
    for blob in current_verdicts([game.pk for game in games]).values_list("data", flat=True):
        with suppress(*DAMAGE):
            verdict = engine.load_verdict(unpack(blob))
            for hand in verdict.hands:
                wins[verdict.rules.variant] += bool(hand.items)
                mismatched[verdict.rules.variant] += bool(hand.items and hand.mismatch)
    suspects = mismatched.most_common()
    return next(
        (name for name, count in suspects if count >= max(SUSPICIOUS_HANDS, SUSPICIOUS_SHARE * wins[name])), None
    )
