from typing import Literal, TypeAlias

from django.db import models
from django.db.models.lookups import Exact, GreaterThan
from django.utils import timezone

from games import engine
from games.models.clubs import Club
from games.models.ids import PublicIdField
from games.models.players import Player
from games.models.seasons import Season

# Game.State, as a type for Structs.
State = Literal["open", "finished", "void"]

# Games with these are so few that a page of them would take a walk through the whole club. Each has a small index.
RARE_ITEMS = ("full_flush", "all_honours", "luxury_seven_pairs", "thirteen_scattered", "heavenly", "direct_call")
RARE_POINTS = (32, 64, 128, 256)


def item_bit(item_id: str) -> int:
    return 1 << engine.ITEM_IDS.index(item_id)


def has_item(item_id: str, path: str = "") -> models.Q:
    """`path` leads from the rows being filtered to their game."""
    bit = item_bit(item_id)
    masked = models.F(f"{path}item_mask").bitand(bit)
    # The two mean the same, but PostgreSQL expects an equality to hold of few rows and an inequality of many.
    return models.Q(Exact(masked, bit) if item_id in RARE_ITEMS else GreaterThan(masked, 0))


def has_points(least: int, path: str = "") -> models.Q:
    """SQLite uses a partial index only if the query repeats its condition, so the nearest one is spelt out."""
    bounds = {least, max((points for points in RARE_POINTS if points <= least), default=least)}
    return models.Q(*((f"{path}best_points__gte", bound) for bound in sorted(bounds)))


def _only(name: str, condition: models.Q) -> models.Index:
    return models.Index(name=name, fields=["club", "played_at", "id"], condition=condition)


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
    created_at = models.DateTimeField(default=timezone.now)
    ranked_override = models.BooleanField(null=True, blank=True)
    # The club's house rules that this game is measured against, kept so that a later change cannot unrank it.
    club_rules = models.TextField(default="{}")

    # Derived from the record and its accepted verdict, by services.summaries.
    title = models.TextField(blank=True)
    external_id = models.TextField(blank=True)
    variant = models.CharField(max_length=20)
    status = models.CharField(max_length=20)
    evidence = models.CharField(max_length=10, blank=True)
    item_mask = models.BigIntegerField(default=0)
    best_points = models.BigIntegerField(default=0)
    hand_count = models.PositiveIntegerField(default=0)
    totals = models.JSONField(default=list)
    stated_time = models.TextField(blank=True)
    house_rules = models.TextField(default="{}")

    # Derived from those and the club's zone, rules and seasons, by services.policy.
    played_at = models.DateTimeField()
    day = models.DateField()
    season = models.ForeignKey(Season, models.SET_NULL, null=True, blank=True, related_name="games", db_index=False)
    standard_rules = models.BooleanField(default=True)
    ranked = models.BooleanField(default=True)

    class Meta:
        # Each ends in the list's order, so that a page is read straight off an index however rare its filter is.
        # Common items and points ride on the first: with an index led by them, SQLite sorts every game that matches.
        indexes = [
            models.Index(name="game_by_time", fields=["club", "played_at", "id", "item_mask", "best_points"]),
            models.Index(name="game_by_season", fields=["season", "played_at", "id"]),
            models.Index(name="game_by_state", fields=["club", "state", "played_at", "id"]),
            models.Index(name="game_by_status", fields=["club", "status", "played_at", "id"]),
            models.Index(name="game_by_variant", fields=["club", "variant", "played_at", "id"]),
            models.Index(name="game_by_evidence", fields=["club", "evidence", "played_at", "id"]),
            _only("game_unranked", models.Q(ranked=False)),
            *(_only(f"game_with_{item_id}", has_item(item_id)) for item_id in RARE_ITEMS),
            *(_only(f"game_with_{points}_points", has_points(points)) for points in RARE_POINTS),
        ]
        constraints = [
            models.CheckConstraint(
                name="game_state_fits_revisions",
                condition=models.Q(state="open", revision_number=0)
                | models.Q(state="finished", revision_number__gt=0)
                | models.Q(state="void"),
            )
        ]

    def __str__(self) -> str:
        return self.title or self.public_id

    @property
    def etag(self) -> str:
        return f'"{self.version}"'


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

    def __str__(self) -> str:
        return f"seat {self.seat} of game {self.game_id}"


class GameKey(models.Model):
    """One of the identities by which a record sent again finds its game. See services.identity."""

    club = models.ForeignKey(Club, models.CASCADE, related_name="+", db_index=False)
    game = models.ForeignKey(Game, models.CASCADE, related_name="keys")
    key = models.CharField(max_length=64)

    class Meta:
        constraints = [models.UniqueConstraint(name="game_key_once", fields=["club", "key"])]

    def __str__(self) -> str:
        return self.key


class GameEventKind(models.TextChoices):
    VOIDED = "voided"
    RESTORED = "restored"
    RANKED = "ranked"
    UNRANKED = "unranked"
    RANKING_CLEARED = "ranking_cleared"


class GameEvent(models.Model):
    """A referee's decision about a game, kept for ever with its reason."""

    Kind: TypeAlias = GameEventKind

    game = models.ForeignKey(Game, models.CASCADE, related_name="events")
    kind = models.CharField(max_length=20, choices=GameEventKind)
    reason = models.TextField()
    author = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"game {self.game_id} {self.kind}"
