"""Stored leaderboards: workers fit the ratings and write a row for each player, so that a page reads only its rows.

All time and each season are always kept. Any other scope but a meet is stored once somebody asks for it.
"""

import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import date, timedelta
from operator import attrgetter

from django.db import OperationalError, transaction
from django.db.models import F, Q, QuerySet
from django.db.models.functions import Least
from django.utils import timezone

from games.common.rows import upsert_rows
from replays.jobs.broker import send
from replays.jobs.health import worker_is_alive
from replays.jobs.leases import expiry
from replays.models.standings import Board, BoardRow, Ledger
from replays.standings.leaderboard import ROW_COLUMNS, Standing, standings_in
from replays.standings.ledger import METHOD, USUAL_SIZE
from replays.standings.scope import Scope
from replays.standings.signals import REFRESH_TASK
from replays.standings.table_sizes import TableSizes
from replays.standings.totals import Totals, board_key, totals_of

MOST_ASKED_BOARDS = 8
# On SQLite, tables wait while one batch is written.
BATCH_ROWS = 500
# After a fit, a board rests a second for each this many games and players: some ten times what the fit took.
SIZE_A_SECOND_OF_REST = 2000
LONGEST_REST = timedelta(minutes=10)
POLL_SECONDS = 0.05

Rows = Sequence[Sequence[object]]

_figures = attrgetter(*ROW_COLUMNS)
_KEPT = Q(asked_at=None)
_UNRATED = Q(rated_version__lt=F("changed_version"))


def ask_for_board(scope: Scope, patience: float = 0) -> None:
    """Have a worker store the scope's board if it is not kept, and wait up to `patience` seconds for that."""
    if scope.meet or not (scope.seats or (not scope.season and (scope.first or scope.last))):
        return
    ledgers = Ledger.objects.filter(club=scope.club, state=Ledger.State.LIVE, method=METHOD)
    board = Board.objects.filter(ledger__in=ledgers, **board_key(scope))
    if board.filter(~_UNRATED | Q(is_wanted=True)).exists():
        return
    # On a full disk the totals can still be read.
    with suppress(OperationalError), transaction.atomic():
        if not ledgers.update(version=F("version")):  # Locked, so that no update of the ledger overlooks the new board.
            return
        wanted = {"is_wanted": True, "asked_at": timezone.now()}
        ledgers.get().boards.update_or_create(**board_key(scope), defaults=wanted)
    if worker_is_alive():
        send(REFRESH_TASK, scope.club.pk)
        deadline = time.monotonic() + patience
        while time.monotonic() < deadline and board.filter(is_wanted=True).exists():
            time.sleep(POLL_SECONDS)


def boards_behind() -> QuerySet[Board]:
    """Those on which there is work to do now."""
    to_fit = _UNRATED & (_KEPT | Q(is_wanted=True)) & ~_resting()
    to_count = _KEPT & Q(counted_version__range=(0, F("changed_version") - 1))
    return Board.objects.filter(to_fit | to_count, ledger__state=Ledger.State.LIVE, ledger__method=METHOD)


def _resting() -> Q:
    """A rest that ends later than any can was begun before the clock was set back."""
    return Q(rests_until__range=(timezone.now(), timezone.now() + LONGEST_REST))


def update_boards(club_id: int) -> None:
    """Call it once the ledger has caught up. A board that is resting gets only its changed players' rows."""
    boards = list(boards_behind().filter(ledger__club=club_id).select_related("ledger__club").order_by("pk"))
    for board in boards:
        # Resting meanwhile keeps other workers from fitting it too.
        if Board.objects.filter(_UNRATED, ~_resting(), pk=board.pk).update(rests_until=expiry()):
            _fit(board)
        else:
            _recount(board)
    if any(board.asked_at for board in boards):
        asked = Board.objects.filter(~_KEPT, ledger__club=club_id, ledger__state=Ledger.State.LIVE)
        if oldest := list(asked.order_by("-asked_at").values_list("pk", flat=True)[MOST_ASKED_BOARDS:]):
            _discard(club_id, oldest)


