"""The real service on the test database, while it is killed or loses that database."""

import json
import os
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from functools import partial
from http.client import HTTPException
from itertools import count

import pytest
from django.db import connection

from games.clubs.tokens import issue_token
from games.models import Role
from tests.records import record
from tests.relay import Relay
from tests.serving import family, health, request, running
from tests.workers import QUICK_JOBS, database_url, wait_for

CLUB = "clubs/riverside/"

pytestmark = pytest.mark.drill


@pytest.fixture
def token(transactional_db, club, actor, service_env):
    service_env |= QUICK_JOBS | {"DATABASE_URL": database_url()}
    return issue_token(club, actor, name="Test", role=Role.OWNER)[1]


@pytest.fixture
def relay(token, service_env):
    host, port = connection.settings_dict["HOST"], connection.settings_dict["PORT"]
    if connection.vendor != "postgresql" or not host or host.startswith("/"):
        pytest.skip("only a database on a TCP port can be cut off: set DATABASE_URL to a PostgreSQL server")
    with closing(Relay(host, int(port or 5432))) as relay:
        service_env["DATABASE_URL"] = database_url(HOST="127.0.0.1", PORT=relay.port)
        yield relay


def games_on_the_board(api):
    def current():
        board = api(f"{CLUB}leaderboard/")[1]
        return board["freshness"]["is_current"] and board

    return [row["games"] for row in wait_for(current, pause=0.1)["results"]]


def test_every_acknowledged_game_survives_a_kill_of_the_whole_service(token, serve):
    connection.close()  # Otherwise SQLite would have a survivor, and no log to recover.
    service, port = serve(0)
    api = partial(request, port, token)
    processes, numbers, acknowledged = family(service.pid), count(), []

    def upload_until_cut_off():
        for number in numbers:
            game = record(title=f"Game {number}")
            try:
                status, answer = api(f"{CLUB}games/", game)
            except (OSError, HTTPException):
                return game
            assert status == 201, answer
            acknowledged.append(answer)

    with ThreadPoolExecutor(6) as pool:
        uploads = [pool.submit(upload_until_cut_off) for _ in range(6)]
        try:
            wait_for(lambda: len(acknowledged) >= 30 or any(upload.done() for upload in uploads))
        finally:
            for pid in sorted(processes, key=service.pid.__ne__):
                with suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)
    unanswered = [upload.result() for upload in uploads]
    assert len(acknowledged) >= 30
    wait_for(lambda: not processes & running().keys(), pause=0.1)

    serve(port)
    for sent in acknowledged:
        status, kept = api(f"games/{sent['id']}/")
        assert (status, kept["record"], kept["verdict"]) == (200, sent["record"], sent["verdict"])
    assert {api(f"{CLUB}games/", game)[0] for game in unanswered} <= {200, 201}
    total = len(acknowledged) + len(unanswered)
    assert games_on_the_board(api) == [total] * 4
    path = f"{CLUB}audits/{api(f'{CLUB}audits/', {})[1]['id']}/"
    wait_for(lambda: api(path)[1]["finished_at"], pause=0.1)
    audit = api(path)[1]
    assert (audit["status"], audit["games_checked"], audit["findings"]) == ("done", total, {})


def test_with_the_database_down_the_api_answers_503_and_recovers_by_itself(relay, token, serve, capfd):
    service, port = serve(0)
    api = partial(request, port, token)
    assert api(f"{CLUB}games/", record(title="Before"))[0] == 201
    processes, log = family(service.pid), []

    with relay.down():
        for path, body in ((f"{CLUB}games/", record(title="During")), (f"{CLUB}leaderboard/", None)):
            status, problem = api(path, body)
            assert (status, problem["code"]) == (503, "database_unavailable")
        assert health(port) is None
        wait_for(lambda: log.append(capfd.readouterr().err) or "replays.sweep_jobs" in "".join(log), pause=0.1)

    assert api(f"{CLUB}games/", record(title="After"))[0] == 201
    assert games_on_the_board(api) == [2] * 4
    assert family(service.pid) == processes


def test_two_imports_in_one_club_do_not_stop_another_clubs_leaderboard(token, other_club, actor, service_env, serve):
    service_env |= {"ZONGYANG_WORKERS": "2", "ZONGYANG_JOB_TURN_SECONDS": "0.2", "ZONGYANG_JOB_LEASE_SECONDS": "20"}
    _, port = serve(0)
    api = partial(request, port, token)
    neighbour = partial(request, port, issue_token(other_club, actor, name="Test", role=Role.OWNER)[1])
    line = json.dumps(record(title="TITLE"))
    files = ["\n".join(line.replace("TITLE", f"{name} {number}") for number in range(10_000)) for name in "ab"]
    imports = [f"{CLUB}imports/{api(f'{CLUB}imports/', file)[1]['id']}/" for file in files]

    def statuses():
        return [api(path)[1]["status"] for path in imports]

    wait_for(lambda: statuses() == ["running"] * 2, pause=0.1)
    assert neighbour("clubs/hilltop/games/", record())[0] == 201
    wait_for(lambda: neighbour("clubs/hilltop/leaderboard/")[1]["results"], pause=0.1)
    assert statuses() == ["running"] * 2


def test_an_audit_works_through_pgbouncer_in_transaction_mode(token, service_env, serve):
    if not (port := os.environ.get("TEST_PGBOUNCER_PORT")):
        pytest.skip("set TEST_PGBOUNCER_PORT to test through PgBouncer")
    service_env["DATABASE_URL"] = database_url(HOST="127.0.0.1", PORT=port)
    api = partial(request, serve(0)[1], token)
    for number in range(5):
        assert api(f"{CLUB}games/", record(title=f"Game {number}"))[0] == 201
    path = f"{CLUB}audits/{api(f'{CLUB}audits/', {})[1]['id']}/"
    wait_for(lambda: api(path)[1]["finished_at"], pause=0.1)
    audit = api(path)[1]
    assert (audit["status"], audit["games_checked"]) == ("done", 5)


def test_workers_go_on_when_the_brokers_file_is_lost_under_them(token, serve, tmp_path):
    def delete(path):
        for file in tmp_path.glob(f"{path.name}*"):
            file.unlink()

    def overwrite(path):
        for file in (path, tmp_path / f"{path.name}-wal"):
            with file.open("r+b") as opened:
                opened.write(b"x" * file.stat().st_size)

    def empty(path):
        path.write_bytes(b"")

    api = partial(request, serve(0)[1], token)
    for games, harm in enumerate((delete, overwrite, empty), 1):
        harm(tmp_path / "broker.sqlite3")
        assert api(f"{CLUB}games/", record(title=harm.__name__))[0] == 201
        assert games_on_the_board(api) == [games] * 4
