"""An audit as a job: split the games into chunks, check the chunks in parallel, then put the parts together."""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import msgspec
from django.conf import settings
from django.db.models import QuerySet

from games import engine
from games.archive.adjustments import adjustment_points
from games.common.problems import BadRequest
from games.models import Club
from replays.audits.checks import Report, WhatIf, repeated_deals, replay_game, report_repeats
from replays.audits.fairness import check_fairness
from replays.audits.fitting import run_fit
from replays.audits.scope import AuditScope, board_of, games_in, scope_of
from replays.audits.stored import stored_games
from replays.jobs.runner import JobFailed, JobKind, Step
from replays.models.audits import AuditedPlayer, AuditPart, Finding
from replays.models.jobs import Job
from replays.standings.counting import shared_ranks

logger = logging.getLogger(__name__)

MAX_GAMES_PER_CHUNK = 1000

# What an audit reports of each player, by primary key.
PlayerFigures = dict[int, dict[str, Any]]


def run(step: Step) -> None:
    scope = scope_of(step.job)
    if "games" in step.cursor:
        _check(step, scope, step.cursor["games"])
    elif scope.fit:
        run_fit(step, scope)
    else:
        _plan(step, scope)


def finish(step: Step) -> None:
    parts = step.job.audit_parts.all()
    blobs = (bytes(blob) for blob in parts.values_list("deals", flat=True).iterator(chunk_size=5))
    for number, findings in enumerate(repeated_deals(blobs)):
        if number >= step.cursor.get("batches", 0):
            report = report_repeats(findings)
            with step.save(cursor={"batches": number + 1}):
                _keep(step.job, report)
    scope, totals, lucks = scope_of(step.job), player_totals(step.job), _merged_luck(step.job)
    with step.complete():
        if not (scope.is_what_if or scope.fit):
            _store(step.job, check_fairness(step.job, lucks))
        AuditedPlayer.objects.bulk_create(totals, batch_size=500)


def clean_up(job: Job) -> None:
    job.audit_parts.all().delete()


AUDIT = JobKind(run, finish, clean_up)


def _plan(step: Step, scope: AuditScope) -> None:
    """Each game is named in exactly one chunk, so whatever happens to it afterwards it is counted once."""
    sizes = games_in(step.job.club, scope).order_by("pk").values_list("pk", "hand_count")
    with step.complete():
        step.job.total = 0
        for games in _split_into_chunks(sizes.iterator()):
            step.job.total += len(games)
            step.add_chunks([{"games": games}])


def _split_into_chunks(sizes: Iterator[tuple[int, int]]) -> Iterator[list[int]]:
    games: list[int] = []
    hands = 0
    for pk, hand_count in sizes:
        games.append(pk)
        hands += hand_count
        if hands >= settings.AUDIT_CHUNK_HANDS or len(games) >= MAX_GAMES_PER_CHUNK:
            yield games
            games, hands = [], 0
    if games:
        yield games


def _check(step: Step, scope: AuditScope, pks: Sequence[int]) -> None:
    check = WhatIf(step.job.club, scope.variant, scope.rules).check if scope.rules else replay_game
    report = Report()
    for game in stored_games(pks):
        try:
            check(game, report)
        except Exception:
            # A check does not touch the database, so another attempt would fail in the same way.
            logger.exception("Game %d could not be replayed", game.pk)
            report.add(game, Finding.Kind.UNREADABLE, unreadable="replay")
    with step.complete(progress=len(pks)):
        _keep(step.job, report)


def _keep(job: Job, report: Report) -> None:
    for name, count in report.counts.items():
        job.summary[name] = job.summary.get(name, 0) + count
    _store(job, report.findings)
    luck = msgspec.to_builtins(dict(report.luck))
    AuditPart.objects.create(job=job, deals=report.deals, tallies=report.tallies, luck=luck)


def _store(job: Job, findings: Sequence[Finding]) -> None:
    for finding in findings:
        finding.job = job
    Finding.objects.bulk_create(findings, batch_size=500)
    job.summary["findings"] = Counter(job.summary.get("findings", {})) + Counter(found.kind for found in findings)


def audited_players(audit: Job) -> QuerySet[AuditedPlayer]:
    """Empty until the audit is done."""
    return audit.audited_players.select_related("player").order_by("pk")


def player_totals(audit: Job) -> list[AuditedPlayer]:
    scope, tallies = scope_of(audit), _merged_tallies(audit)
    figures = _standings(audit.club, scope, tallies) if scope.is_what_if else _payments(tallies)
    return [AuditedPlayer(job=audit, player_id=player, figures=own) for player, own in figures.items()]


def _merged_tallies(audit: Job) -> defaultdict[int, Counter[str]]:
    merged: defaultdict[int, Counter[str]] = defaultdict(Counter)
    for player, tally in _by_player(audit, "tallies"):
        merged[player].update(tally)
    return merged


def _merged_luck(audit: Job) -> dict[int, engine.Luck]:
    merged: defaultdict[int, engine.Luck] = defaultdict(engine.Luck)
    for player, luck in _by_player(audit, "luck"):
        merged[player] += msgspec.convert(luck, engine.Luck)
    return {player: luck for player, luck in merged.items() if luck.hands > 0}


def _by_player(audit: Job, column: str) -> Iterator[tuple[int, Any]]:
    # Merges are followed only now, so that one made during the audit cannot split a player in two.
    main = {pk: counts_as or pk for pk, counts_as in audit.club.players.values_list("pk", "counts_as")}
    for part in audit.audit_parts.values_list(column, flat=True).iterator(chunk_size=20):
        yield from ((main[int(player)], figures) for player, figures in part.items() if int(player) in main)


def _payments(tallies: Mapping[int, Counter[str]]) -> PlayerFigures:
    net = {player: tally["overpaid"] - tally["underpaid"] for player, tally in tallies.items()}
    return {player: {**tallies[player], "net": net[player]} for player in _highest_first(net)}


def _standings(club: Club, scope: AuditScope, tallies: defaultdict[int, Counter[str]]) -> PlayerFigures:
    try:
        board = board_of(club, scope)
    except BadRequest as season_deleted:
        raise JobFailed(season_deleted.detail) from None
    for player, points in adjustment_points(board.adjustments).items():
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
