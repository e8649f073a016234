"""Short-lived notes about requests. They are in the database so that all web processes share them."""

from django.db import models
from django.utils import timezone


class StoredAnswer(models.Model):
    """The answer to a request with an `Idempotency-Key`, or to a form, kept for its retries."""

    # A hash of the caller and their key.
    key = models.CharField(max_length=64, unique=True)
    fingerprint = models.CharField(max_length=64)
    # Says what an answer is about where its body does not, so that an erasure can find it.
    path = models.TextField(blank=True, default="")
    status = models.PositiveSmallIntegerField(default=0)
    headers = models.JSONField(default=dict)
    compressed_body = models.BinaryField(default=b"")
    created_at = models.DateTimeField(default=timezone.now, db_index=True)


class RateCount(models.Model):
    """How many requests one caller has made since the start of their current window."""

    key = models.CharField(max_length=64, primary_key=True)
    # Seconds since the epoch.
    ends_at = models.BigIntegerField(db_index=True)
    requests = models.IntegerField()
