from django.db import models
from django.utils import timezone

from games.models.clubs import Club
from games.models.ids import PublicIdField


class Player(models.Model):
    """Someone who sits at a club's tables. A player needs no account, and may share a name with another."""

    public_id = PublicIdField()
    club = models.ForeignKey(Club, models.CASCADE, related_name="players")
    name = models.TextField()
    # Their id in some other system, such as a membership number. Only members see it.
    external_id = models.TextField(blank=True, default="")
    # A merge only links the two players, which is what lets it be undone. `counts_as` is the end of a chain of merges.
    merged_into = models.ForeignKey("self", models.RESTRICT, null=True, blank=True, related_name="merged_players")
    counts_as = models.ForeignKey("self", models.RESTRICT, null=True, blank=True, related_name="+")
    # Left out of lists and choices. Their games and points stay.
    is_hidden = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [
            models.Index(name="player_by_name", fields=["club", "name", "id"]),
            models.Index(name="player_hidden", fields=["club", "name"], condition=models.Q(is_hidden=True)),
        ]
        constraints = [
            models.CheckConstraint(
                name="player_merged_wholly",
                condition=models.Q(merged_into=None, counts_as=None)
                | models.Q(merged_into__isnull=False, counts_as__isnull=False),
            ),
            models.CheckConstraint(name="player_not_merged_into_self", condition=~models.Q(counts_as=models.F("id"))),
            models.UniqueConstraint(
                name="player_external_id_once", fields=["club", "external_id"], condition=~models.Q(external_id="")
            ),
        ]

    @property
    def main(self) -> "Player":
        """The player whom this one's games count for."""
        return self.counts_as or self

    @property
    def main_id(self) -> int:
        return self.counts_as_id or self.pk

    @property
    def is_erased(self) -> bool:
        return hasattr(self, "erasure")


class PlayerName(models.Model):
    """A spelling that finds a player: their own name or an alias."""

    club = models.ForeignKey(Club, models.CASCADE, related_name="+", db_index=False)
    player = models.ForeignKey(Player, models.CASCADE, related_name="names", db_index=False)
    name = models.TextField()
    key = models.CharField(max_length=64)
    is_alias = models.BooleanField()

    class Meta:
        indexes = [models.Index(name="player_name_lookup", fields=["club", "key"])]
        constraints = [models.UniqueConstraint(name="player_name_once", fields=["player", "key"])]

    def __str__(self) -> str:
        """The list of players joins a player's aliases."""
        return self.name


class Erasure(models.Model):
    """Says that a player was erased, so that neither a backup nor an export can bring their name back."""

    player = models.OneToOneField(Player, models.CASCADE, related_name="erasure")
    reason = models.TextField()
    author = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)
