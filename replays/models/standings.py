"""Derived rows that leaderboards are read from. All of them can be thrown away and rebuilt."""

from django.db import models
from django.utils import timezone


class Ledger(models.Model):
    """One whole set of a club's totals. A rebuild fills a second one, and readers see it only when it is complete."""

    class State(models.TextChoices):
        BUILDING = "building"
        LIVE = "live"
        RETIRED = "retired"

    club = models.ForeignKey("games.Club", models.CASCADE, related_name="ledgers")
    state = models.CharField(max_length=10, choices=State, default=State.BUILDING)
    # What it was built under. A change to either calls for a new ledger.
    method = models.PositiveSmallIntegerField()
    settings_version = models.IntegerField()
    # The time and key of the last game that the first pass over the club's games has reached.
    scanned_time = models.DateTimeField(null=True)
    scanned_game = models.BigIntegerField(default=0)
    is_scanned = models.BooleanField(default=False)
    # The last row of the change log that is counted.
    position = models.BigIntegerField()
    # Every write raises it, on condition that it is what the writer read: of two racing workers, one wins.
    version = models.BigIntegerField(default=0)
    updated_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                name="ledger_one_live_one_building", fields=["club", "state"], condition=~models.Q(state="retired")
            )
        ]

    def __str__(self) -> str:
        return f"{self.state} ledger of club {self.club_id}"


class LedgerEntry(models.Model):
    """What one game added to the totals, kept so that exactly that can be taken out again."""

    ledger = models.ForeignKey(Ledger, models.CASCADE, related_name="entries", db_index=False)
    # A game only goes with its club. A foreign key would cost an index that nothing else needs.
    game_id = models.BigIntegerField()
    day = models.DateField()
    data = models.BinaryField()

    class Meta:
        indexes = [models.Index(name="ledger_entry_by_day", fields=["ledger", "day"])]
        constraints = [models.UniqueConstraint(name="ledger_entry_once", fields=["ledger", "game_id"])]

    def __str__(self) -> str:
        return f"entry of game {self.game_id}"


class PlayerTotal(models.Model):
    """One player's results at one size of table, over all time, a season or a month. See standings.tallies."""

    ledger = models.ForeignKey(Ledger, models.CASCADE, related_name="totals", db_index=False)
    variant = models.CharField(max_length=20)
    span = models.BigIntegerField()
    seats = models.PositiveSmallIntegerField()
    player_id = models.BigIntegerField()
    # The first two are derived from the third, so that a board or a chart reads little. The third is compressed.
    figures = models.BinaryField()
    curve = models.BinaryField()
    tally = models.BinaryField()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                name="player_total_once", fields=["ledger", "variant", "span", "seats", "player_id"]
            )
        ]

    def __str__(self) -> str:
        return f"total of player {self.player_id}"


class RatingTotal(models.Model):
    """The ratings of all the players of a span, which depend on each other. See standings.rating."""

    ledger = models.ForeignKey(Ledger, models.CASCADE, related_name="ratings", db_index=False)
    variant = models.CharField(max_length=20)
    span = models.BigIntegerField()
    seats = models.PositiveSmallIntegerField()
    # The first is fitted to the second, and is empty for a month. The second is compressed.
    ratings = models.BinaryField()
    sums = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(name="rating_total_once", fields=["ledger", "variant", "span", "seats"])]

    def __str__(self) -> str:
        return f"ratings of span {self.span}"


class LeftOutTotal(models.Model):
    """How many games and hands of a span do not count, by reason."""

    ledger = models.ForeignKey(Ledger, models.CASCADE, related_name="left_out", db_index=False)
    variant = models.CharField(max_length=20)
    span = models.BigIntegerField()
    seats = models.PositiveSmallIntegerField()
    counts = models.JSONField()

    class Meta:
        constraints = [
            models.UniqueConstraint(name="left_out_total_once", fields=["ledger", "variant", "span", "seats"])
        ]

    def __str__(self) -> str:
        return f"left out of span {self.span}"
