"""Starting the real service on what a kill, a damaged file or a full disk has left."""

import resource
import sqlite3
import subprocess
import sys
from contextlib import closing
from functools import partial

import pytest

from tests.records import record
from tests.serving import MANAGE, create_club, request, unused_port
from tests.workers import wait_for

pytestmark = pytest.mark.drill

MB = 1 << 20
# Killed where Django has applied a migration and not yet recorded it.
KILLED_MIGRATION = """
import os, signal, sys
from django.db.migrations.executor import MigrationExecutor
from config.cli import main

record = MigrationExecutor.record_migration
MigrationExecutor.record_migration = lambda self, migration: (
    os.kill(os.getpid(), signal.SIGKILL) if migration.app_label == "replays" else record(self, migration)
)
sys.argv = ["manage.py", "migrate", "--skip-checks"]
main()
"""
NO_FREE_SPACE = """
import shutil, sys, types
from config.cli import main

shutil.disk_usage = lambda path: types.SimpleNamespace(free=0)
sys.argv = ["manage.py", "serve", "--port=0"]
main()
"""


def tables(path):
    with closing(sqlite3.connect(path)) as database:
        return [name for (name,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]


def test_a_killed_migration_leaves_nothing_and_a_damaged_broker_is_replaced(service_env, serve, tmp_path):
    killed = subprocess.run([sys.executable, "-c", KILLED_MIGRATION], env=service_env, cwd=MANAGE.parent)
    assert killed.returncode == -9
    assert tables(tmp_path / "zongyang.sqlite3") == []
    (tmp_path / "broker.sqlite3").write_bytes(b"not a database" * 1000)

    serve(0)
    assert "message" in tables(tmp_path / "broker.sqlite3")
    [backup] = wait_for(lambda: list(tmp_path.glob("backups/*.sqlite3")), pause=0.1)
    assert "games_game" in tables(backup)


def test_of_two_that_start_together_one_gets_the_port(service_env):
    command = [sys.executable, MANAGE, "serve", "--no-demo", f"--port={unused_port()}"]
    start = partial(subprocess.Popen, command, env=service_env, stderr=subprocess.PIPE, text=True)
    with start() as first, start() as second:
        try:
            [loser] = wait_for(lambda: [each for each in (first, second) if each.poll() is not None], pause=0.1)
            assert "already in use" in loser.stderr.read()
        finally:
            first.kill()
            second.kill()


def test_an_upload_that_does_not_fit_on_the_disk_is_told_so(service_env, serve):
    service_env["ZONGYANG_WORKERS"] = "0"
    # No file can grow past this size, which needs no privilege, unlike mounting a small disk.
    _, port = serve(0, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4 * MB, 4 * MB)))
    token = create_club(service_env)
    status, problem = request(port, token, "clubs/riverside/imports/", b"\n" * 6 * MB)
    assert (status, problem["code"]) == (503, "disk_full")
    assert request(port, token, "clubs/riverside/games/", record())[0] == 201


def test_a_start_on_a_full_disk_says_so(service_env, tmp_path):
    no_growth = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (1024, 1024))
    command = [sys.executable, "-B", "-c", NO_FREE_SPACE]
    ended = subprocess.run(
        command, env=service_env, cwd=MANAGE.parent, preexec_fn=no_growth, stderr=subprocess.PIPE, text=True
    )
    assert ended.returncode == 1
    assert ended.stderr.endswith(f"The disk that holds {tmp_path} is full.\n")
