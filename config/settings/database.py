"""SQLite in the data directory, unless DATABASE_URL names another database."""

from typing import Any

from django.core.exceptions import ImproperlyConfigured

from .environment import DATA_DIR, env, make_data_dir

SQLITE_OPTIONS = {
    # Taking the write lock at BEGIN makes writers queue; taking it later makes them fail.
    "transaction_mode": "IMMEDIATE",
    "timeout": 30,
    # FULL syncs the log at every commit, so an acknowledged game survives a power cut.
    "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA journal_size_limit=67108864",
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
    options = SQLITE_OPTIONS if database["ENGINE"].endswith("sqlite3") else POSTGRESQL_OPTIONS
    return {
        "CONN_MAX_AGE": env.int("ZONGYANG_CONNECTION_SECONDS", default=600),
        "CONN_HEALTH_CHECKS": True,
        **database,
        "OPTIONS": {**options, **database.get("OPTIONS", {})},
    }


DATABASES = {"default": _database()}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
