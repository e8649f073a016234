from base64 import b32encode
from hashlib import sha256
from typing import TypeAlias

from django.db import models
from django.utils import timezone

from games.models.clubs import Club
from games.models.games import Game


class ChangeKind(models.TextChoices):
    GAME = "game"
    PLAYER = "player"
    SEASON = "season"
    CLUB = "club"
    ADJUSTMENT = "adjustment"
    DISPUTE = "dispute"
    MEET = "meet"
    AUDIT = "audit"
    IMPORT = "import"


class Change(models.Model):
    """A row of a club's change log, which workers and clients follow. Numbers are in commit order, with gaps."""

    Kind: TypeAlias = ChangeKind

    club = models.ForeignKey(Club, models.CASCADE, related_name="changes", db_index=False)
    number = models.PositiveBigIntegerField()
    kind = models.CharField(max_length=20, choices=ChangeKind)
    action = models.CharField(max_length=30)
    subject = models.CharField(max_length=64, blank=True)
    game = models.ForeignKey(Game, models.CASCADE, null=True, blank=True, related_name="changes")
    author = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(name="change_number_once", fields=["club", "number"])]

    @property
    def fingerprint(self) -> str:
        """Tells this change from another that got the same number after a backup was restored. Clients store it."""
        facts = f"{self.number} {self.created_at.timestamp():.6f} {self.kind} {self.action} {self.subject}"
        return b32encode(sha256(facts.encode()).digest()[:10]).decode().lower()
