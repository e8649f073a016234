from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from games.models.ids import PublicIdField


class Job(models.Model):
    """Background work and its progress. The broker only carries wake-ups; this is the truth."""

    class Status(models.TextChoices):
        QUEUED = "queued", _("Queued")
        RUNNING = "running", _("Running")
        DONE = "done", _("Done")
        FAILED = "failed", _("Failed")
        CANCELLED = "cancelled", _("Cancelled")

    public_id = PublicIdField()
    club = models.ForeignKey("games.Club", on_delete=models.CASCADE, related_name="jobs", db_index=False)
    kind = models.CharField(max_length=20)
    status = models.CharField(max_length=10, choices=Status, default=Status.QUEUED)
    params = models.JSONField(default=dict)
    summary = models.JSONField(default=dict)
    progress = models.BigIntegerField(default=0)
    total = models.BigIntegerField(null=True)
    error = models.TextField(blank=True)
    requested_by = models.TextField(blank=True)
    runs_in_command = models.BooleanField(default=False)
    # The wake-up message that is queued, if any. A club has one at a time, so clubs take turns.
    ticket = models.UUIDField(null=True)
    created_at = models.DateTimeField(default=timezone.now)
    started_at = models.DateTimeField(null=True)
    touched_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [
            models.Index(fields=["club", "kind", "id"], name="job_by_club"),
            models.Index(fields=["touched_at"], condition=models.Q(finished_at=None), name="job_unfinished"),
        ]
        constraints = [
            models.CheckConstraint(
                condition=models.Q(status__in=["queued", "running"], finished_at=None)
                | models.Q(status__in=["done", "failed", "cancelled"], finished_at__isnull=False),
                name="job_finished_when_over",
            )
        ]

    @property
    def is_over(self) -> bool:
        return self.finished_at is not None


class Leased(models.Model):
    """Work that one worker does at a time. See `replays.jobs.leases`."""

    # Every claim writes a new lease, and only its holder can save: a worker that was given up on changes nothing.
    lease = models.UUIDField(null=True)
    free_at = models.DateTimeField(default=timezone.now)

    class Meta:
        abstract = True


class Chunk(Leased):
    """A piece of a job that is still to do. The transaction that stores its last result deletes it."""

    job = models.ForeignKey(Job, on_delete=models.CASCADE, related_name="chunks")
    cursor = models.JSONField(default=dict)
    is_last = models.BooleanField(default=False)
    attempts = models.PositiveSmallIntegerField(default=0)

    def __str__(self) -> str:
        return f"chunk {self.pk} of job {self.job_id}"


class Heartbeat(models.Model):
    """When any worker last reported. `replays.jobs.health` keeps one row for each kind of report."""

    seen_at = models.DateTimeField()
