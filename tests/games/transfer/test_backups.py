import os
import subprocess
import sys
import threading
from datetime import timedelta
from types import SimpleNamespace

import pytest
from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import connection
from django.utils import timezone

from games.transfer import backups
from replays.web.templatetags.dates import moment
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


@pytest.fixture
def back_up_after(transactional_db, settings, tmp_path, monkeypatch):
    """back_up_after(hours) moves the clock, runs the daily task, and gives the ages of the backups in hours."""
    settings.BACKUP_DIR, settings.BACKUPS_KEPT = tmp_path, 2
    clock = SimpleNamespace(now=timezone.now().replace(microsecond=0))
    monkeypatch.setattr(timezone, "now", lambda: clock.now)

    def run(hours):
        clock.now += timedelta(hours=hours)
        backups.make_daily_backup()
        return sorted((clock.now - made) / timedelta(hours=1) for made in backups.daily_backups().values())

    return run


@embedded
def test_daily_backups_rotate_and_spare_other_files(back_up_after, tmp_path):
    by_hand, abandoned = tmp_path / "zongyang-20200101T000000Z.sqlite3", tmp_path / "zongyang-daily-x.partial"
    by_hand.touch()
    abandoned.touch()
    os.utime(abandoned, (0, 0))
    assert [back_up_after(hours) for hours in (0, 23, 1, 24)] == [[0], [23], [0, 24], [0, 24]]
    assert (by_hand.exists(), abandoned.exists()) == (True, False)


@embedded
def test_backups_go_on_after_the_clock_is_set_back(back_up_after):
    assert [back_up_after(hours) for hours in (0, -8, -992, 1)] == [[0], [-8], [-1000, 0], [-999, 1]]


@embedded
def test_a_backup_that_would_fill_the_disk_is_not_made_and_the_old_ones_stay(back_up_after, monkeypatch):
    back_up_after(0)
    before = backups.daily_backups()
    monkeypatch.setattr(backups.shutil, "disk_usage", lambda path: SimpleNamespace(free=1000))
    with pytest.raises(OSError, match="too little space"):
        back_up_after(24)
    assert backups.daily_backups() == before


@embedded
def test_only_an_owner_is_shown_the_last_backup(back_up_after, club, member, client):
    def page(role):
        client.force_login(member(club, role))
        return client.get(f"/clubs/{club.slug}/settings/").text

    assert "No backup has been made" in page("owner")
    back_up_after(0)
    made = f"was made at {moment(timezone.now().astimezone(club.zone))}"
    assert (made in page("owner"), made in page("referee")) == (True, False)
