import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from config.settings.environment import BASE_DIR, stored_secret_key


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
    [("ZONGYANG_MAX_HANDS", "many"), ("DATABASE_URL", "db.example.org"), ("ZONGYANG_DATA_DIR", __file__)],
)
def test_a_bad_setting_is_named_in_one_line(manage, variable, value):
    done = manage("createclub", "riverside", **{variable: value})
    [line] = done.stderr.splitlines()
    assert done.returncode == 1
    assert variable in line


def test_processes_that_start_together_agree_on_the_key(tmp_path):
    with ThreadPoolExecutor(8) as pool:
        keys = set(pool.map(stored_secret_key, [tmp_path / "secret-key"] * 8))
    assert [len(key) > 50 for key in keys] == [True]
    assert [path.name for path in tmp_path.iterdir()] == ["secret-key"]


def test_commits_are_durable(db):
    expected = {
        "sqlite": {"PRAGMA journal_mode": "wal", "PRAGMA synchronous": 2},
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
