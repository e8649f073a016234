"""An empty SQLite database, migrated once and then copied. `.pytest_cache` keeps it until a migration changes."""

import fcntl
import hashlib
import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

import django

from tests.examples import ROOT

KEPT = ROOT / ".pytest_cache/databases"
DATABASE = "zongyang.sqlite3"


def copy_migrated(destination):
    shutil.copyfile(_migrated(), destination)


@cache
def _migrated():
    digest = hashlib.sha256(f"{django.__version__} {sqlite3.sqlite_version}".encode())
    for source in sorted(ROOT.glob("*/migrations/*.py")):
        digest.update(source.name.encode() + source.read_bytes())
    path = KEPT / f"{digest.hexdigest()}.sqlite3"
    KEPT.mkdir(parents=True, exist_ok=True)
    with (KEPT / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not path.exists():
            _migrate(path)
    return path


def _migrate(path):
    with tempfile.TemporaryDirectory(dir=KEPT) as folder:
        env = os.environ | {"DATABASE_URL": "", "ZONGYANG_DATA_DIR": folder}
        command = [sys.executable, ROOT / "manage.py", "migrate", "--settings=config.settings", "--skip-checks", "-v0"]
        subprocess.run(command, env=env, check=True)
        Path(folder, DATABASE).rename(path)
