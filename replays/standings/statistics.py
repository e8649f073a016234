"""One player's page."""

from datetime import date
from typing import Annotated, Self

from msgspec import Meta, Struct

from games import engine
from games.models import Player
from replays.standings.chart import chart_in
from replays.standings.leaderboard import Contestant, Standing, standing_of
from replays.standings.scope import Scope
from replays.standings.tallies import OWN_ITEM, Profile, column_sums, luck_in
from replays.standings.totals import Freshness, totals_of

MAX_OPPONENTS = 50


class PlaceCount(Struct):
    place: Annotated[float, Meta(description="Seats that tie share the mean of their places, such as 2.5.")]
    games: int


class DealerResults(Struct):
    hands: int
    wins: int
    win_rate: float | None
    points: int
    longest_streak: int


class ItemCount(Struct):
    id: Annotated[str, Meta(description="An item's id, or the name of a club's own.")]
    name: engine.Message
    times: int
    points: int


class DayPoints(Struct):
    day: date
    net_points: int


class Rivalry(Struct):
    """Games at one table: how often the player finished ahead of the opponent, and what each netted in them."""

    opponent: Contestant
    games: int
    ahead: int
    level: int
    behind: int
    points: int
    opponent_points: int


class ShareOut(Struct):
    """`z` is `received` less `expected`, in standard deviations."""

    received: int
    expected: float
    variance: float
    z: float
    message: engine.Message


class LuckOut(Struct):
    """Over the `hands` in which every tile was seen. A share is null if none of its tiles was in play."""

    hands: int
    wilds: ShareOut | None = None
    bonus_tiles: ShareOut | None = None

    @classmethod
    def of(cls, luck: engine.Luck) -> Self:
        shares = {
            counted: ShareOut(share.received, share.expected, share.variance, share.z, share.words(counted))
            for counted, share in luck.shares.items()
        }
        return cls(luck.hands, shares.get("wilds"), shares.get("bonus_tiles"))


class PlayerStatistics(Struct, kw_only=True):
    player: Contestant
    standing: Annotated[Standing, Meta(description="Their row of the leaderboard, ranked by net points.")]
    places: list[PlaceCount]
    as_dealer: DealerResults
    items: Annotated[list[ItemCount], Meta(description="Most often made first.")]
    points_over_time: list[DayPoints]
    head_to_head: Annotated[list[Rivalry], Meta(description=f"The {MAX_OPPONENTS} opponents met most often.")]
    luck: LuckOut
    freshness: Freshness


def read_statistics(scope: Scope, player: Player, opponent: Player | None = None) -> PlayerStatistics:
    """A merged player's are those of whom they count for. `opponent` narrows the head to head to one."""
    player = player.main
    contestant = Contestant(player.public_id, player.name)
    with totals_of(scope) as totals:
        profile, by_size, chart = Profile(), totals.profiles(player.pk), chart_in(totals, [player])
        for part in by_size.values():
            profile.add(part)
        row, sizes = standing_of(totals, player)
        rivalries = _rivalries(profile, opponent)
    hands, wins, points = column_sums(profile.dealt, 3)
    win_rate = sizes.win_rate({seats: column_sums(part.dealt, 3)[1] for seats, part in by_size.items()}, hands)
    return PlayerStatistics(
        player=contestant,
        standing=row,
        places=[PlaceCount(half / 2, games) for half, (games, _) in sorted(profile.places.items())],
        as_dealer=DealerResults(hands, wins, win_rate, points, row.longest_streak),
        items=_items(profile),
        points_over_time=[DayPoints(*step) for step in zip(chart.days, chart.series[0].points, strict=True)],
        head_to_head=rivalries,
        luck=LuckOut.of(luck_in(profile)),
        freshness=chart.freshness,
    )


def _items(profile: Profile) -> list[ItemCount]:
    named = {str(number): (item, engine.ITEM_NAMES[item]) for item, number in engine.ITEM_NUMBERS.items()}
    for key in sorted(profile.items.keys() - named.keys()):
        named[key] = (own := key.removeprefix(OWN_ITEM)), engine.Message("item", item=own)
    counts = [ItemCount(item, name, *profile.items[key]) for key, (item, name) in named.items() if key in profile.items]
    return sorted(counts, key=lambda count: -count.times)


def _rivalries(profile: Profile, only: Player | None) -> list[Rivalry]:
    met = {pk: row for pk, row in profile.opponents.items() if only is None or pk == only.main_id}
    most_met = sorted(met, key=lambda pk: (-met[pk][0], pk))[:MAX_OPPONENTS]
    names = Player.objects.filter(pk__in=most_met).values_list("pk", "public_id", "name")
    opponents = {pk: Contestant(public_id, name) for pk, public_id, name in names}
    rivalries = []
    for pk in most_met:
        games, ahead, behind, points, theirs = met[pk]
        rivalries.append(Rivalry(opponents[pk], games, ahead, games - ahead - behind, behind, points, theirs))
    return rivalries
