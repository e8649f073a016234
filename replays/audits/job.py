"""An audit as a job: split the games into chunks, check the chunks in parallel, then put the parts together."""

import logging
from collections import Counter
from collections.abc import Iterator, Sequence

from django.conf import settings

from replays.audits.checks import Report, repeated_deals, replay_game
from replays.audits.scope import AuditScope, games_in, scope_of
from replays.audits.stored import stored_games
from replays.audits.totals import player_totals
from replays.audits.what_if import WhatIf
from replays.jobs.runner import JobKind, Step
from replays.models.audits import AuditedPlayer, AuditPart, Finding
from replays.models.jobs import Job

logger = logging.getLogger(__name__)

MAX_GAMES_PER_CHUNK = 1000


def run(step: Step) -> None:
    scope = scope_of(step.job)
    if "games" in step.cursor:
        _check(step, scope, step.cursor["games"])
    else:
        _plan(step, scope)


def finish(step: Step) -> None:
    parts = step.job.audit_parts.all()
    blobs = (bytes(blob) for blob in parts.values_list("deals", flat=True).iterator(chunk_size=5))
    for number, findings in enumerate(repeated_deals(blobs)):
        if number >= step.cursor.get("batches", 0):
            with step.save(cursor={"batches": number + 1}):
                _store(step.job, findings)
    totals = player_totals(step.job)
    with step.complete():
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
        for name, count in report.counts.items():
            step.job.summary[name] = step.job.summary.get(name, 0) + count
        _store(step.job, report.findings)
        AuditPart.objects.create(job=step.job, deals=report.deals, tallies=report.tallies)


def _store(job: Job, findings: Sequence[Finding]) -> None:
    for finding in findings:
        finding.job = job
    Finding.objects.bulk_create(findings, batch_size=500)
    job.summary["findings"] = Counter(job.summary.get("findings", {})) + Counter(found.kind for found in findings)
