"""Restoring penalties and bonuses."""

from collections.abc import Mapping

from django.utils.translation import gettext as _
from msgspec.structs import asdict

from games.envelope.lines import AdjustmentLine
from games.models import Adjustment, Club, Game, Player
from games.problems import BadRequest
from games.services.adjustments import restore_adjustments
from games.services.snapshot_checks import check_times
from games.services.transfer.outcomes import Outcome


def restore_adjustment(club: Club, line: AdjustmentLine, players: Mapping[str, Player], author: str) -> Outcome:
    """It is known by its player and the moment that it was made, which every copy of it keeps."""
    row = adjustment_row(club, line, players)
    twins = club.adjustments.filter(player=row.player, created_at=row.created_at, points=row.points)
    if (twin := twins.first()) is None:
        restore_adjustments(club, [row], author)
        return Outcome("created")
    if twin.is_cancelled == row.is_cancelled:
        return Outcome("existing")
    detail = _("This adjustment is cancelled in only one of the club and the file. The club's was kept.")
    return Outcome("existing", code="differs", detail=detail)


def adjustment_row(
    club: Club, line: AdjustmentLine, players: Mapping[str, Player], game: Game | None = None
) -> Adjustment:
    if line.player_id not in players:
        raise BadRequest("unknown_player", _("This adjustment names a player who is not in the file."))
    check_times([line.created_at, line.cancelled_at or line.created_at], "/created_at")
    fields = {name: value for name, value in asdict(line).items() if name not in ("id", "player_id")}
    return Adjustment(club=club, player=players[line.player_id], game=game, **fields)
