from typing import TypeAlias

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from replays.models.jobs import Job


class Upload(models.Model):
    """A file that waits in the database, where a worker on any machine can read it. It goes with its job."""

    # None while the pieces are being written.
    job = models.OneToOneField(Job, models.CASCADE, null=True, related_name="upload")
    size = models.BigIntegerField()
    created_at = models.DateTimeField(default=timezone.now)
    # What a preview shows of its spreadsheet: a `replays.imports.descriptions.Excerpt` for each table.
    excerpts = models.JSONField(default=list)


class UploadPiece(models.Model):
    upload = models.ForeignKey(Upload, models.CASCADE, related_name="pieces", db_index=False)
    number = models.PositiveIntegerField()
    data = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(name="upload_piece_once", fields=["upload", "number"])]


class StagedItems(models.Model):
    """The entries of an import from number `first` up to `end`, read from the file and waiting to be stored."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="staged_items", db_index=False)
    first = models.PositiveIntegerField()
    end = models.PositiveIntegerField()
    is_kept = models.BooleanField()
    data = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(name="staged_items_once", fields=["job", "end"])]


class ImportResultStatus(models.TextChoices):
    CREATED = "created", _("Added")
    EXISTING = "existing", _("Already there")
    REFUSED = "refused", _("Refused")
    SKIPPED = "skipped", _("Skipped")
    CORRECTED = "corrected", _("Corrected")
    GONE = "gone", _("Gone from the sheet")


class ImportResult(models.Model):
    """What became of one entry. Its texts are in the language of whoever asked for the import."""

    Status: TypeAlias = ImportResultStatus

    job = models.ForeignKey(Job, models.CASCADE, related_name="import_results", db_index=False)
    number = models.PositiveIntegerField()
    file = models.TextField(blank=True)
    sheet = models.TextField(blank=True, default="")
    line = models.PositiveBigIntegerField(null=True)
    type = models.CharField(max_length=10)
    played_at = models.TextField(blank=True, default="")
    players = models.JSONField(default=list)
    totals = models.JSONField(default=list)
    status = models.CharField(max_length=10, choices=Status)
    game_id = models.CharField(max_length=16, blank=True)
    verdict = models.CharField(max_length=20, blank=True)
    new_players = models.JSONField(default=list)
    new_player_ids = models.JSONField(default=list)
    code = models.CharField(max_length=40, blank=True)
    detail = models.TextField(blank=True)
    errors = models.JSONField(default=list)
    # A `replays.imports.sources.Trace`.
    trace = models.JSONField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(name="import_result_once", fields=["job", "number"])]


class DryRunKey(models.Model):
    """A game or a name that a dry run would have added. It stores neither, yet must know them when they come again."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="dry_run_keys", db_index=False)
    key = models.CharField(max_length=64)

    class Meta:
        db_table = "replays_rehearsedkey"
        constraints = [models.UniqueConstraint(name="rehearsed_key_once", fields=["job", "key"])]
