"""Everyone's total over one game or a meet, as the players would add it up.

Unlike a leaderboard, it takes open and unranked games, any level of evidence and both variants, and needs no worker.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date

from django.db.models import QuerySet

from games.archive.adjustments import find_adjustments
from games.archive.contents import seated_players
from games.archive.players import labels_of
from games.models import Game, Meet, Player
from games.models.adjustments import COUNTS

ORDER = ("played_at", "pk")
_LEADERS = 32
_COLUMNS = ("public_id", "state", "day", "variant", "ranked", "totals", "hand_count", "abandoned_hands", "meet")


@dataclass
class Total:
    player: Player
    table_points: int = 0
    adjustment_points: int = 0
    games: int = 0
    # Equal points share a rank, and the next is skipped.
    rank: int = 0
    # Tells the player from any namesake in the same result.
    label: str = ""

    @property
    def points(self) -> int:
        return self.table_points + self.adjustment_points


@dataclass(frozen=True)
class Result:
    """`games` has the oldest first, each with its players. `totals` has the best first."""

    games: list[tuple[Game, list[Player]]]
    totals: list[Total]
    # How many players `around` has left out.
    omitted: int = 0

    def around(self, players: Iterable[Player]) -> "Result":
        """What one table is shown of a large meet: its leaders, and the table's own players."""
        own = {player.main_id for player in players}
        shown = self.totals[:_LEADERS] + [total for total in self.totals[_LEADERS:] if total.player.pk in own]
        return replace(self, totals=shown, omitted=len(self.totals) - len(shown))

    @property
    def open_games(self) -> int:
        return sum(game.state == Game.State.OPEN for game, _players in self.games)

    @property
    def days(self) -> list[date]:
        """The first and last day, or the only one."""
        days = sorted({game.day for game, _players in self.games})
        return days[:1] + days[1:][-1:]

    @property
    def variants(self) -> list[str]:
        return list(dict.fromkeys(game.variant for game, _players in self.games))

    @property
    def hand_count(self) -> int:
        return sum(game.counted_hands for game, _players in self.games)

    @property
    def has_adjustments(self) -> bool:
        return any(total.adjustment_points for total in self.totals)

    @property
    def has_unranked_games(self) -> bool:
        return not all(game.ranked for game, _players in self.games)


def games_of(subject: Game | Meet) -> QuerySet[Game]:
    return subject.games.all() if isinstance(subject, Meet) else Game.objects.filter(pk=subject.pk)


def games_in_result(subject: Game | Meet) -> QuerySet[Game]:
    return games_of(subject).exclude(state=Game.State.VOID).only(*_COLUMNS, "played_at").order_by(*ORDER)


def result_of(subject: Game | Meet) -> Result:
    """Void and abandoned games count for nothing. The adjustments are those that name the subject or its games."""
    played = list(games_in_result(subject))
    seated = seated_players(played)
    totals: dict[int, Total] = {}
    for game in (game for game in played if not game.is_abandoned):
        for player, points in zip(seated[game.pk], game.totals, strict=False):
            total = totals.setdefault(player.pk, Total(player))
            total.table_points += points
            total.games += 1
    if isinstance(subject, Meet):
        adjustments = find_adjustments(subject.club, meet=subject)
    else:
        adjustments = subject.adjustments.filter(detached=False)
    for adjustment in adjustments.filter(COUNTS).select_related("player__counts_as"):
        player = adjustment.player.main
        totals.setdefault(player.pk, Total(player)).adjustment_points += adjustment.points
    return Result([(game, seated[game.pk]) for game in played], _ranked(list(totals.values())))


def _ranked(totals: list[Total]) -> list[Total]:
    totals.sort(key=lambda total: (-total.points, total.player.name, total.player.pk))
    first_at: dict[int, int] = {}
    labels = labels_of([total.player for total in totals])
    for place, (total, label) in enumerate(zip(totals, labels, strict=True), 1):
        total.rank, total.label = first_at.setdefault(total.points, place), label
    return totals
