import json
import os
import re
import runpy
import socket
import sqlite3
import ssl
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from unittest import mock

import pytest
from celery import Celery
from django.core.exceptions import ImproperlyConfigured
from django.db import connection
from kombu.exceptions import OperationalError

from config.settings import environment
from config.settings.environment import BASE_DIR, stored_secret_key
from tests.workers import PATIENCE_SECONDS, database_url


def settings_under(**variables):
    """The settings as a process with these variables would read them."""
    read = {}
    with mock.patch.dict(os.environ, variables):
        for name in ("api", "core", "database", "jobs", "limits", "security"):
            read |= runpy.run_path(str(BASE_DIR / f"config/settings/{name}.py"), run_name=f"config.settings.{name}")
    return read


@pytest.fixture
def manage(tmp_path):
    """Run manage.py as an operator would, with tmp_path/data for its data."""

    def run(*arguments, stdin="", **variables):
        env = {"PATH": os.environ["PATH"], "ZONGYANG_DATA_DIR": str(tmp_path / "data"), **variables}
        command = [sys.executable, BASE_DIR / "manage.py", *arguments]
        return subprocess.run(command, env=env, input=stdin, capture_output=True, text=True, cwd=tmp_path)

    return run


def test_verify_needs_no_database_and_leaves_nothing(manage, tmp_path):
    record = {"players": list("ABCD"), "hands": [{"exhausted": True}]}
    done = manage("verify", "--json", "-", stdin=json.dumps(record))
    assert json.loads(done.stdout)["status"] == "verified"
    assert list(tmp_path.iterdir()) == []


@pytest.mark.drill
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
        ("CELERY_BROKER_URL", "sqla+postgresql://db.example.org/zongyang"),
    ],
)
def test_a_bad_setting_is_named(variable, value):
    with pytest.raises(ImproperlyConfigured, match=variable):
        settings_under(**{variable: value})


def test_a_command_reports_a_bad_setting_in_one_line(manage):
    done = manage("createclub", "riverside", ZONGYANG_DATA_DIR=__file__)
    [line] = done.stderr.splitlines()
    assert (done.returncode, "ZONGYANG_DATA_DIR" in line) == (1, True)


@pytest.mark.parametrize(("spelling", "code"), [("zh", "zh-hans"), ("zh_CN.UTF-8", "zh-hans"), ("EN-gb", "en")])
def test_settings_are_read_as_people_type_them(spelling, code):
    typed = {
        "ZONGYANG_LANGUAGE": spelling,
        "ALLOWED_HOSTS": "a.example, b.example ,",
        "ZONGYANG_CSRF_TRUSTED_ORIGINS": "https://a.example/, https://b.example",
    }
    read = settings_under(**typed)
    assert (read["LANGUAGE_CODE"], read["ALLOWED_HOSTS"]) == (code, ["a.example", "b.example"])
    assert read["CSRF_TRUSTED_ORIGINS"] == ["https://a.example", "https://b.example"]


def test_an_sqlite_that_is_too_old_is_named(monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    with pytest.raises(ImproperlyConfigured, match=r"SQLite 3\.35 or later"):
        settings_under(DATABASE_URL="")


def test_a_postgresql_database_that_is_not_utf8_is_refused(transactional_db, manage):
    if connection.vendor != "postgresql":
        pytest.skip("set DATABASE_URL to a PostgreSQL server")
    name = f"latin_{os.getpid()}"
    connection.cursor().execute(f"CREATE DATABASE {name} ENCODING 'LATIN1' LOCALE 'C' TEMPLATE template0")
    try:
        done = manage("serve", "--port=0", DATABASE_URL=database_url(NAME=name))
    finally:
        connection.cursor().execute(f"DROP DATABASE {name}")
    [line] = done.stderr.splitlines()
    assert (done.returncode, "LATIN1" in line, "UTF-8" in line) == (1, True, True)


def connect_to_broker(url):
    app = Celery(set_as_current=False)
    app.config_from_object(settings_under(CELERY_BROKER_URL=url), namespace="CELERY")
    with app.connection_for_write() as broker:
        broker.ensure_connection(max_retries=0).default_channel.queue_declare("zongyang")


@pytest.mark.parametrize("name", ["a;b", "50%41 +?#", "牌谱"])
def test_the_brokers_file_is_in_the_data_directory_whatever_its_name(tmp_path, monkeypatch, name):
    monkeypatch.setattr(environment, "DATA_DIR", tmp_path / name)
    connect_to_broker("")
    assert list(tmp_path.glob("**/*.sqlite3")) == [tmp_path / name / "broker.sqlite3"]


@pytest.mark.parametrize(
    ("host", "query", "is_trusted"),
    [
        ("127.0.0.1", "", False),
        ("127.0.0.1", "?ssl_cert_reqs=none", True),
        ("127.0.0.1", "?ssl_ca_certs={}", True),
        ("localhost", "?ssl_ca_certs={}", False),
    ],
)
def test_rediss_checks_the_certificate_unless_the_url_says_otherwise(tmp_path, host, query, is_trusted):
    certificate = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test"
    files = "-addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out cert.pem"
    subprocess.run(f"{certificate} {files}".split(), cwd=tmp_path, check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "cert.pem", tmp_path / "key.pem")

    def first_words():
        with listener, suppress(OSError), context.wrap_socket(listener.accept()[0], server_side=True) as client:
            return client.recv(100)

    listener = socket.create_server(("127.0.0.1", 0))
    listener.settimeout(PATIENCE_SECONDS)
    url = f"rediss://{host}:{listener.getsockname()[1]}/0{query.format(tmp_path / 'cert.pem')}"
    with ThreadPoolExecutor() as pool:
        heard = pool.submit(first_words)
        with pytest.raises(OperationalError):  # The listener hangs up.
            connect_to_broker(url)
    assert bool(heard.result()) == is_trusted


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
