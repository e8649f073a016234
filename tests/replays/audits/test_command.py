import json

import pytest
from django.core.management import CommandError, call_command

from replays.jobs.health import worker_is_alive
from replays.models.jobs import Job
from tests.records import record
from tests.replays.audits.helpers import FALSE_WIN
from tests.workers import PATIENCE_SECONDS


def test_a_clean_club_exits_with_0(store, capsys):
    store(record())
    call_command("audit", "riverside")
    assert "(done): games 1, hands 1, findings 0." in capsys.readouterr().out


def test_findings_are_printed_and_exit_with_1(store, capsys):
    false_win = {**FALSE_WIN, "claim": {"deltas": [-10, 30, -10, -10]}}
    game = store(record(false_win, players=["Ann", "[/bold]", "Cai", "Dan"]))
    with pytest.raises(SystemExit, match="1"):
        call_command("audit", "riverside", "--player", " ann ")
    report = capsys.readouterr().out
    assert f"Game {game.public_id}, hand 1: False win." in report
    assert ["[/bold]", "1", "30", "0", "30"] in [line.split() for line in report.splitlines()]


def test_json_is_the_audit_and_then_its_findings(store, capsys):
    store(record())
    with pytest.raises(SystemExit, match="1"):
        call_command("audit", "riverside", "--json", "--rules", '{"base_points": 2}')
    audit, finding = map(json.loads, capsys.readouterr().out.splitlines())
    assert (len(audit["standings"]), finding["kind"]) == (4, "score_changed")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["nowhere"], "no club"),
        (["riverside", "--season", "Never"], "no season"),
        (["riverside", "--player", "Nobody"], "no player"),
        (["riverside", "--rules", '{"base_point": 2}'], "base_points"),
        (["riverside", "--rules", "{"], "JSON"),
        (["riverside", "--date-from", "2026-02-01", "--date-to", "2026-01-01"], "before the first"),
    ],
)
def test_an_audit_that_cannot_run_exits_with_2(club, arguments, cause):
    with pytest.raises(CommandError, match=cause) as raised:
        call_command("audit", *arguments)
    assert raised.value.returncode == 2


def test_with_no_worker_it_gives_up_and_leaves_nothing_queued(club, settings):
    settings.JOB_LEASE_SECONDS = 0.3
    with pytest.raises(CommandError, match="No worker is running") as raised:
        call_command("audit", "riverside", "--workers")
    assert (raised.value.returncode, Job.objects.get().status) == (2, "failed")


def test_it_waits_for_a_worker_that_is_running(cluster, store, capsys, settings):
    settings.JOB_LEASE_SECONDS = PATIENCE_SECONDS  # The command waits for one lease.
    store(record())
    cluster.start_worker()
    cluster.wait_for(worker_is_alive)
    call_command("audit", "riverside", "--workers")
    assert "(done): games 1, hands 1, findings 0." in capsys.readouterr().out
