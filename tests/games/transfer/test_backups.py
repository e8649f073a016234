import os
import subprocess
import sys
import threading

import pytest
from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import connection

from tests.records import record
from tests.transfers import fill, parsed, stored

embedded = pytest.mark.skipif(connection.vendor != "sqlite", reason="backs up the embedded database")


@embedded
@pytest.mark.django_db(transaction=True)
def test_a_backup_made_during_writes_restores(club, tmp_path):
    fill(club)
    writing, enough = threading.Event(), threading.Event()

    def write():
        while not enough.is_set():
            stored(club, record(players=["w", "x", "y", "z"], title=os.urandom(8).hex()))
            writing.set()
        connection.close()

    writer = threading.Thread(target=write)
    writer.start()
    try:
        assert writing.wait(30)
        call_command("backup", tmp_path / "zongyang.sqlite3")
    finally:
        enough.set()
        writer.join()
    assert [path.name for path in tmp_path.iterdir()] == ["zongyang.sqlite3"]

    environment = {name: value for name, value in os.environ.items() if name != "DJANGO_SETTINGS_MODULE"}
    restored = subprocess.run(
        [sys.executable, "-m", "config", "exportgames", "riverside"],
        env=environment | {"ZONGYANG_DATA_DIR": str(tmp_path)},
        cwd=settings.BASE_DIR,
        capture_output=True,
        check=True,
    )
    games = {line["game"]["id"]: line["game"] for line in parsed(restored.stdout) if line["type"] == "game"}
    assert len(games) > 10
    assert set(games) == set(club.games.order_by("pk").values_list("public_id", flat=True)[: len(games)])
    assert all(game["draft"] or game["revisions"][-1]["verdicts"] for game in games.values())


@embedded
@pytest.mark.django_db(transaction=True)
def test_a_backup_overwrites_nothing_unasked(tmp_path):
    (target := tmp_path / "old").write_text("precious")
    for arguments, refusal in (
        ([target], "exists"),
        ([connection.settings_dict["NAME"], "--force"], "the database itself"),
        ([tmp_path / "no" / "folder"], "No backup was made"),
    ):
        with pytest.raises(CommandError, match=refusal):
            call_command("backup", *arguments)
    assert target.read_text() == "precious"
    call_command("backup", tmp_path)
    assert next(tmp_path.glob("zongyang-*.sqlite3")).stat().st_mode & 0o077 == 0


def test_postgresql_is_sent_to_its_own_tools(tmp_path, monkeypatch):
    monkeypatch.setattr(connection, "vendor", "postgresql")
    with pytest.raises(CommandError, match="pg_dump"):
        call_command("backup", tmp_path)
