"""A game as it is listed and found: its state, seats, keys, decisions and share link."""

import secrets
from collections.abc import Iterable
from hashlib import sha256
from typing import Literal, TypeAlias

from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import get_language

from games import engine
from games.common.rows import Lookup
from games.models.clubs import Club, Meet, Season
from games.models.ids import PublicIdField
from games.models.players import Player

# Game.State, as a type for Structs.
State = Literal["open", "finished", "void"]


def item_bit(item_id: str) -> int:
    return 1 << engine.ITEM_NUMBERS[item_id]


def new_nonce() -> str:
    return secrets.token_hex(6)


class Game(models.Model):
    """A game's state, and a summary for finding it. What was played is in its revisions, or its draft while open."""

    class State(models.TextChoices):
        OPEN = "open"
        FINISHED = "finished"
        VOID = "void"

    public_id = PublicIdField()
    club = models.ForeignKey(Club, models.CASCADE, related_name="games", db_index=False)
    state = models.CharField(max_length=10, choices=State)
    revision_number = models.PositiveIntegerField(default=0)
    version = models.PositiveIntegerField(default=1)
    # New with each version, because a database that is restored reaches the same numbers again.
    nonce = models.CharField(max_length=12, default=new_nonce)
    created_at = models.DateTimeField(default=timezone.now)
    ranked_override = models.BooleanField(null=True, blank=True)
    # The rules that rank this game: those in force when it arrived, and its own once they have been in force for it.
    # Its side stakes are listed too once the club has allowed them.
    # The list only grows, so no change of rules or seasons can unrank the game.
    ranked_rules = models.JSONField(default=list)
    # The walls that were committed to, with their salts. Read it through archive.commitments.
    commitments = models.JSONField(default=list)
    meet = models.ForeignKey(Meet, models.SET_NULL, null=True, blank=True, related_name="games", db_index=False)
    # The game that was finished to swap a player into this one.
    previous = models.ForeignKey(
        "self", models.SET_NULL, null=True, blank=True, related_name="next_games", db_index=False
    )

    # Derived from the record and its accepted verdict, by archive.policy.summarise.
    title = models.TextField(blank=True)
    external_id = models.TextField(blank=True)
    variant = models.CharField(max_length=20)
    status = models.CharField(max_length=20)
    evidence = models.CharField(max_length=10, blank=True)
    item_mask = models.BigIntegerField(default=0)
    best_points = models.BigIntegerField(default=0)
    hand_count = models.PositiveIntegerField(default=0)
    abandoned_hands = models.PositiveIntegerField(default=0)
    largest_side_stake = models.PositiveIntegerField(default=0)
    totals = models.JSONField(default=list)
    stated_time = models.TextField(blank=True)
    house_rules = models.TextField(default="{}")

    # Derived from those and the club's zone, rules and seasons, by archive.policy.Policy.
    played_at = models.DateTimeField()
    day = models.DateField()
    season = models.ForeignKey(Season, models.SET_NULL, null=True, blank=True, related_name="games", db_index=False)
    standard_rules = models.BooleanField(default=True)
    ranked = models.BooleanField(default=True)

    class Meta:
        # Each ends in the list's order, so that a page is read straight off an index however rare its filter is.
        # Each saves over 50 ms a page in a million hands (`make bench ARGS=indexes`). Items and points would not, so
        # they are filtered within the first.
        indexes = [
            models.Index(name="game_by_time", fields=["club", "played_at", "id", "item_mask", "best_points"]),
            models.Index(name="game_by_state", fields=["club", "state", "played_at", "id"]),
            models.Index(name="game_by_status", fields=["club", "status", "played_at", "id"]),
            models.Index(name="game_by_variant", fields=["club", "variant", "played_at", "id"]),
            models.Index(name="game_by_evidence", fields=["club", "evidence", "played_at", "id"]),
            models.Index(name="game_unranked", fields=["club", "played_at", "id"], condition=models.Q(ranked=False)),
            models.Index(
                name="game_by_meet", fields=["meet", "played_at", "id"], condition=models.Q(meet__isnull=False)
            ),
        ]
        constraints = [
            models.CheckConstraint(
                name="game_state_fits_revisions",
                condition=models.Q(state="open", revision_number=0)
                | models.Q(state="finished", revision_number__gt=0)
                | models.Q(state="void"),
            ),
            models.UniqueConstraint(
                name="game_followed_once", fields=["previous"], condition=models.Q(previous__isnull=False)
            ),
        ]

    def reload(self, *, locking: bool = False) -> None:
        """Read the row again, and keep the club. SQLite has no row locks, and needs none: it has one writer."""
        club = self.club
        self.refresh_from_db(from_queryset=Game.objects.select_for_update(no_key=True) if locking else None)
        self.club = club

    def advance(self) -> None:
        self.version, self.nonce = self.version + 1, new_nonce()

    @property
    def stamp(self) -> str:
        """The part of the ETag that only a write to the game changes. `If-Match` compares this."""
        return f"{self.version}-{self.nonce}"

    @property
    def counted_hands(self) -> int:
        """An abandoned hand counts as no hand (D7)."""
        return self.hand_count - self.abandoned_hands

    @property
    def is_abandoned(self) -> bool:
        """With only abandoned hands, it is nobody's game."""
        return 0 < self.hand_count == self.abandoned_hands

    @property
    def etag(self) -> str:
        """As a member gets it, from whom nothing is concealed."""
        return self.etag_for(seat.player for seat in sorted(SEATS.find_all([self.pk]), key=lambda seat: seat.seat))

    def etag_for(self, players: Iterable[Player], is_member: bool = True, is_concealed: bool = False) -> str:
        """The stamp, then a hash of all that can change an answer without a write to the game."""
        groups = [group and (group.public_id, group.name) for group in (self.season, self.meet)]
        place = self.club.slug, self.played_at.timestamp(), self.day, self.standard_rules, self.ranked
        names = [(player.public_id, player.name) for player in players]
        shown = names, groups, place, get_language(), is_member, is_concealed
        return f'"{self.stamp}-{sha256(repr(shown).encode()).hexdigest()[:8]}"'


