from django.db import models
from django.db.models import Q
from django.utils import timezone

from games.models.clubs import Club
from games.models.games import Game
from games.models.meets import Meet


class ShareLink(models.Model):
    """Shows one game's or one meet's result to whoever has the link. Revoking it deletes the row.

    Unlike a token's, the secret is stored as it is: members copy the link again and again, and it opens nothing that
    a reader of the database lacks.
    """

    club = models.ForeignKey(Club, models.CASCADE, related_name="share_links")
    game = models.OneToOneField(Game, models.CASCADE, null=True, blank=True, related_name="+")
    meet = models.OneToOneField(Meet, models.CASCADE, null=True, blank=True, related_name="+")
    secret = models.CharField(max_length=64, unique=True)
    created_by = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [
            models.CheckConstraint(
                name="share_link_has_one_subject",
                condition=Q(game=None, meet__isnull=False) | Q(game__isnull=False, meet=None),
            )
        ]

    def __str__(self) -> str:
        return f"link to {self.subject}"

    @property
    def has_expired(self) -> bool:
        return self.expires_at is not None and self.expires_at <= timezone.now()

    @property
    def subject(self) -> Game | Meet:
        subject = self.game or self.meet
        assert subject
        return subject
