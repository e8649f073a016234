"""Finding games. Every page is read off an index that ends in the list's order."""

from datetime import date, datetime, time, timedelta
from typing import TYPE_CHECKING, Annotated, Any, Literal

from django.db.models import Exists, F, OuterRef, Q
from django.db.models.lookups import GreaterThan
from msgspec import Meta, Struct

from games import engine
from games.archive.identity import external_key
from games.archive.meets import find_meet
from games.archive.players import find_player
from games.archive.seasons import find_season
from games.common.paging import Slice, slice_of
from games.models import Club, Game, GameKey, Seat
from games.models.games import State, item_bit

if TYPE_CHECKING:
    Variant = str
else:
    Variant = Literal[engine.VARIANTS]

# The first and last days have no midnight in some zones.
_EARLIEST, _LATEST = date.min + timedelta(days=2), date.max - timedelta(days=2)


class GameQuery(Struct, kw_only=True):
    """A game must meet every filter that is given."""

    player: Annotated[list[str], Meta(max_length=4, description="A player's id. Repeat it for a shared table.")] = []
    date_from: Annotated[date, Meta(description="The first day, in the club's zone.")] | None = None
    date_to: Annotated[date, Meta(description="The last day, in the club's zone.")] | None = None
    season: Annotated[str, Meta(description="A season's id or name.")] | None = None
    meet: Annotated[str, Meta(description="A meet's id or name.")] | None = None
    state: State | None = None
    status: engine.Status | None = None
    variant: Variant | None = None
    evidence: Annotated[engine.Evidence, Meta(description="That of the game's weakest hand.")] | None = None
    item: Annotated[engine.ItemId, Meta(description="Some hand scored this item.")] | None = None
    min_points: Annotated[int, Meta(ge=0, le=2**53, description="Some hand was worth this much.")] | None = None
    ranked: bool | None = None
    external_id: str | None = None
    id: Annotated[list[str], Meta(max_length=200, description="A game's id. Repeat it for several games.")] = []


def page_of_games(
    club: Club, query: GameQuery, cursor: str | None, size: int, *, abandoned: bool = True
) -> Slice[Game]:
    """Newest first, with their seasons and meets. Without `abandoned`, games voided with no hands are left out."""
    players = [find_player(club, public_id).main_id for public_id in query.player]
    when = _when(club, query.date_from, query.date_to)
    if query.season:
        season = find_season(club, query.season)
        when &= _when(club, season.starts_on, season.ends_on)
    if not players:
        games = Game.objects.filter(when, _what(club, query, ""), club=club).select_related("season", "meet")
        if not abandoned:
            games = games.exclude(state=Game.State.VOID, revision_number=0, hand_count=0)
        return slice_of(games, ("-played_at", "-id"), cursor, size)

    seats = Seat.objects.filter(when, _what(club, query, "game__"), player=players[0])
    for other in players[1:]:
        seats = seats.filter(
            Exists(Seat.objects.filter(player=other, played_at=OuterRef("played_at"), game=OuterRef("game")))
        )
    # Only the columns of the seats' index, so that comparing two players' seats opens none of the rows.
    places: Any = seats.values_list("played_at", "game_id", named=True)
    found = slice_of(places, ("-played_at", "-game_id"), cursor, size)
    by_id = Game.objects.select_related("season", "meet").in_bulk([place.game_id for place in found.rows])
    return Slice([by_id[place.game_id] for place in found.rows], found.next, found.previous)


def _when(club: Club, first_day: date | None, last_day: date | None) -> Q:
    def midnight(day: date, days_later: int) -> datetime:
        return datetime.combine(min(max(day, _EARLIEST), _LATEST) + timedelta(days_later), time.min, club.zone)

    condition = Q()
    if first_day:
        condition &= Q(played_at__gte=midnight(first_day, 0))
    if last_day:
        condition &= Q(played_at__lt=midnight(last_day, 1))
    return condition


def _what(club: Club, query: GameQuery, game: str) -> Q:
    """`game` is the path from the rows being paged to their game."""
    wanted: dict[str, Any] = {
        "state": query.state,
        "status": query.status,
        "variant": query.variant,
        "evidence": query.evidence,
        "ranked": query.ranked,
        "meet": find_meet(club, query.meet) if query.meet else None,
        "public_id__in": query.id or None,
    }
    if query.external_id:
        keys = GameKey.objects.filter(club=club, key=external_key(query.external_id))
        wanted["id__in"] = list(keys.values_list("game_id", flat=True))
    condition = Q(**{game + name: value for name, value in wanted.items() if value is not None})
    if query.item:
        condition &= Q(GreaterThan(F(f"{game}item_mask").bitand(item_bit(query.item)), 0))
    if query.min_points:
        condition &= Q(**{f"{game}best_points__gte": query.min_points})
    return condition
