from datetime import timedelta

from django.conf import settings
from django.db.models import Exists, OuterRef
from django.utils import timezone
from django.utils.translation import gettext_noop

from replays.models.jobs import Job
from replays.services.jobs.leases import free_chunks
from replays.services.jobs.lifecycle import end_job, unfinished
from replays.services.jobs.running import wake

ABANDONED = gettext_noop("The command that was running this job stopped.")


def sweep() -> None:
    """Find jobs that have work free and nobody doing it: the wake-up was lost, or the worker died."""
    now = timezone.now()
    idle = Job.objects.filter(
        Exists(free_chunks().filter(job=OuterRef("pk"))),
        finished_at=None,
        touched_at__lte=now - timedelta(seconds=settings.JOB_SWEEP_SECONDS),
    )
    for job_id in idle.filter(runs_in_command=False).values_list("pk", flat=True):
        unfinished(job_id).update(ticket=None)
        wake(job_id)
    # A command may be reading a file that no worker can reach, so nobody takes its job over.
    long_ago = now - timedelta(seconds=2 * settings.JOB_LEASE_SECONDS)
    for job in idle.filter(runs_in_command=True, touched_at__lte=long_ago):
        end_job(job, Job.Status.FAILED, ABANDONED)
