"""Who takes the steps: a task while there are few, and a job once there are many."""

import time
from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from games.models import Club
from games.services.changes import lock_club
from replays.models.jobs import Job
from replays.models.standings import Ledger
from replays.services.jobs import JobKind, Step, start_job
from replays.services.standings.posting import METHOD
from replays.services.standings.steps import begin_rebuild, next_work

KIND = "standings"
TASK_SECONDS = 1.0
CHUNK_SECONDS = 5.0
JOBS_KEPT_FOR = timedelta(days=1)


def clubs_behind() -> QuerySet[Club]:
    """Those with steps to take and no job taking them."""
    ledgers = Ledger.objects.filter(club=OuterRef("pk"))
    current = ledgers.filter(state=Ledger.State.LIVE, method=METHOD, position=OuterRef("last_change"))
    behind = ~Q(Exists(current)) | Q(Exists(ledgers.exclude(state=Ledger.State.LIVE)))
    return Club.objects.filter(behind, ~Exists(_running().filter(club=OuterRef("pk"))))


def refresh(club_id: int) -> None:
    if _running().filter(club=club_id).exists():
        return
    deadline = time.monotonic() + TASK_SECONDS
    while work := next_work(club_id):
        if work.commit() and work.is_last:
            return
        if time.monotonic() >= deadline:
            _hand_to_job(Club.objects.get(pk=club_id))
            return


def bring_up_to_date(club: Club) -> None:
    """Take every step here and now, with no worker."""
    while work := next_work(club.pk):
        if work.commit() and work.is_last:
            return


@transaction.atomic
def start_rebuild(club: Club, *, here: bool = False) -> Job:
    """Count everything again from the accepted verdicts. `here` is as for `start_job`."""
    begin_rebuild(club)
    return _hand_to_job(club, total=club.games.count(), here=here)


@transaction.atomic
def _hand_to_job(club: Club, total: int | None = None, here: bool = False) -> Job:
    lock_club(club)
    Job.objects.filter(club=club, kind=KIND, finished_at__lt=timezone.now() - JOBS_KEPT_FOR).delete()
    return _running().filter(club=club).first() or start_job(club, KIND, total=total, here=here)


def _running() -> QuerySet[Job]:
    return Job.objects.filter(kind=KIND, finished_at=None)


def _run(step: Step) -> None:
    deadline = time.monotonic() + CHUNK_SECONDS
    while work := next_work(step.job.club_id):
        with step.save(progress=work.games):
            if work.commit() and work.is_last:
                return
        if time.monotonic() >= deadline:
            with step.complete():  # Other clubs' tasks get their turn.
                step.add_chunks([{}])
            return


STANDINGS = JobKind(run=_run)
