from typing import Any, TypeAlias

from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from games.models.adjustments import Adjustment
from games.models.clubs import Club
from games.models.games import Game
from games.models.ids import PublicIdField
from games.models.people import User


class DisputeState(models.TextChoices):
    OPEN = "open", pgettext_lazy("dispute", "Awaiting a ruling")
    RULED = "ruled", pgettext_lazy("dispute", "Ruled")
    WITHDRAWN = "withdrawn", pgettext_lazy("dispute", "Withdrawn")


class DisputeOutcome(models.TextChoices):
    STANDS = "stands", _("The record stands")
    CORRECTED = "corrected", _("The record is corrected")
    VOIDED = "voided", _("The game is voided")
    ADJUSTED = "adjusted", _("An adjustment is made")


class Dispute(models.Model):
    """Where a disagreement about one hand stands now. All of it follows from the dispute's events."""

    State: TypeAlias = DisputeState

    Outcome: TypeAlias = DisputeOutcome

    public_id = PublicIdField()
    club = models.ForeignKey(Club, models.CASCADE, related_name="disputes")
    game = models.ForeignKey(Game, models.CASCADE, related_name="disputes")
    state = models.CharField(max_length=10, choices=State, default=State.OPEN)
    outcome = models.CharField(max_length=10, choices=Outcome, blank=True)
    # Raised by every event but a comment.
    version = models.PositiveIntegerField(default=0)
    revision_number = models.PositiveIntegerField()
    hand = models.PositiveIntegerField()
    move = models.PositiveIntegerField(null=True, blank=True)
    statement = models.TextField()
    author = models.TextField()
    # `Actor.key` of whoever opened it. Blank in an imported dispute, since accounts do not travel.
    opener = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [models.Index(name="dispute_by_state", fields=["club", "state", "created_at"])]
        constraints = [
            models.CheckConstraint(
                name="dispute_has_outcome_once_ruled",
                condition=(Q(state="ruled") & ~Q(outcome="")) | Q(state__in=["open", "withdrawn"], outcome=""),
            )
        ]

    @property
    def is_outdated(self) -> bool:
        """Whether it awaits a ruling on a revision that has since been replaced."""
        return self.state == self.State.OPEN and self.revision_number != self.game.revision_number


class DisputeEventKind(models.TextChoices):
    OPENED = "opened"
    COMMENTED = "commented"
    REFRESHED = "refreshed"
    RULED = "ruled"
    WITHDRAWN = "withdrawn"
    REOPENED = "reopened"


class DisputeEvent(models.Model):
    """One entry in a dispute's history. It never changes and is never erased."""

    Kind: TypeAlias = DisputeEventKind

    dispute = models.ForeignKey(Dispute, models.CASCADE, related_name="events")
    kind = models.CharField(max_length=10, choices=Kind)
    # The dispute's version after this event.
    version = models.PositiveIntegerField()
    text = models.TextField(blank=True)
    # The assessment or ruling that came with it. See games.disputes.history.
    data = models.BinaryField(default=b"")
    adjustments = models.ManyToManyField(Adjustment, related_name="+", blank=True)
    # The members who are told of it, until they open the dispute's page.
    unread_by = models.ManyToManyField(User, related_name="unread_dispute_events", blank=True)
    author = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            # Only one step follows from each state, so two rulings cannot both answer one open dispute.
            models.UniqueConstraint(
                name="dispute_step_taken_once", fields=["dispute", "version"], condition=~Q(kind="commented")
            )
        ]

    def save(self, **options: Any) -> None:
        if not self._state.adding:
            raise TypeError("A dispute's history never changes: add an event instead.")
        super().save(**options)

    def delete(self, *args: Any, **options: Any) -> tuple[int, dict[str, int]]:
        raise TypeError("Nothing in a dispute's history is erased.")


class DisputePhoto(models.Model):
    """A JPEG that came with a statement or a comment."""

    public_id = PublicIdField()
    event = models.ForeignKey(DisputeEvent, models.CASCADE, related_name="photos")
    width = models.PositiveIntegerField()
    height = models.PositiveIntegerField()
    data = models.BinaryField()

    class Meta:
        ordering = ["pk"]
