"""The body of every refusal, as the schema describes it."""

from msgspec import UNSET, Struct, UnsetType

from games.api.games import PlayerRef
from games.common.problems import FieldFault
from games.engine import Fault
from games.models import Role


class ProblemDocument(Struct):
    """Why a request was refused (RFC 9457). Match on `code`. The optional members come with these codes:

    - `candidates`: `ambiguous_player`, `same_player_twice`
    - `game`, the other game's id: `external_id_taken`, `duplicate_game`, `sat_at_one_table`
    - `player`, the other player's id: `already_merged`, `external_id_taken`
    - `season`, the other season's id: `seasons_overlap`
    - `etag`, the current one: `game_changed`, `precondition_failed`, `precondition_required`
    - `revision`, the current one: `outdated_revision`, `nothing_changed`
    - `version`, the current one: `dispute_changed`
    - `hand_count`: `not_the_last_hand`, `no_such_hand`, `hand_required`
    - `move_count`: `no_such_move`, `move_gap`, `move_differs`
    - `fault`: `illegal_move`
    - `limit`: `too_large`, `page_too_large`, `too_many_hands`
    - `required_role`: `role_required`
    - `reason`: `csrf_failed`
    """

    type: str
    title: str
    status: int
    code: str
    detail: str
    errors: list[FieldFault]
    candidates: list[PlayerRef] | UnsetType = UNSET
    game: str | UnsetType = UNSET
    player: str | UnsetType = UNSET
    season: str | UnsetType = UNSET
    etag: str | UnsetType = UNSET
    revision: int | UnsetType = UNSET
    version: int | UnsetType = UNSET
    hand_count: int | UnsetType = UNSET
    move_count: int | UnsetType = UNSET
    fault: Fault | UnsetType = UNSET
    limit: int | UnsetType = UNSET
    required_role: Role | UnsetType = UNSET
    reason: str | UnsetType = UNSET
