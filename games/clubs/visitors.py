"""What a visitor of a public club gets, from the API and in exports. A field is private until it is listed here."""

from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import FieldInfo, fields, replace

from games import engine

T = TypeVar("T")
# Gives what stands in for a private field's value.
Blank = Callable[[FieldInfo, Any], object]

# By the name of a Struct. A subclass also has the fields of its bases.
ALLOWED = {
    # Clubs and players
    "Page": "next previous next_cursor results",
    "ClubOut": "slug name time_zone is_public is_demo house_rules min_evidence max_side_stake created_at role",
    "SeasonOut": "id name starts_on ends_on house_rules min_games min_evidence",
    "SeasonRef": "id name",
    "PlayerOut": "id name aliases merged_into hidden created_at",
    "PlayerRef": "id name",
    "ChangeOut": "number id kind action subject created_at",
    "FeedPosition": "after after_id",
    # Games
    "Record": "format played_at title external_id players rules first_dealer first_streak hands totals",
    "GameSummary": "id state revision title external_id played_at day season meet players variant status evidence "
    "hand_count totals best_points items standard_rules ranked ranked_override created_at",
    "GameOut": "club etag digest sealed record hand_ids verdict commitments new_players",
    "Commitment": "hand hand_id commitment salt state",
    "RevisionSummary": "number digest previous_digest created_at",
    "RevisionOut": "players record verdict diff",
    "Difference": "op path value old",
    "GameEventOut": "kind created_at",
    "PlayerLuck": "player luck",
    "LuckOut": "hands wilds bonus_tiles",
    "ShareOut": "received expected variance z message",
    "GameLuck": "players",
    "AdjustmentOut": "id player points variant day game meet counts created_at cancellation",
    "Cancellation": "created_at",
    "MeetRef": "id name",
    "MeetSummary": "id name created_at game_count open_games first_day last_day",
    "MeetOut": "totals",
    "MeetTotal": "rank player net_points table_points adjustment_points games",
    # Standings
    "LeaderboardOut": "variant season meet date_from date_to seats min_games sort left_out freshness count next "
    "previous next_cursor results",
    "Standing": "rank player qualified net_points table_points adjustment_points games hands wins win_rate "
    "mean_winning_points best_hand longest_streak mean_place rating rating_uncertainty points_per_hand",
    "Contestant": "id name",
    "LeftOut": "open_games void_games unranked_games low_evidence_games unreadable_games illegal_hands "
    "incomplete_hands low_evidence_hands abandoned_games",
    "Freshness": "is_current pending_changes last_change updated_at rebuilding",
    "Chart": "days series freshness",
    "Series": "player points",
    "PlayerStatistics": "player standing places as_dealer items points_over_time head_to_head luck freshness",
    "PlaceCount": "place games",
    "DealerResults": "hands wins win_rate points longest_streak",
    "ItemCount": "id name times points",
    "DayPoints": "day net_points",
    "Rivalry": "opponent games ahead level behind points opponent_points",
    # Exports and case files
    "Header": "envelope kind redacted exported_at club meets last_change last_change_id",
    "ClubSettings": "slug name time_zone house_rules min_evidence max_side_stake",
    "ExportedMeet": "name created_at",
    "SeasonLine": "name starts_on ends_on house_rules min_games min_evidence",
    "PlayersLine": "players",
    "ExportedPlayer": "id name aliases merged_into created_at hidden erased",
    "AdjustmentLine": "id player_id variant day points created_at cancelled_at seat follows_day follows_variant "
    "detached meet",
    "GameLine": "game adjustments meet",
    "DamagedLine": "game_id",
    "GameSnapshot": "id state created_at ranked_override revisions events draft ranked_rules club_rules previous next "
    "commitments",
    "DraftSnapshot": "record player_ids tracking sealed",
    "RevisionSnapshot": "number record digest previous_digest player_ids created_at verdicts tracking",
    "VerdictSnapshot": "verdict accepted created_at",
    "EventSnapshot": "kind created_at",
}


def for_visitor(value: T, blank: Blank = lambda field, value: None) -> T:
    """A copy with only the allowed fields, at any depth. The engine's other values tell only of the play, and stay."""

    def kept(value: Any) -> Any:
        if isinstance(value, list | tuple):
            return [kept(each) for each in value]
        if isinstance(value, dict):
            return {key: kept(each) for key, each in value.items()}
        if isinstance(value, engine.Record):
            value = engine.without_metadata(value)
        elif not isinstance(value, Struct) or type(value).__module__.startswith(engine.__name__):
            return value
        shape: type = type(value)
        private, copied = private_fields(shape), {}
        for name in value.__struct_fields__:
            each = getattr(value, name)
            copied[name] = blank(private[name], each) if name in private else kept(each)
        return replace(value, **copied)

    visible: T = kept(value)
    return visible


@cache
def private_fields(shape: type[Struct]) -> dict[str, FieldInfo]:
    allowed = {name for base in shape.__mro__ for name in ALLOWED.get(base.__name__, "").split()}
    return {field.name: field for field in fields(shape) if field.name not in allowed}
