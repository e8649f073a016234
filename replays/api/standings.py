"""Leaderboards and player statistics."""

from datetime import date
from typing import Annotated, Literal

from django.http import StreamingHttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from msgspec import Meta, Struct
from msgspec.structs import asdict

from games.api.framework import ClubView, Download, endpoint
from games.api.games import MeetRef, SeasonRef
from games.archive.search import Variant
from games.common.problems import BadRequest
from games.common.spreadsheets import MEDIA_TYPES, spreadsheet_response
from replays.standings.boards import ask_for_board
from replays.standings.chart import Chart, find_players, read_chart
from replays.standings.leaderboard import LeftOut, Standing, file_name, leaderboard_sheet, read_leaderboard
from replays.standings.scope import COSTLY, BoardQuery, Column, ScopeQuery, scope_of
from replays.standings.statistics import PlayerStatistics, read_statistics
from replays.standings.totals import Freshness

CHARTED_LEADERS = 6
# How long a request waits for a worker to fit the ratings of a scope that is not kept.
PATIENCE_SECONDS = 1


class LeaderboardQuery(BoardQuery, kw_only=True):
    format: Annotated[Literal["json", "csv", "xlsx"], Meta(description="A spreadsheet holds every row.")] = "json"
    cursor: Annotated[str, Meta(description="The `next_cursor` of the page before.")] = ""
    page_size: Annotated[int, Meta(ge=1, description="Rows a page, up to the server's limit.")] | None = None


class ChartQuery(ScopeQuery, kw_only=True):
    player: Annotated[
        list[str], Meta(max_length=12, description="A player's id; repeat it. Default: the leaders.")
    ] = []


class StatisticsQuery(ScopeQuery, kw_only=True):
    opponent: Annotated[str, Meta(description="A player's id, for the head to head with them alone.")] | None = None


class LeaderboardOut(Struct, kw_only=True):
    variant: Variant
    season: SeasonRef | None
    meet: MeetRef | None
    date_from: date | None
    date_to: date | None
    seats: int | None
    min_games: int
    sort: Column
    left_out: LeftOut
    freshness: Freshness
    count: Annotated[int, Meta(description="Rows on all pages together.")]
    next: str | None
    previous: str | None
    next_cursor: str | None
    results: list[Standing]


class LeaderboardView(ClubView):
    costly = (*COSTLY, "format")

    @endpoint("getLeaderboard", public=True, returns=(LeaderboardOut, Download(*MEDIA_TYPES.values())))
    def get(self, query: LeaderboardQuery) -> LeaderboardOut | StreamingHttpResponse:
        """Rank a club's players over all time, a season, a meet or a range of dates.

        The engine's figures count, not the claims. `left_out` says what does not count, and `freshness` whether the
        workers have counted the latest changes.
        """
        scope = scope_of(self.club, query)
        ask_for_board(scope, PATIENCE_SECONDS)
        if query.format != "json":
            rows = read_leaderboard(scope, query.sort, query.order).rows
            return spreadsheet_response(leaderboard_sheet(rows), query.format, file_name(scope))
        start, size = self.position()
        board = read_leaderboard(scope, query.sort, query.order, slice(start, start + size))
        onwards = str(start + size) if start + size < board.count else None
        page = self.page(board.rows, onwards, str(max(start - size, 0)) if start else None)
        return LeaderboardOut(
            variant=scope.variant,
            season=SeasonRef(scope.season.public_id, scope.season.name) if scope.season else None,
            meet=MeetRef(scope.meet.public_id, scope.meet.name) if scope.meet else None,
            date_from=scope.first,
            date_to=scope.last,
            seats=scope.seats,
            min_games=scope.min_games,
            sort=query.sort,
            left_out=board.left_out,
            freshness=board.freshness,
            count=board.count,
            **asdict(page),
        )

    def position(self) -> tuple[int, int]:
        """The page's start and size. Ranks move, so a cursor is simply a position."""
        cursor, size = self.page_request()
        if cursor and not (cursor.isascii() and cursor.isdigit() and len(cursor) < 10):
            detail = _("This cursor is not from this list. Start again from the first page.")
            raise BadRequest("invalid_cursor", detail, pointer="/cursor")
        return int(cursor or 0), size


class ChartView(ClubView):
    costly = COSTLY

    @endpoint("getLeaderboardChart", public=True)
    def get(self, query: ChartQuery) -> Chart:
        """Give several players' running net points on the same days."""
        scope = scope_of(self.club, query)
        ask_for_board(scope)
        players = query.player or [row.player.id for row in read_leaderboard(scope, rows=slice(CHARTED_LEADERS)).rows]
        return read_chart(scope, players)


class StatisticsView(ClubView):
    costly = COSTLY

    @endpoint("getPlayerStatistics", public=True)
    def get(self, query: StatisticsQuery) -> PlayerStatistics:
        """Give a player's places, results as dealer, scoring items, points over time, head to head and luck."""
        player = get_object_or_404(self.club.players.select_related("counts_as"), public_id=self.kwargs["player_id"])
        scope = scope_of(self.club, query)
        opponent = find_players(scope, [query.opponent], "/opponent")[0] if query.opponent else None
        ask_for_board(scope, PATIENCE_SECONDS)
        return read_statistics(scope, player, opponent)
