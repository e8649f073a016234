"""What became of one entry of an imported file."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Self

from games.archive.submit import Stored
from games.common.problems import FieldFault, Problem
from games.models import Player

Status = Literal["created", "existing", "refused", "skipped", "corrected", "gone"]


@dataclass(slots=True)
class Outcome:
    """`code` and `detail` give the reason for a refusal, or a note on an entry that was taken."""

    status: Status
    game_id: str = ""
    verdict: str = ""
    new_players: Sequence[str] = ()
    code: str = ""
    detail: str = ""
    errors: Sequence[FieldFault] = ()
    new_player_ids: Sequence[str] = ()

    @classmethod
    def adding(cls, status: Status, players: Sequence[Player], game_id: str = "", verdict: str = "") -> Self:
        names, ids = [player.name for player in players], [player.public_id for player in players]
        return cls(status, game_id, verdict, names, new_player_ids=ids)

    @classmethod
    def of(cls, result: Stored | Problem) -> Self:
        if isinstance(result, Stored):
            status: Status = "created" if result.created else "existing"
            return cls.adding(status, result.new_players, result.game.public_id, result.game.status)
        game_id = result.extra.get("game", "")
        return cls("refused", game_id, code=result.code, detail=result.detail, errors=result.errors)
