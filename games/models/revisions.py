from typing import TYPE_CHECKING, Annotated, Any, Literal

import msgspec
from django.db import models
from django.utils import timezone
from django.utils.functional import cached_property

from games import engine
from games.models.blobs import pack, unpack
from games.models.games import Game

if TYPE_CHECKING:
    from games.engine import Verdict


class Revision(models.Model):
    """One version of a finished game's record, with every house rule written out. It never changes."""

    game = models.ForeignKey(Game, models.CASCADE, related_name="revisions", db_index=False)
    number = models.PositiveIntegerField()
    data = models.BinaryField()
    digest = models.CharField(max_length=64)
    previous_digest = models.CharField(max_length=64, blank=True)
    # `engine.Tracking`, which the digest does not cover. Null if the game had never been edited.
    tracking = models.JSONField(null=True)
    player_ids = models.JSONField()
    author = models.TextField()
    reason = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(name="revision_number_once", fields=["game", "number"]),
            models.CheckConstraint(
                name="revision_names_the_one_before",
                condition=models.Q(number=1, previous_digest="")
                | (models.Q(number__gt=1) & ~models.Q(previous_digest="")),
            ),
        ]

    def save(self, **options: Any) -> None:
        if not self._state.adding:
            raise TypeError("A revision never changes: correct the game instead.")
        super().save(**options)

    @property
    def canonical(self) -> bytes:
        """The record as RFC 8785 JSON: the bytes that the digest covers."""
        return unpack(self.data)

    @property
    def record(self) -> "engine.Record":
        return engine.load_record(self.canonical)


class StoredVerdict(models.Model):
    """One engine version's verdict of a revision. Verdicts are append-only, and each revision has one accepted."""

    revision = models.ForeignKey(Revision, models.CASCADE, related_name="verdicts")
    data = models.BinaryField()
    engine = models.CharField(max_length=40)
    accepted = models.BooleanField(default=True)
    author = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        db_table = "games_verdict"
        constraints = [
            models.UniqueConstraint(name="one_accepted_verdict", fields=["revision"], condition=models.Q(accepted=True))
        ]

    @property
    def verdict(self) -> "Verdict":
        return engine.load_verdict(unpack(self.data))


class SideEffects(msgspec.Struct):
    """What a ruling, or the undoing of one, did beside changing the record."""

    cancelled: Annotated[list[str], msgspec.Meta(description="Ids of the adjustments that it cancelled.")]
    added: Annotated[list[str], msgspec.Meta(description="Ids of those that it made or brought back.")]
    state: Annotated[Literal["finished", "void"] | None, msgspec.Meta(description="If it restored or voided the game.")]

    def __bool__(self) -> bool:
        return bool(self.cancelled or self.added or self.state)


class GameEdit(models.Model):
    """One change to a game's record or players, open or finished, with what it takes to undo it."""

    game = models.ForeignKey(Game, models.CASCADE, related_name="edits", db_index=False)
    number = models.PositiveIntegerField()
    # The game's version and revision just after it. The revision is 0 while the game is open.
    version = models.PositiveIntegerField(default=0)
    revision_number = models.PositiveIntegerField()
    action = models.CharField(max_length=20)
    data = models.BinaryField()
    players_before = models.JSONField()
    players_after = models.JSONField()
    totals_before = models.JSONField()
    totals_after = models.JSONField()
    # The number of the edit that this one takes back.
    undoes = models.PositiveIntegerField(null=True)
    # What asked for it, if not a person directly: "ruling:<dispute>", "import:<job>", "late_hands" or "swap".
    source = models.TextField(blank=True)
    # `SideEffects`, on the last edit of a revision.
    side_data = models.JSONField(null=True)
    author = models.TextField()
    reason = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(name="edit_number_once", fields=["game", "number"])]

    @property
    def change(self) -> "engine.RecordChange":
        return engine.load(unpack(self.data), engine.RecordChange)

    @property
    def side_effects(self) -> SideEffects | None:
        return SideEffects(**self.side_data) if self.side_data else None


class LiveHand(msgspec.Struct):
    """The last hand of a draft while it is being played. `other_bytes` is the size of the rest of the record."""

    log: engine.PositionRequest
    verdict: engine.HandVerdict
    other_bytes: int
    # The `Actor.credential` that sent its tiles. Hiding them from it would only stop it from playing on.
    dealt_by: str = ""

    def pack(self) -> bytes:
        return pack(engine.dump(self), briefly=True)


class Draft(models.Model):
    """What has been played so far in a game that is not finished. Finishing turns it into revision 1.

    Read `canonical`, since `data` lacks the latest moves. Of a sealed game, only `live` has the concealed tiles.
    """

    # The opener of an imported game, until an owner names one.
    NOBODY = "nobody"

    game = models.OneToOneField(Game, models.CASCADE, primary_key=True, related_name="draft")
    data = models.BinaryField()
    verdict_data = models.BinaryField()
    tracking = models.JSONField(null=True)
    player_ids = models.JSONField()
    author = models.TextField()
    live_data = models.BinaryField(null=True)
    # The `Actor.credential` that opened the game, or was passed it. Blank if it is not sealed.
    sealed_by = models.TextField(blank=True, default="")

    @cached_property
    def live(self) -> LiveHand | None:
        return None if self.live_data is None else engine.load(unpack(self.live_data), LiveHand)

    def is_concealed_from(self, credential: str | None) -> bool:
        return self.live is not None and self.sealed_by not in ("", credential) and self.live.dealt_by != credential

    @property
    def canonical(self) -> bytes:
        """The record as anyone may see it."""
        return self.canonical_for(None)

    def canonical_for(self, credential: str | None) -> bytes:
        if self.live is None:
            return unpack(self.data)
        record, log = engine.load_record(unpack(self.data)), self.live.log
        record.hands[-1] = engine.onlooker_log(log) if self.is_concealed_from(credential) else log.hand
        return engine.canonical_json(record)

    @property
    def record(self) -> "engine.Record":
        return engine.load_record(self.canonical)

    @property
    def verdict(self) -> "engine.Verdict":
        return engine.load_verdict(unpack(self.verdict_data))
