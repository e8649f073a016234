"""SQLite in the data directory, unless DATABASE_URL names another database."""

import sqlite3
from pathlib import Path
from typing import Any

from django.core.exceptions import ImproperlyConfigured

from .environment import DATA_DIR, STATELESS, env, make_data_dir

# The first with RETURNING.
OLDEST_SQLITE = (3, 35)
SQLITE_PRAGMAS = (
    "journal_mode=WAL",
    # Sync the log at every commit, so that an acknowledged game survives a power cut.
    "synchronous=FULL",
    # On macOS a plain sync leaves the data in the drive's cache. Other systems ignore this.
    "fullfsync=ON",
    # The size to which the log shrinks again after a long read has made it grow.
    "journal_size_limit=8388608",
    # Overwrite what is deleted, so that an erased name stays in no free page of the file or of a backup.
    "secure_delete=ON",
)
SQLITE_OPTIONS = {
    # Taking the write lock at BEGIN makes writers queue; taking it later makes them fail.
    "transaction_mode": "IMMEDIATE",
    "timeout": 30,
    "init_command": "; ".join(f"PRAGMA {pragma}" for pragma in SQLITE_PRAGMAS),
}
POSTGRESQL_OPTIONS = {"connect_timeout": 5}


def _database() -> dict[str, Any]:
    database: dict[str, Any]
    if url := env.str("DATABASE_URL", default=""):
        if not url.startswith(("postgres://", "postgresql://", "sqlite://")):
            raise ImproperlyConfigured("DATABASE_URL must start with postgres:// or sqlite://.")
        database = env.db_url_config(url)
    else:
        make_data_dir()
        database = {"ENGINE": "django.db.backends.sqlite3", "NAME": str(DATA_DIR / "zongyang.sqlite3")}
    is_sqlite = database["ENGINE"].endswith("sqlite3")
    if is_sqlite and not STATELESS and sqlite3.sqlite_version_info < OLDEST_SQLITE:
        raise ImproperlyConfigured(
            f"SQLite 3.35 or later is needed, and this Python has {sqlite3.sqlite_version}. "
            "Install a newer one, or set DATABASE_URL to a PostgreSQL database."
        )
    return {
        "CONN_MAX_AGE": env.int("ZONGYANG_CONNECTION_SECONDS", default=600),
        "CONN_HEALTH_CHECKS": True,
        **database,
        "ENGINE": "config.sqlite3" if is_sqlite else "config.postgresql",
        "OPTIONS": {**(SQLITE_OPTIONS if is_sqlite else POSTGRESQL_OPTIONS), **database.get("OPTIONS", {})},
    }


DATABASES = {"default": _database()}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

BACKUP_DIR = Path(env.str("ZONGYANG_BACKUP_DIR", default="") or DATA_DIR / "backups").expanduser().resolve()
BACKUPS_KEPT: int = env.int("ZONGYANG_BACKUPS_KEPT", default=7)
