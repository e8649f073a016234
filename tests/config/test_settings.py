import json
import os
import re
import runpy
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.db import connection

from config.settings.environment import BASE_DIR, stored_secret_key

PRINT_SETTINGS = """
import json, config.settings as s
print(json.dumps({name: getattr(s, name) for name in dir(s) if name.isupper()}, default=str))
"""


def settings_under(environment, checkout):
    """Django's settings in a new process that has only these variables."""
    kept = {name: os.environ[name] for name in ("PATH", "LD_LIBRARY_PATH") if name in os.environ}
    command = [sys.executable, "-B", "-c", PRINT_SETTINGS]
    return json.loads(subprocess.check_output(command, env=kept | environment, cwd=checkout))


@pytest.fixture
def manage(tmp_path):
    """Run manage.py as an operator would, with tmp_path/data for its data."""

    def run(*arguments, stdin="", **variables):
        environment = {"PATH": os.environ["PATH"], "ZONGYANG_DATA_DIR": str(tmp_path / "data"), **variables}
        command = [sys.executable, BASE_DIR / "manage.py", *arguments]
        return subprocess.run(command, env=environment, input=stdin, capture_output=True, text=True, cwd=tmp_path)

    return run


def test_verify_needs_no_database_and_leaves_nothing(manage, tmp_path):
    record = {"players": list("ABCD"), "hands": [{"exhausted": True}]}
    done = manage("verify", "--json", "-", stdin=json.dumps(record))
    assert json.loads(done.stdout)["status"] == "verified"
    assert list(tmp_path.iterdir()) == []


def test_createclub_works_before_the_first_serve(manage, tmp_path):
    done = manage("createclub", "riverside", "--json")
    assert json.loads(done.stdout)["token"].startswith("zy_")
    assert (tmp_path / "data/secret-key").stat().st_mode & 0o077 == 0


def test_the_documented_production_settings_pass_the_deployment_check(manage):
    done = manage("check", "--deploy", "--fail-level=WARNING", ZONGYANG_HTTPS="true", ALLOWED_HOSTS="mahjong.example")
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize(
    ("variable", "value"),
    [
        ("ZONGYANG_MAX_HANDS", "many"),
        ("ZONGYANG_WORKERS", "-1"),
        ("ZONGYANG_WEB_THREADS", "0"),
        ("ZONGYANG_LANGUAGE", "fr"),
        ("ZONGYANG_LOG_LEVEL", "loud"),
        ("DATABASE_URL", "db.example.org"),
        ("ZONGYANG_DATA_DIR", __file__),
    ],
)
def test_a_bad_setting_is_named_in_one_line(manage, variable, value):
    done = manage("createclub", "riverside", **{variable: value})
    [line] = done.stderr.splitlines()
    assert done.returncode == 1
    assert variable in line


@pytest.mark.parametrize(("spelling", "code"), [("zh", "zh-hans"), ("zh_CN.UTF-8", "zh-hans"), ("EN-gb", "en")])
def test_settings_are_read_as_people_type_them(tmp_path, spelling, code):
    typed = {
        "ZONGYANG_DATA_DIR": str(tmp_path),
        "ZONGYANG_LANGUAGE": spelling,
        "ALLOWED_HOSTS": "a.example, b.example ,",
        "ZONGYANG_CSRF_TRUSTED_ORIGINS": "https://a.example/, https://b.example",
    }
    read = settings_under(typed, BASE_DIR)
    assert (read["LANGUAGE_CODE"], read["ALLOWED_HOSTS"]) == (code, ["a.example", "b.example"])
    assert read["CSRF_TRUSTED_ORIGINS"] == ["https://a.example", "https://b.example"]


def test_an_sqlite_that_is_too_old_is_named(monkeypatch):
    monkeypatch.delenv("DATABASE_URL", raising=False)
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    with pytest.raises(ImproperlyConfigured, match=r"SQLite 3\.35 or later"):
        runpy.run_path(str(BASE_DIR / "config/settings/database.py"), run_name="config.settings.database")


def test_processes_that_start_together_agree_on_the_key(tmp_path):
    with ThreadPoolExecutor(8) as pool:
        keys = set(pool.map(stored_secret_key, [tmp_path / "secret-key"] * 8))
    assert [len(key) > 50 for key in keys] == [True]
    assert [path.name for path in tmp_path.iterdir()] == ["secret-key"]


def test_commits_are_durable(db):
    expected = {
        "sqlite": {"PRAGMA journal_mode": "wal", "PRAGMA synchronous": 2, "PRAGMA fullfsync": 1},
        "postgresql": {"SHOW synchronous_commit": "on"},
    }
    with connection.cursor() as cursor:
        for query, value in expected[connection.vendor].items():
            cursor.execute(query)
            assert cursor.fetchone() == (value,)


def test_every_variable_is_documented():
    def variables(paths):
        return {name for path in paths for name in re.findall(r"ZONGYANG_[A-Z_]+\b", path.read_text())}

    undocumented = variables(BASE_DIR.glob("config/settings/*.py")) - variables(BASE_DIR.glob("docs/**/*.md"))
    assert undocumented == {"ZONGYANG_STATELESS"}
