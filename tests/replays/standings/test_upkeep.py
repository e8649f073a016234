import io
import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.management import CommandError, call_command
from django.db import connection

from games.archive.players import create_player, merge_players
from games.archive.settings import update_club
from games.archive.storage import reindex_club
from games.models import Seat, StoredVerdict
from games.models.blobs import unpack
from replays.jobs.broker import send
from replays.jobs.runner import run_here
from replays.models.standings import Ledger, LedgerEntry, LedgerTotal
from replays.standings import upkeep
from replays.standings.leaderboard import read_leaderboard
from replays.standings.ledger import ALL_TIME, METHOD
from replays.standings.scope import Scope
from replays.standings.signals import REFRESH_TASK
from replays.standings.totals import totals_of
from replays.standings.upkeep import bring_up_to_date, clubs_behind, refresh
from tests.records import PLAYERS, record
from tests.replays.standings.histories import upload


def play(club, count, **fields):
    for _ in range(count):
        upload(club, record(title=str(club.games.count()), **fields))


def games_played(club):
    return {row.player.name: row.games for row in read_leaderboard(Scope(club)).rows}


def test_uploads_and_renames_cause_no_rebuild(club, actor):
    refresh(club.pk)
    first = Ledger.objects.get()
    play(club, 10)
    update_club(club, actor, name="Lakeside")
    assert list(clubs_behind()) == [club]
    refresh(club.pk)
    assert games_played(club)["Ann"] == 10
    assert Ledger.objects.values_list("pk", "version").get() == (first.pk, first.version + 1)
    assert not clubs_behind()


def test_the_board_follows_a_reindex(club):
    play(club, 2)
    Seat.objects.filter(player__name="Ann").update(player=create_player(club, "Eve", "operator"))
    bring_up_to_date(club)
    assert games_played(club)["Eve"] == 2
    reindex_club(club, "operator")
    bring_up_to_date(club)
    assert games_played(club) == dict.fromkeys(PLAYERS, 2)


def test_of_two_workers_on_one_step_only_the_first_counts(club):
    bring_up_to_date(club)
    play(club, 1)
    one, other = upkeep.next_work(club.pk), upkeep.next_work(club.pk)
    play(club, 1)
    assert one.commit()
    bring_up_to_date(club)
    assert not other.commit()
    assert games_played(club)["Ann"] == 2


def test_readers_see_the_old_board_until_the_new_one_is_whole(club, monkeypatch):
    monkeypatch.setattr(upkeep, "BATCH_GAMES", 2)
    monkeypatch.setattr(upkeep, "BATCH_DELETIONS", 3)
    play(club, 4)
    play(club, 3, players=["Annie", "Bo", "Cai", "Dan"])
    bring_up_to_date(club)
    merge_players(club.players.get(name="Annie"), club.players.get(name="Ann"), "test")
    seen = []
    while work := upkeep.next_work(club.pk):
        work.commit()
        seen.append((games_played(club)["Ann"], read_leaderboard(Scope(club)).freshness.rebuilding))
    assert list(dict.fromkeys(seen)) == [(4, True), (7, False)]
    assert (Ledger.objects.count(), LedgerEntry.objects.count()) == (1, 7)


def test_a_reader_keeps_its_moment_while_the_ledger_is_replaced(transactional_db, club):
    def rebuild():
        play(club, 1)
        upkeep.begin_rebuild(club)
        bring_up_to_date(club)
        connection.close()

    play(club, 1)
    bring_up_to_date(club)
    with totals_of(Scope(club)) as totals, ThreadPoolExecutor() as elsewhere:
        elsewhere.submit(rebuild).result()
        assert [figures[4].games for figures in totals.figures().values()] == [1, 1, 1, 1]
    assert games_played(club)["Ann"] == 2


def test_long_work_becomes_one_job(club, monkeypatch):
    monkeypatch.setattr(upkeep, "TASK_SECONDS", 0)
    monkeypatch.setattr(upkeep, "CHUNK_SECONDS", 0)
    play(club, 3)
    refresh(club.pk)
    refresh(club.pk)
    assert not clubs_behind()
    job = run_here(club.jobs.get())
    assert (job.status, job.progress, games_played(club)["Ann"]) == ("done", 3, 3)


