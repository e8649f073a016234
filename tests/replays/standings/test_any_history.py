"""After any series of changes, the kept totals equal both a rebuild and a naive sum."""

import random
from collections import Counter

import pytest
from msgspec.json import decode
from msgspec.structs import asdict

from games.models.blobs import unpack
from replays.models.standings import Ledger
from replays.standings import upkeep
from replays.standings.boards import ask_for_board
from replays.standings.leaderboard import ROW_COLUMNS, read_leaderboard
from replays.standings.scope import Scope, ScopeQuery, scope_of
from replays.standings.statistics import read_statistics
from replays.standings.upkeep import bring_up_to_date
from tests.effort import how_many
from tests.replays.standings.histories import History
from tests.replays.standings.naive import Archive, Sums, person


def scopes(club, history):
    yield Scope(club)
    yield Scope(club, "hongzhong")
    yield Scope(club, seats=4)
    yield Scope(club, first=history.day(), seats=history.rng.choice([2, 3, 4]))
    yield Scope(club, first=history.day())
    yield Scope(club, last=history.day(), min_games=2)
    yield Scope(club, "zongyang", None, *sorted([history.day(), history.day()]))
    for meet in club.meets.all():
        yield Scope(club, meet=meet)
    for season in club.seasons.all():
        yield scope_of(club, ScopeQuery(season=season.public_id))


def flat(rows):
    return {(player, column): value for player, row in rows.items() for column, value in row.items()}


def assert_equal_to_naive_sums(club, history):
    archive = Archive(club)
    for scope in scopes(club, history):
        ask_for_board(scope)
        bring_up_to_date(club)
        sums, board = Sums(archive, scope), read_leaderboard(scope)
        rows = [asdict(row) for row in board.rows]
        assert flat({row.pop("player").id: row for row in rows}) == flat(sums.rows())
        assert Counter(asdict(board.left_out)) == sums.left_out
        assert board.freshness.is_current

        player = history.pick(club.players)
        page, who = read_statistics(scope, player), person(player)
        assert {each.place: each.games for each in page.places} == Counter(sums.places(who))
        assert (page.as_dealer.hands, page.as_dealer.wins, page.as_dealer.points) == sums.as_dealer(who)
        assert {item.id: (item.times, item.points) for item in page.items} == sums.items(who)
        assert [(step.day, step.net_points) for step in page.points_over_time] == sums.points_over_time(who)
        rivals = {
            each.opponent.id: (each.games, each.ahead, each.level, each.opponent_points) for each in page.head_to_head
        }
        assert rivals == sums.head_to_head(who)


def stored_rows(club):
    ledger = Ledger.objects.get(club=club)
    return (
        {entry.game_id: (entry.day, decode(entry.data)) for entry in ledger.entries.all()},
        {
            (total.variant, total.span, total.seats, total.player_id): [
                *map(decode, (total.figures, total.curve, unpack(total.tally)))
            ]
            for total in ledger.totals.all()
            if any(decode(total.figures))
        },
        {(total.variant, total.span, total.seats): total.counts for total in ledger.left_out.all() if total.counts},
        {
            (board.variant, board.season_id): list(board.rows.order_by("player").values("player", *ROW_COLUMNS))
            for board in ledger.boards.filter(asked_at=None)
            if board.rows.filter(games__gt=0)
        },
    )


@pytest.mark.parametrize("seed", range(how_many(1, 5)))
def test_the_board_equals_a_rebuild_and_a_naive_sum(club, seed, monkeypatch):
    monkeypatch.setattr(upkeep, "BATCH_GAMES", 5)
    rng = random.Random(seed)
    history = History(club, rng)
    history.upload()
    for _ in range(4):
        for _ in range(15):
            # Changes come between steps, and between a step's reading and its writing.
            work = upkeep.next_work(club.pk) if rng.random() < 0.5 else None
            history.advance()
            if rng.random() < 0.4:
                bring_up_to_date(club)
            if work:
                work.commit()
        bring_up_to_date(club)
        assert_equal_to_naive_sums(club, history)
        kept = stored_rows(club)
        upkeep.begin_rebuild(club)
        bring_up_to_date(club)
        assert stored_rows(club) == kept
    assert len(history.happened) >= 9