class Seat(models.Model):
    """Who sits where in a game's current content. Derived, so that a player's games can be read off an index."""

    game = models.ForeignKey(Game, models.CASCADE, related_name="seats", db_index=False)
    seat = models.PositiveSmallIntegerField()
    player = models.ForeignKey(Player, models.RESTRICT, related_name="seats", db_index=False)
    # The player before any merge, to whom undoing one gives the seat back.
    bound_player = models.ForeignKey(Player, models.RESTRICT, related_name="+", db_index=False)
    played_at = models.DateTimeField()

    class Meta:
        constraints = [
            models.UniqueConstraint(name="seat_taken_once", fields=["game", "seat"]),
            # A game has one time, so this is both the list's index and the rule that nobody holds two seats.
            models.UniqueConstraint(name="seat_by_player", fields=["player", "played_at", "game"]),
        ]


SEATS = Lookup(Seat, "game", ["player"], without=["played_at", "player__created_at"])


class GameKey(models.Model):
    """One of the identities by which a record sent again finds its game. See archive.identity."""

    club = models.ForeignKey(Club, models.CASCADE, related_name="+", db_index=False)
    game = models.ForeignKey(Game, models.CASCADE, related_name="keys")
    key = models.CharField(max_length=64)

    class Meta:
        constraints = [models.UniqueConstraint(name="game_key_once", fields=["club", "key"])]


class GameEventKind(models.TextChoices):
    VOIDED = "voided"
    RESTORED = "restored"
    RESTORING_UNDONE = "restoring_undone"
    RANKED = "ranked"
    UNRANKED = "unranked"
    RANKING_CLEARED = "ranking_cleared"
    SEALED_HAND_REPLACED = "sealed_hand_replaced"
    SEALED_HAND_REMOVED = "sealed_hand_removed"
    ERASED = "erased"
    SEAL_PASSED = "seal_passed"


class GameEvent(models.Model):
    """A referee's decision about a game, or a step that its players should know of. It is kept for ever."""

    Kind: TypeAlias = GameEventKind

    game = models.ForeignKey(Game, models.CASCADE, related_name="events")
    kind = models.CharField(max_length=20, choices=GameEventKind)
    reason = models.TextField()
    author = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)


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

    @property
    def has_expired(self) -> bool:
        return self.expires_at is not None and self.expires_at <= timezone.now()

    @property
    def subject(self) -> Game | Meet:
        subject = self.game or self.meet
        assert subject
        return subject