def test_a_release_that_counts_differently_rebuilds(club):
    play(club, 1)
    bring_up_to_date(club)
    Ledger.objects.update(method=0)
    assert list(clubs_behind()) == [club]
    assert not read_leaderboard(Scope(club)).freshness.is_current
    refresh(club.pk)
    assert games_played(club)["Ann"] == 1


def test_a_ledger_that_a_migration_marked_is_served_until_it_is_rebuilt(club):
    play(club, 1)
    bring_up_to_date(club)
    Ledger.objects.update(settings_version=-1)
    assert (list(clubs_behind()), games_played(club)["Ann"]) == ([club], 1)
    bring_up_to_date(club)
    assert (list(clubs_behind()), games_played(club)["Ann"]) == ([], 1)


def test_a_change_to_what_is_stored_raises_the_method(club):
    upload(club, record())
    bring_up_to_date(club)
    ann, *others = players = list(Seat.objects.order_by("seat").values_list("player", flat=True))
    total = LedgerTotal.objects.get(player_id=ann, span=ALL_TIME)
    stored = [LedgerEntry.objects.get().data, total.figures, total.curve, unpack(total.tally)]
    entry, figures, curve, tally = (json.loads(bytes(data)) for data in stored)
    items, day = {"0": 1, "1": 1, "2": 3, "4": 1, "6": 3, "15": 8}, "739689"
    assert METHOD == 7
    assert entry == [
        "zongyang",
        "2026-03-14",
        None,
        {},
        players,
        [51, -17, -17, -17],
        [[0, 0, 51, 0, 17, items]],
        1,
        4,
        [],
    ]
    assert (figures, curve) == ([1, 51, 2, 1, 1, 1, 17, 17, 0, 51], [{day: 51}, 0])
    assert tally == [
        {"2": [1, 51]},
        {"0": [1, 1, 51]},
        {"0": [1, 1, 51]},
        {"17": [1]},
        {item: [1, points] for item, points in items.items()},
        {str(other): [1, 1, 0, 51, -17] for other in others},
        {},
        {day: [1, 51]},
    ]


@pytest.mark.parametrize("blob", [b"\x01damaged", b"\x01x\x9c\xab\xae\x05\x00\x01u\x00\xf9"])
def test_a_damaged_verdict_is_left_out_and_told(club, blob):
    play(club, 2)
    StoredVerdict.objects.filter(pk=StoredVerdict.objects.first().pk).update(data=blob)
    bring_up_to_date(club)
    assert (games_played(club)["Ann"], read_leaderboard(Scope(club)).left_out.unreadable_games) == (1, 1)


def test_the_command_rebuilds_from_nothing(club):
    play(club, 2)
    bring_up_to_date(club)
    LedgerTotal.objects.update(figures=b"damaged", tally=b"damaged")
    call_command("rebuildstandings", stdout=(out := io.StringIO()))
    assert (out.getvalue(), games_played(club)["Ann"]) == ("riverside: rebuilt from 2 games.\n", 2)
    with pytest.raises(CommandError, match="no club called nosuch"):
        call_command("rebuildstandings", "nosuch")


def test_real_workers_keep_the_board_current_through_faults(cluster, club, monkeypatch):
    def counted(games):
        cluster.wait_for(lambda: read_leaderboard(Scope(club)).freshness.is_current)
        assert games_played(club) == dict.fromkeys(["Ann", "Bo", "Cai", "Dan"], games)

    # With no scheduler yet, only the change's own message can have told the worker.
    worker = cluster.start_worker()
    play(club, 3)
    counted(3)

    cluster.kill(worker)
    with cluster.broker_down():
        play(club, 2, players=["Annie", "Bo", "Cai", "Dan"])
        merge_players(club.players.get(name="Annie"), club.players.get(name="Ann"), "test")
    cluster.empty_broker()
    # A rebuild that a dead worker left half done.
    monkeypatch.setattr(upkeep, "BATCH_GAMES", 2)
    for _ in range(2):
        upkeep.next_work(club.pk).commit()
    cluster.start_worker()
    cluster.start_scheduler()
    counted(5)

    play(club, 1)
    for _ in range(3):
        send(REFRESH_TASK, club.pk)
    assert cluster.finished(upkeep.start_rebuild(club)).status == "done"
    counted(6)
