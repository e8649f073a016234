"""Release 1.0's database, upgraded once, and a copy of it for each test. It is apart from the suite's own database."""

import shutil
import sqlite3
import uuid
from contextlib import ExitStack, closing, contextmanager, nullcontext

import pytest
from django.conf import global_settings
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import connection, connections, transaction
from django.db.migrations.executor import MigrationExecutor
from django.test import Client

from tests.release_1_0.pinned import pinned, unpacked

RELEASED_MIGRATIONS = [("games", "0001_initial"), ("replays", "0001_initial"), ("sessions", "0001_initial")]


@contextmanager
def connected_to(name):
    def switch(to):
        connections.close_all()
        if connection.vendor == "postgresql":
            connection.close_pool()
        connection.settings_dict["NAME"] = to

    before = connection.settings_dict["NAME"]
    switch(str(name))
    try:
        yield
    finally:
        switch(before)


@contextmanager
def postgresql_database(template="template0"):
    name = f"test_release_{uuid.uuid4().hex}"
    with connection._nodb_cursor() as cursor:
        cursor.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
    try:
        yield name
    finally:
        with connection._nodb_cursor() as cursor:
            cursor.execute(f"DROP DATABASE {name} WITH (FORCE)")


def load_into_postgresql(path):
    """Make release 1.0's tables, and copy every row of the SQLite file into them."""
    state = MigrationExecutor(connection).migrate(RELEASED_MIGRATIONS)
    models = [
        model
        for model in state.apps.get_models(include_auto_created=True)
        if model._meta.app_label in dict(RELEASED_MIGRATIONS)
    ]
    with closing(sqlite3.connect(path)) as source, transaction.atomic(), connection.cursor() as cursor:
        for model in models:
            table = model._meta.db_table
            rows = source.execute(f"SELECT * FROM {table}")
            columns = ", ".join(f'"{column[0]}"' for column in rows.description)
            # COPY parses each value as its column's type, which covers SQLite's booleans, times and JSON.
            with cursor.copy(f"COPY {table} ({columns}) FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
        for statement in connection.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)


@pytest.fixture(scope="session")
def upgraded_template(tmp_path_factory, django_db_blocker):
    path = tmp_path_factory.mktemp("release") / "zongyang.sqlite3"
    path.write_bytes(unpacked("zongyang.sqlite3"))
    if connection.vendor == "sqlite":
        with django_db_blocker.unblock(), connected_to(path):
            call_command("migrate", verbosity=0)
        yield path
        return
    with ExitStack() as stack:
        with django_db_blocker.unblock():
            name = stack.enter_context(postgresql_database())
            with connected_to(name):
                load_into_postgresql(path)
                call_command("migrate", verbosity=0)
        yield name
        with django_db_blocker.unblock():
            stack.close()


@pytest.fixture
def upgraded(upgraded_template, tmp_path, settings, django_db_blocker):
    settings.SECRET_KEY = pinned("known")["secret_key"]
    settings.PASSWORD_HASHERS = global_settings.PASSWORD_HASHERS
    # The stored answers are as old as the fixture.
    settings.IDEMPOTENCY_DAYS = 36500
    with django_db_blocker.unblock():
        if connection.vendor == "sqlite":
            copy = nullcontext(shutil.copy(upgraded_template, tmp_path))
        else:
            copy = postgresql_database(upgraded_template)
        with copy as name, connected_to(name):
            yield


@pytest.fixture
def call(upgraded):
    """call(path) is a GET with one of the stored tokens, and call(path, body) a POST."""

    def request(path, body=None, caller="owner", headers=None):
        token = {"Authorization": f"Bearer {pinned('known')['tokens'][caller]}"} if caller else {}
        sent = {"Accept-Language": "en", **token, **(headers or {})}
        return client.generic("GET" if body is None else "POST", path, body or "", "application/json", headers=sent)

    client = Client()
    return request
