"""Running net points, for drawing."""

from collections.abc import Sequence
from datetime import date
from itertools import accumulate
from typing import Annotated

from django.db.models.functions import Coalesce
from django.utils.translation import gettext as _
from msgspec import Meta, Struct

from games.common.problems import BadRequest
from games.models import Player
from games.models.adjustments import COUNTS
from replays.standings.leaderboard import Contestant
from replays.standings.ledger import MAX_STEPS, Curve
from replays.standings.scope import Scope
from replays.standings.totals import Freshness, Totals, totals_of


class Series(Struct):
    player: Contestant
    points: Annotated[list[int], Meta(description="Net points, adjustments included, at the end of each of `days`.")]


class Chart(Struct):
    days: Annotated[list[date], Meta(description=f"In order. At most {MAX_STEPS}: a longer history skips days.")]
    series: list[Series]
    freshness: Freshness


def read_chart(scope: Scope, player_ids: Sequence[str]) -> Chart:
    with totals_of(scope) as totals:
        return chart_in(totals, [player.main for player in find_players(scope, player_ids, "/player")])


def find_players(scope: Scope, public_ids: Sequence[str], pointer: str) -> list[Player]:
    found = scope.club.players.select_related("counts_as").in_bulk(public_ids, field_name="public_id")
    if found.keys() != set(public_ids):
        raise BadRequest("unknown_player", _("The club has no player with this id."), pointer=pointer)
    return [found[public_id] for public_id in public_ids]


def chart_in(totals: Totals, players: Sequence[Player]) -> Chart:
    parts = totals.curves({player.pk for player in players})
    standing = totals.scope.adjustments.annotate(main=Coalesce("player__counts_as", "player")).filter(COUNTS)
    for player_id, day, points in standing.filter(main__in=parts).values_list("main", "day", "points"):
        parts[player_id].append(Curve({day.toordinal(): points}))

    curves = {player_id: Curve.joined(each) for player_id, each in parts.items()}
    axis = Curve.joined(curves.values())
    series = [
        Series(Contestant(player.public_id, player.name), list(accumulate(curves[player.pk].along(axis))))
        for player in dict.fromkeys(players)
    ]
    return Chart([date.fromordinal(day) for day in axis.gains], series, totals.freshness)
