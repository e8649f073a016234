"""Stored rows give the same pages as ranking everyone, and only workers fit ratings."""

import random
from datetime import date, timedelta
from itertools import count

import pytest
from django.utils import timezone

from games.archive.adjustments import make_adjustment
from games.archive.players import create_player
from games.models import Club
from replays.models.standings import Board
from replays.standings import boards, leaderboard
from replays.standings.boards import ask_for_board
from replays.standings.leaderboard import COLUMNS, read_leaderboard
from replays.standings.scope import Scope
from replays.standings.statistics import read_statistics
from replays.standings.upkeep import begin_rebuild, bring_up_to_date, clubs_behind, refresh
from tests.effort import how_many
from tests.records import record
from tests.replays.standings.histories import upload


def play(club, games, seed=0):
    """Small totals, so that many players tie."""
    rng = random.Random(seed)
    for number in range(games):
        players, points = rng.sample([f"P{each}" for each in range(12)], 2), rng.randint(0, 2)
        upload(
            club,
            {"title": f"{seed} {number}", "played_at": "2026-03-14", "players": players, "totals": [points, -points]},
        )


def rows(scope):
    return {row.player.name: (row.games, row.net_points, row.rating) for row in read_leaderboard(scope).rows}


@pytest.fixture
def stored_only(monkeypatch):
    """From when it is called, a reader fails if it ranks everyone."""
    return lambda: monkeypatch.setattr(leaderboard, "ranked", None)


def test_every_page_in_every_order_is_as_if_everyone_were_ranked(club, actor, monkeypatch, stored_only):
    play(club, 14)
    upload(club, record())
    make_adjustment(club, actor, player=create_player(club, "Absent", "test"), points=1, reason="Thanks")
    bring_up_to_date(club)
    asked = [(Scope(club, min_games=2), sort, order) for sort in COLUMNS for order in ("asc", "desc")]
    with monkeypatch.context() as patch:
        patch.setattr(leaderboard, "_current_board", lambda totals: None)
        expected = [read_leaderboard(*each).rows for each in asked]
    stored_only()
    for each, everyone in zip(asked, expected, strict=True):
        pages = [read_leaderboard(*each, slice(start, start + 4)) for start in range(0, 24, 4)]
        assert [row for page in pages for row in page.rows] == everyone
        assert pages[0].count == len(everyone)
    for row in expected[0]:
        assert read_statistics(asked[0][0], club.players.get(public_id=row.player.id)).standing == row


def test_a_range_of_dates_has_its_totals_at_once_and_its_ratings_from_a_worker(club, stored_only):
    play(club, 6)
    bring_up_to_date(club)
    scope, all_time = Scope(club, first=date(2026, 3, 2)), rows(Scope(club))
    ask_for_board(scope)
    assert rows(scope) == {name: (games, points, None) for name, (games, points, _) in all_time.items()}
    assert (read_leaderboard(scope).freshness.is_current, list(clubs_behind())) == (False, [club])
    refresh(club.pk)
    stored_only()
    assert (rows(scope), read_leaderboard(scope).freshness.is_current) == (all_time, True)

    upload(club, record(played_at="2026-03-01"))
    refresh(club.pk)
    assert rows(scope) == all_time


def test_a_large_board_counts_games_at_once_and_is_fitted_after_a_rest(club, actor, monkeypatch, stored_only):
    monkeypatch.setattr(boards, "SIZE_A_SECOND_OF_REST", 1)
    play(club, 20)
    refresh(club.pk)
    before = rows(Scope(club))
    upload(club, {"players": ["P1", "New"], "totals": [50, -50]})
    make_adjustment(club, actor, player=club.players.get(name="P2"), points=7, reason="Thanks")
    assert rows(Scope(club))["P2"][1] == before["P2"][1] + 7
    refresh(club.pk)
    stored_only()
    (games, points, rating), (their_games, their_points, their_rating) = before["P1"], before["P2"]
    changed = {"P1": (games + 1, points + 50, rating), "P2": (their_games, their_points + 7, their_rating)}
    assert rows(Scope(club)) == before | changed | {"New": (1, -50, None)}
    assert (read_leaderboard(Scope(club)).freshness.is_current, list(clubs_behind())) == (False, [])

    Board.objects.update(rests_until=timezone.now() + timedelta(days=1))  # As after the clock is set back.
    assert list(clubs_behind()) == [club]
    refresh(club.pk)
    assert rows(Scope(club))["P1"][2] > rating
    assert read_leaderboard(Scope(club)).freshness.is_current


@pytest.mark.parametrize("other_worker", [refresh, lambda pk: bring_up_to_date(Club.objects.get(pk=pk))])
@pytest.mark.parametrize("moment", how_many([0, 3], range(4)))
def test_a_board_is_right_while_a_fit_is_written_in_batches(club, monkeypatch, moment, other_worker):
    """Before one of the batches, another worker counts a game of everyone, or fits the board too."""

    def check():
        with monkeypatch.context() as patch:
            patch.setattr(leaderboard, "_current_board", lambda totals: None)
            from_totals = rows(Scope(club))
        assert rows(Scope(club)) == from_totals

    def write(*args, **stamps):
        if next(writes) == moment:
            upload(club, {"players": [f"P{each}" for each in range(12)], "totals": [11, *[-1] * 11]})
            other_worker(club.pk)
        written = real_write(*args, **stamps)
        check()
        return written

    play(club, 8)
    bring_up_to_date(club)
    upload(club, {"players": [f"P{each}" for each in range(12)], "totals": [*[-1] * 11, 11]})
    real_write, writes = boards._write, count()
    monkeypatch.setattr(boards, "BATCH_ROWS", 3)
    monkeypatch.setattr(boards, "_write", write)
    refresh(club.pk)
    assert next(writes) > moment
    bring_up_to_date(club)
    check()
    found = rows(Scope(club))
    begin_rebuild(club)
    bring_up_to_date(club)
    assert found == rows(Scope(club))


def test_only_the_latest_boards_that_were_asked_for_are_kept(club):
    play(club, 2)
    bring_up_to_date(club)
    for day in range(1, 12):
        ask_for_board(Scope(club, first=date(2026, 3, day)))
    refresh(club.pk)
    refresh(club.pk)
    assert list(clubs_behind()) == []
    assert sorted(board.first.day for board in Board.objects.exclude(asked_at=None)) == list(range(4, 12))
