"""`manage.py restore`, on the files of a real service that was killed."""

import json
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing, suppress
from http.client import HTTPConnection
from types import SimpleNamespace

import pytest

from replays.restore.swap import BadBackup, checked_copy
from tests.databases import DATABASE, copy_migrated
from tests.records import record, reported
from tests.releases.pinned import RELEASES
from tests.serving import MANAGE, create_club, environment, family, running, serving
from tests.workers import wait_for

CLUB = "clubs/riverside/"
PASSWORD = "nine-gates-to-heaven"


def manage(folder, *arguments, typed=""):
    command = [sys.executable, MANAGE, *map(str, arguments)]
    return subprocess.run(command, env=environment(folder), input=typed, capture_output=True, text=True, check=False)


def restore(folder, backup):
    done = manage(folder, "restore", backup, "--noinput")
    assert done.returncode == 0, done.stderr
    return done.stdout


def column(database, query):
    with closing(sqlite3.connect(database)) as connection:
        return sorted(value for (value,) in connection.execute(query))


def call(port, token, method, path, body=None):
    headers = {"Content-Type": "application/json"} | ({"Authorization": f"Bearer {token}"} if token else {})
    with closing(HTTPConnection("127.0.0.1", port, timeout=60)) as client:
        client.request(method, path if path.startswith("/") else f"/api/v1/{path}", body and json.dumps(body), headers)
        response = client.getresponse()
        is_json = "json" in response.getheader("Content-Type", "")
        return response.status, json.load(response) if is_json else None


@pytest.fixture(scope="module")
def killed(tmp_path_factory):
    """A data folder with an early backup, a later one, and withdrawals after both."""
    folder = tmp_path_factory.mktemp("killed")
    made = SimpleNamespace(folder=folder, early=folder / "early", backup=folder / "later")
    copy_migrated(folder / DATABASE)
    made.owner = create_club(environment(folder))
    manage(folder, "backup", made.early)
    with serving(environment(folder, ZONGYANG_WORKERS="0")) as (process, port):

        def do(method, path, body=None):
            status, content = call(port, made.owner, method, path, body)
            assert status < 300, content
            return content

        do("PATCH", CLUB, {"is_public": True})
        game = do("POST", CLUB + "games/", record(reported(0), title="Before"))
        made.game, made.link = (
            game["id"],
            "/shared/" + do("POST", f"games/{game['id']}/share/")["url"].split("/shared/")[1],
        )
        made.erased = do("POST", CLUB + "games/", record(reported(2), players=["张三", "乙", "丙", "丁"]))
        lasting = f"games/{made.erased['id']}/share/"
        do("POST", lasting)
        made.invitation = do("POST", CLUB + "invitations/", {"role": "referee", "max_uses": 9})["secret"]
        for name in ("leaver", "demoted"):
            call(
                port,
                None,
                "POST",
                "invitations/accept/",
                {"secret": made.invitation, "username": name, "password": PASSWORD},
            )
        members = {each["username"]: each["id"] for each in do("GET", CLUB + "members/")["results"]}
        token = do("POST", CLUB + "tokens/", {"name": "Old app", "role": "owner"})
        made.token = token["token"]
        deleted, off = (do("POST", CLUB + "webhooks/", {"url": "https://app.invalid/"})["id"] for _ in range(2))
        manage(folder, "backup", made.backup)

        do("POST", f"{CLUB}players/{made.erased['players'][0]['id']}/erase/", {"reason": "They asked."})
        made.erased_bytes = b"".join(path.read_bytes() for path in folder.glob(f"{DATABASE}*"))
        do("POST", CLUB + "games/", record(reported(1), title="After"))
        do("PATCH", CLUB, {"is_public": False})
        do("POST", lasting, {"expires_at": None})
        do("PATCH", f"{CLUB}members/{members['demoted']}/", {"role": "viewer"})
        do("PATCH", f"{CLUB}webhooks/{off}/", {"enabled": False})
        for path in (f"members/{members['leaver']}/", f"tokens/{token['id']}/", f"webhooks/{deleted}/"):
            do("DELETE", CLUB + path)
        do("DELETE", f"games/{game['id']}/share/")
        made.while_running = manage(folder, "restore", made.backup, "--noinput")
        processes = family(process.pid)
        for pid in processes:
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
        wait_for(lambda: not processes & running().keys())
    assert (folder / f"{DATABASE}-wal").stat().st_size
    return made


@pytest.fixture
def folder(killed, tmp_path):
    return shutil.copytree(killed.folder, tmp_path / "data")


@pytest.mark.drill
def test_an_erased_name_leaves_the_databases_files_at_once(killed):
    assert ("张三".encode() in killed.erased_bytes, b"Before" in killed.erased_bytes) == (False, True)


