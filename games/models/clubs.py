from typing import Final
from zoneinfo import ZoneInfo

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

DEFAULT_TIME_ZONE = "Asia/Shanghai"
# The weakest level of evidence, so that everything counts.
DEFAULT_MIN_EVIDENCE: Final = "totals"


class Role(models.TextChoices):
    """Weakest first: each role may do all that the ones before it may."""

    VIEWER = "viewer", _("Viewer")
    RECORDER = "recorder", _("Recorder")
    REFEREE = "referee", _("Referee")
    OWNER = "owner", _("Owner")

    def includes(self, other: str) -> bool:
        return _RANKS[self] >= _RANKS[other]


_RANKS = {role: rank for rank, role in enumerate(Role.values)}


class Club(models.Model):
    """Save with `update_fields`: `last_change` and `settings_version` move by UPDATE, and a whole save undoes that."""

    slug = models.SlugField(unique=True)
    name = models.TextField()
    time_zone = models.CharField(max_length=64, default=DEFAULT_TIME_ZONE)
    # {variant: {rule: value}}, holding only what the club has set.
    house_rules = models.JSONField(default=dict, blank=True)
    # The weakest evidence that counts outside any season, and what a new season starts with.
    min_evidence = models.CharField(max_length=8, default=DEFAULT_MIN_EVIDENCE)
    # A game with a side stake above this is not ranked.
    max_side_stake = models.PositiveIntegerField(default=0)
    is_public = models.BooleanField(default=False)
    is_demo = models.BooleanField(default=False)
    # The number of the newest row in the change log.
    last_change = models.BigIntegerField(default=0)
    # Takes a new value whenever the zone, the rules, `min_evidence`, `max_side_stake` or a season changes.
    settings_version = models.IntegerField(default=0)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)
