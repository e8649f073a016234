from django.db import models
from django.utils import timezone

from games.models.clubs import Club
from games.models.ids import PublicIdField


class Meet(models.Model):
    """A club night or a tournament: a named set of games. It has no dates of its own, so it may span midnight."""

    public_id = PublicIdField()
    club = models.ForeignKey(Club, models.CASCADE, related_name="meets", db_index=False)
    name = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(name="meet_name_unique", fields=["club", "name"])]

    def __str__(self) -> str:
        return self.name
