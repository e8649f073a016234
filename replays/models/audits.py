from typing import Annotated, Literal, TypeAlias

import msgspec
from django.db import models
from django.utils.functional import cached_property
from django.utils.translation import gettext_lazy as _

from games import engine
from games.models import Club, Game, Player
from games.models.ids import PublicIdField
from replays.models.jobs import Job


class AuditedHand(msgspec.Struct):
    """The figures of one hand's verdict."""

    status: str
    dealer: int
    streak: int
    winner: int | None
    points: int | None
    items: dict[str, int]
    deltas: list[int]
    error: str | None

    @classmethod
    def of(cls, hand: engine.HandVerdict) -> "AuditedHand":
        items: dict[str, int] = {item.id: item.points for item in hand.items}
        error = hand.error.code if hand.error else None
        return cls(hand.status, hand.dealer, hand.streak, hand.winner, hand.points, items, hand.deltas, error)


class HandChange(msgspec.Struct):
    hand: int
    before: AuditedHand
    after: AuditedHand


class FindingDetails(msgspec.Struct, kw_only=True, omit_defaults=True):
    """Only the members that suit the finding's kind are present. Lists of figures are in seat order."""

    error: engine.Fault | None = None
    claimed_points: int | None = None
    points: int | None = None
    paid: list[int] | None = None
    owed: list[int] | None = None
    imbalance: int | None = None
    note: engine.Note | None = None
    stored_digest: str | None = None
    expected_digest: str | None = None
    changes: list[HandChange] | None = None
    unreadable: Literal["record", "verdict", "players", "replay"] | None = None
    other_game: str | None = None
    other_hand: int | None = None
    player: Annotated[str | None, msgspec.Meta(description="The id of the player whose luck it is.")] = None
    seat: Annotated[int | None, msgspec.Meta(description="That player's, or the winner's.")] = None
    counted: engine.Counted | None = None
    share: engine.Share | None = None
    hands: int | None = None
    odds: Annotated[int | None, msgspec.Meta(description="Fewer than 1 in so many fair audits show this.")] = None


class FindingKind(models.TextChoices):
    ILLEGAL_MOVE = "illegal_move", _("Illegal move")
    FALSE_WIN = "false_win", _("False win")
    WRONG_SCORE = "wrong_score", _("Wrong score")
    INCOMPLETE_HAND = "incomplete_hand", _("Incomplete hand")
    DIGEST_MISMATCH = "digest_mismatch", _("Altered record")
    BROKEN_CHAIN = "broken_chain", _("Broken chain of revisions")
    VERDICT_CHANGED = "verdict_changed", _("Changed verdict")
    DUPLICATE_DEAL = "duplicate_deal", _("Repeated wall or deal")
    UNREADABLE = "unreadable", _("Unreadable data")
    SCORE_CHANGED = "score_changed", _("Changed score")
    UNLIKELY_LUCK = "unlikely_luck", _("Unlikely luck")


class Finding(models.Model):
    """Something that an audit found in one revision of a game. It holds facts; the words are chosen when it is read."""

    Kind: TypeAlias = FindingKind

    public_id = PublicIdField()
    job = models.ForeignKey(Job, models.CASCADE, related_name="findings", db_index=False)
    game = models.ForeignKey(Game, models.CASCADE, related_name="+")
    revision = models.PositiveIntegerField()
    hand = models.PositiveIntegerField(null=True)
    move = models.PositiveIntegerField(null=True)
    kind = models.CharField(max_length=20, choices=Kind)
    data = models.BinaryField()
    # A hash of the stored verdict and of the one offered in its place, so that only the reported change is applied.
    proposal = models.CharField(max_length=64, blank=True)
    resolution = models.CharField(max_length=10, blank=True, choices=[("applied", "applied"), ("outdated", "outdated")])
    resolved_by = models.TextField(blank=True)

    class Meta:
        indexes = [models.Index(fields=["job", "game", "id"], name="finding_by_audit")]

    @cached_property
    def details(self) -> FindingDetails:
        return engine.load(bytes(self.data), FindingDetails)

    @property
    def can_apply(self) -> bool:
        return bool(self.proposal) and not self.resolution


class AuditPart(models.Model):
    """What one chunk leaves for the end of its audit, which alone sees all the games together."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="audit_parts")
    deals = models.BinaryField()
    tallies = models.JSONField()
    luck = models.JSONField(default=dict)


class AuditedPlayer(models.Model):
    """A player's totals in a finished audit."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="audited_players")
    player = models.ForeignKey(Player, models.CASCADE, related_name="+")
    figures = models.JSONField()


class AuditSchedule(models.Model):
    """A club's nightly audit. The hour and the day are in the club's zone."""

    club = models.OneToOneField(Club, models.CASCADE, primary_key=True, related_name="+")
    enabled = models.BooleanField(default=False)
    hour = models.PositiveSmallIntegerField(default=3)
    last_day = models.DateField(null=True)

    class Meta:
        constraints = [models.CheckConstraint(condition=models.Q(hour__lt=24), name="audit_hour_in_day")]