@pytest.mark.drill
@pytest.mark.parametrize("wrong_one_first", [False, True])
def test_games_go_back_and_what_was_withdrawn_stays_so(killed, folder, wrong_one_first):
    assert killed.while_running.returncode == 1
    assert "Stop the service" in killed.while_running.stderr
    if wrong_one_first:
        restore(folder, killed.early)
    said = restore(folder, killed.backup)
    assert "may be back" not in said
    assert not list(folder.glob(f"{DATABASE}-*"))
    assert 3 in [column(each, "SELECT count(*) FROM games_game")[0] for each in folder.glob(f"replaced-*/{DATABASE}")]

    with serving(environment(folder, ZONGYANG_WORKERS="0")) as (_, port):

        def rows(name, *keys):
            return [
                [row[key] for key in keys] for row in call(port, killed.owner, "GET", f"{CLUB}{name}/")[1]["results"]
            ]

        assert rows("games", "title") == [[None], ["Before"]]
        erased = call(port, killed.owner, "GET", f"games/{killed.erased['id']}/")[1]
        assert ("张三" in str(erased), erased["totals"]) == (False, killed.erased["totals"])
        assert rows("members", "username", "role") == [["demoted", "viewer"]]
        assert rows("webhooks", "enabled") == [[False]]
        assert call(port, killed.token, "GET", CLUB)[0] == 401
        assert call(port, None, "GET", f"games/{killed.game}/")[0] == 404
        assert call(port, None, "GET", killed.link)[0] == 404
    assert column(folder / DATABASE, "SELECT count(*) FROM games_demotion") == [2]
    assert column(folder / DATABASE, "SELECT expires_at FROM games_sharelink") == [None]


@pytest.mark.drill
def test_an_older_database_takes_no_revocation_back(killed, folder):
    assert manage(folder, "backup", folder / "latest").returncode == 0
    for path in folder.glob(f"{DATABASE}*"):
        path.unlink()
    shutil.copy(killed.backup, folder / DATABASE)
    restore(folder, folder / "latest")
    assert column(folder / DATABASE, "SELECT name FROM games_token WHERE revoked_at IS NOT NULL") == ["Old app"]


@pytest.mark.drill
@pytest.mark.parametrize("newer", ["damaged", "missing", "another installation"])
def test_without_the_newer_database_nothing_is_removed_and_it_says_what_to_check(killed, folder, newer):
    for path in folder.glob(f"{DATABASE}*"):
        path.unlink()
    if newer == "damaged":
        (folder / DATABASE).write_bytes(b"\xff" * 8192)
    elif newer == "another installation":
        copy_migrated(folder / DATABASE)
        create_club(environment(folder))
    said = restore(folder, killed.backup)
    assert all(word in said for word in ("may be back", "Tokens", "Webhooks", "Share links", "Members", "erased"))
    assert column(folder / DATABASE, "SELECT role FROM games_membership") == ["referee", "referee"]


@pytest.mark.drill
def test_it_asks_first_and_upgrades_the_backup_of_an_earlier_release(folder, tmp_path):
    old = tmp_path / "old"
    old.write_bytes(RELEASES["1.0"].unpacked("zongyang.sqlite3"))
    before = (folder / DATABASE).read_bytes()
    assert manage(folder, "restore", old, typed="no\n").returncode == 1
    assert (folder / DATABASE).read_bytes() == before
    assert manage(folder, "restore", old, typed="yes\n").returncode == 0
    assert column(folder / DATABASE, "SELECT slug FROM games_club") == ["riverside", "teahouse"]
    assert old.read_bytes() == RELEASES["1.0"].unpacked("zongyang.sqlite3")


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("cut", "damaged"),
        ("torn", "damaged"),
        ("text", "no database"),
        ("empty", "not a database of"),
        ("later", "later release"),
    ],
)
def test_a_bad_backup_is_refused_with_its_cause(tmp_path, fault, cause):
    whole, backup = RELEASES["1.1"].unpacked("zongyang.sqlite3"), tmp_path / "backup"
    half = len(whole) // 2
    spoilt = {"cut": whole[:half], "torn": whole[:half] + bytes(half), "text": b"a,b\n" * 99, "empty": b""}
    backup.write_bytes(spoilt.get(fault, whole))
    if fault == "later":
        with closing(sqlite3.connect(backup)) as database, database:
            database.execute("INSERT INTO django_migrations (app, name, applied) VALUES ('games', '9999_next', '')")
    with pytest.raises(BadBackup, match=cause), checked_copy(backup, tmp_path / DATABASE):
        pass
    assert [path.name for path in tmp_path.iterdir()] == ["backup"]
