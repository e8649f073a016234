from django.db import models
from django.db.models import F, Q

from games.models.clubs import Club
from games.models.ids import PublicIdField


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

    def __str__(self) -> str:
        return self.name
