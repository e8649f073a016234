"""Derived rows that leaderboards are read from. All of them can be thrown away and rebuilt."""

from datetime import date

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


class LedgerTotal(models.Model):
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
    # The ledger's, when this row was last written. A row that has been emptied stays, to say so.
    version = models.BigIntegerField(default=0)

    class Meta:
        indexes = [models.Index(name="player_total_changed", fields=["ledger", "version"], condition=models.Q(span=0))]
        constraints = [
            models.UniqueConstraint(
                name="player_total_once", fields=["ledger", "variant", "span", "player_id", "seats"]
            )
        ]


class Board(models.Model):
    """A leaderboard whose rows are stored. See standings.boards."""

    ledger = models.ForeignKey(Ledger, models.CASCADE, related_name="boards", db_index=False)
    variant = models.CharField(max_length=20)
    # These two are 0 for any. A season's board has no days of its own.
    season_id = models.BigIntegerField(default=0)
    seats = models.PositiveSmallIntegerField(default=0)
    first = models.DateField(default=date.min)
    last = models.DateField(default=date.max)
    # Versions of the ledger: the last that touched the board, and those that its rows and its ratings are of.
    changed_version = models.BigIntegerField(default=0)
    counted_version = models.BigIntegerField(default=-1)
    rated_version = models.BigIntegerField(default=-1)
    writes = models.BigIntegerField(default=0)
    rests_until = models.DateTimeField(default=timezone.now)
    # Null for a board that is always kept. Any other is brought up to date only while it is wanted.
    asked_at = models.DateTimeField(null=True)
    is_wanted = models.BooleanField(default=False)
    # See standings.table_sizes.
    sizes = models.JSONField(default=list)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                name="board_once", fields=["ledger", "variant", "season_id", "seats", "first", "last"]
            )
        ]

    def adjustments(self) -> dict[int, int]:
        """The points in its rows, by player."""
        return dict(self.rows.filter(is_adjusted=True).values_list("player", "adjustment_points"))


class BoardRow(models.Model):
    """A player's figures on a board, as the API gives them."""

    board = models.ForeignKey(Board, models.CASCADE, related_name="rows", db_index=False)
    # A player who is deleted has no games, and the worker removes any row of theirs.
    player = models.ForeignKey("games.Player", models.DO_NOTHING, related_name="+", db_constraint=False, db_index=False)
    net_points = models.BigIntegerField()
    table_points = models.BigIntegerField()
    adjustment_points = models.BigIntegerField()
    # Adjustments that cancel out still put a player on the board.
    is_adjusted = models.BooleanField()
    games = models.IntegerField()
    hands = models.IntegerField()
    wins = models.IntegerField()
    win_rate = models.FloatField(null=True)
    mean_winning_points = models.FloatField(null=True)
    best_hand = models.BigIntegerField(null=True)
    longest_streak = models.BigIntegerField()
    mean_place = models.FloatField(null=True)
    rating = models.FloatField(null=True)
    rating_uncertainty = models.FloatField(null=True)
    points_per_hand = models.FloatField(null=True)

    class Meta:
        # Any other order sorts the board's rows, which takes some 10 ms for 20,000.
        indexes = [
            models.Index(name="board_row_by_points", fields=["board", "net_points", "games"]),
            models.Index(name="board_row_by_rating", fields=["board", "rating", "games"]),
            models.Index(name="board_row_adjusted", fields=["board"], condition=models.Q(is_adjusted=True)),
        ]
        constraints = [models.UniqueConstraint(name="board_row_once", fields=["board", "player"])]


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
