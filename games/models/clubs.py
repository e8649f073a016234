"""A club, and the seasons and meets that group its games."""

from typing import Final
from zoneinfo import ZoneInfo

from django.db import models
from django.db.models import F, Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from games.models.ids import PublicIdField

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

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)


class Season(models.Model):
    """A span of days in the club's zone, both ends included.

    Seasons of one club never overlap. SQLite cannot state that, so the service checks it under the club's lock.
    """

    public_id = PublicIdField()
    club = models.ForeignKey(Club, models.CASCADE, related_name="seasons")
    name = models.TextField()
    starts_on = models.DateField()
    ends_on = models.DateField()
    # {variant: {rule: value}}, laid over the club's.
    house_rules = models.JSONField(default=dict, blank=True)
    min_games = models.PositiveIntegerField(default=0)
    min_evidence = models.CharField(max_length=8, default="showdown")

    class Meta:
        ordering = ["-starts_on"]
        constraints = [
            models.UniqueConstraint(fields=["club", "name"], name="season_name_unique"),
            models.UniqueConstraint(fields=["club", "starts_on"], name="season_start_unique"),
            models.CheckConstraint(condition=Q(starts_on__lte=F("ends_on")), name="season_ends_after_start"),
        ]


class Meet(models.Model):
    """A club night or a tournament: a named set of games. It has no dates of its own, so it may span midnight."""

    public_id = PublicIdField()
    club = models.ForeignKey(Club, models.CASCADE, related_name="meets", db_index=False)
    name = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(name="meet_name_unique", fields=["club", "name"])]
