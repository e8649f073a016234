"""Each player's totals over a whole audit."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import Any

from django.db.models import QuerySet

from games.archive.adjustments import adjustment_points
from games.common.problems import BadRequest
from games.models import Club
from replays.audits.scope import AuditScope, board_of, scope_of
from replays.jobs.runner import JobFailed
from replays.models.audits import AuditedPlayer
from replays.models.jobs import Job
from replays.standings.counting import shared_ranks

Figures = dict[int, dict[str, Any]]


def audited_players(audit: Job) -> QuerySet[AuditedPlayer]:
    """Empty until the audit is done."""
    return audit.audited_players.select_related("player").order_by("pk")


def player_totals(audit: Job) -> list[AuditedPlayer]:
    scope, tallies = scope_of(audit), _merged_tallies(audit)
    figures = _standings(audit.club, scope, tallies) if scope.is_what_if else _payments(tallies)
    return [AuditedPlayer(job=audit, player_id=player, figures=own) for player, own in figures.items()]


def _merged_tallies(audit: Job) -> defaultdict[int, Counter[str]]:
    # Merges are followed only now, so that one made during the audit cannot split a player in two.
    main = {pk: counts_as or pk for pk, counts_as in audit.club.players.values_list("pk", "counts_as")}
    merged: defaultdict[int, Counter[str]] = defaultdict(Counter)
    for tallies in audit.audit_parts.values_list("tallies", flat=True).iterator(chunk_size=20):
        for player, tally in tallies.items():
            if int(player) in main:
                merged[main[int(player)]].update(tally)
    return merged


def _payments(tallies: Mapping[int, Counter[str]]) -> Figures:
    net = {player: tally["overpaid"] - tally["underpaid"] for player, tally in tallies.items()}
    return {player: {**tallies[player], "net": net[player]} for player in _highest_first(net)}


def _standings(club: Club, scope: AuditScope, tallies: defaultdict[int, Counter[str]]) -> Figures:
    try:
        board = board_of(club, scope)
    except BadRequest as season_deleted:
        raise JobFailed(season_deleted.detail) from None
    for player, points in adjustment_points(club, board.variant, board.first, board.last).items():
        tallies[player].update(before=points, after=points)
    qualified = [player for player, tally in tallies.items() if tally["games"] >= max(board.min_games, 1)]
    before, after = (
        shared_ranks({player: tallies[player][when] for player in qualified}) for when in ("before", "after")
    )
    return {
        player: {
            "games": tallies[player]["games"],
            "points_before": tallies[player]["before"],
            "points_after": tallies[player]["after"],
            "rank_before": before.get(player),
            "rank_after": after.get(player),
        }
        for player in _highest_first({player: tally["after"] for player, tally in tallies.items()})
    }


def _highest_first(scores: Mapping[int, int]) -> list[int]:
    return sorted(scores, key=lambda player: (-scores[player], player))