@transaction.atomic
def _discard(club_id: int, boards: list[int]) -> None:
    """The rows of a retired ledger are deleted a batch at a time."""
    retired = Ledger.objects.create(
        club_id=club_id, state=Ledger.State.RETIRED, method=METHOD, settings_version=0, position=0
    )
    Board.objects.filter(pk__in=boards).update(ledger=retired)


def _fit(board: Board) -> None:
    """Rate everyone and write every row. So a fit need not give way to a write that came after its reading."""
    from replays.standings.rating import RatedGame, fit_ratings

    with totals_of(_scope_of(board)) as totals:
        if totals.board != board:
            return
        games = (RatedGame(game.players, game.points, game.length) for game in totals.games())
        standings, sizes = standings_in(totals, fit_ratings(games))
        rows = _rows(board, totals, standings)
    stamps = {
        "counted_version": totals.version,
        "rated_version": totals.version,
        "is_wanted": False,
        "sizes": sizes.counts(),
        "rests_until": timezone.now() + _rest_after(standings),
    }
    held, rows = _write_all_but_a_batch(Board.objects.filter(pk=board.pk), rows, totals.version, sizes.counts())
    with transaction.atomic():
        if _write(held, rows, **stamps):
            _delete_others(board.rows.all(), standings)


def _recount(asked: Board) -> None:
    """Write the rows of the players who have changed. They hold only for the board as it was read."""
    with totals_of(_scope_of(asked)) as totals:
        board = totals.board
        if board is None or board != asked or board.counted_version < 0:
            return
        adjusted = totals.adjustments.items() ^ board.adjustments().items()
        players = totals.changed_since(board.counted_version) | {player for player, _ in adjusted}
        standings, _ = standings_in(totals, totals.ratings(players), players, TableSizes.restored(board.sizes))
        rows = _rows(board, totals, standings)
    with transaction.atomic():
        if _write(Board.objects.filter(pk=board.pk, writes=board.writes), rows, counted_version=totals.version):
            _delete_others(board.rows.filter(player__in=players), standings)


def _rows(board: Board, totals: Totals, standings: Mapping[int, Standing]) -> Rows:
    return [(board.pk, player, player in totals.adjustments, *_figures(row)) for player, row in standings.items()]


def _rest_after(standings: Mapping[int, Standing]) -> timedelta:
    games = sum(row.games for row in standings.values()) // USUAL_SIZE
    return min(timedelta(seconds=(len(standings) + games) // SIZE_A_SECOND_OF_REST), LONGEST_REST)


def _delete_others(rows: QuerySet[BoardRow], standings: Mapping[int, Standing]) -> None:
    if gone := set(rows.values_list("player", flat=True)) - standings.keys():
        rows.filter(player__in=gone).delete()


def _write_all_but_a_batch(
    board: QuerySet[Board], rows: Rows, version: int, sizes: object
) -> tuple[QuerySet[Board], Rows]:
    """Returns the board, for as long as no other fit takes it over by writing, and the rows that are left."""
    # Until the last batch, the board claims to be no newer than either its old rows or these.
    so_far = {name: Least(name, version) for name in ("counted_version", "rated_version")}
    held = board
    while len(rows) > BATCH_ROWS:
        lease, batch, rows = expiry(), rows[-BATCH_ROWS:], rows[:-BATCH_ROWS]
        if not _write(held, batch, **so_far, sizes=sizes, rests_until=lease):
            return board.none(), []
        held = board.filter(rests_until=lease)
    return held, rows


@transaction.atomic(savepoint=False)
def _write(board: QuerySet[Board], rows: Rows, **stamps: object) -> bool:
    if found := board.update(writes=F("writes") + 1, **stamps):
        upsert_rows(BoardRow, ["board_id", "player_id"], ["is_adjusted", *ROW_COLUMNS], rows)
    return bool(found)


def _scope_of(board: Board) -> Scope:
    club, seats = board.ledger.club, board.seats or None
    if board.season_id and (season := club.seasons.filter(pk=board.season_id).first()):
        return Scope(club, board.variant, season, season.starts_on, season.ends_on, seats=seats)
    first, last = (None if day in (date.min, date.max) else day for day in (board.first, board.last))
    return Scope(club, board.variant, first=first, last=last, seats=seats)
