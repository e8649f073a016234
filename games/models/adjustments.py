from django.db import models
from django.db.models import Q
from django.utils import timezone

from games.models.clubs import Club, Meet
from games.models.games import Game
from games.models.ids import PublicIdField
from games.models.players import Player

# `Adjustment.counts`, as a filter.
COUNTS = Q(cancelled_at=None) & (Q(detached=True) | ~Q(game__state=Game.State.VOID))


class Adjustment(models.Model):
    """A referee's penalty or bonus. It follows its game, if it names one. It can be cancelled, but never erased."""

    public_id = PublicIdField()
    club = models.ForeignKey(Club, models.CASCADE, related_name="adjustments", db_index=False)
    # As given. The points count for `player.main`, so they follow a merge and come back when it is undone.
    player = models.ForeignKey(Player, models.RESTRICT, related_name="adjustments")
    variant = models.CharField(max_length=20)
    day = models.DateField()
    points = models.IntegerField()
    reason = models.TextField()
    game = models.ForeignKey(Game, models.RESTRICT, null=True, blank=True, related_name="adjustments")
    # What it took from its game, and so takes again when the game is corrected.
    seat = models.PositiveSmallIntegerField(null=True, blank=True)
    follows_day = models.BooleanField(default=False)
    follows_variant = models.BooleanField(default=False)
    # It was kept when its game was voided, and no longer depends on that game.
    detached = models.BooleanField(default=False)
    # Only without a game. One with a game counts in whichever meet the game is in.
    meet = models.ForeignKey(Meet, models.SET_NULL, null=True, blank=True, related_name="adjustments")
    author = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)

    cancelled_at = models.DateTimeField(null=True, blank=True)
    cancelled_by = models.TextField(blank=True)
    cancel_reason = models.TextField(blank=True)

    class Meta:
        indexes = [models.Index(name="adjustment_by_day", fields=["club", "day", "id"])]
        constraints = [
            models.CheckConstraint(name="adjustment_has_points", condition=~Q(points=0)),
            models.CheckConstraint(name="adjustment_has_reason", condition=~Q(reason="")),
            models.CheckConstraint(
                name="adjustment_cancelled_with_reason",
                condition=Q(cancelled_at=None, cancel_reason="")
                | (Q(cancelled_at__isnull=False) & ~Q(cancel_reason="")),
            ),
        ]

    @property
    def is_cancelled(self) -> bool:
        return self.cancelled_at is not None

    @property
    def counts(self) -> bool:
        return not self.is_cancelled and not (self.named_game and self.named_game.state == Game.State.VOID)

    @property
    def named_game(self) -> Game | None:
        return None if self.detached else self.game

    @property
    def counts_in(self) -> Meet | None:
        return self.game.meet if self.game else self.meet
