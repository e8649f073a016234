"""Each release's database, upgraded once, and a copy of it for each test, apart from the suite's own database."""

import shutil
import sqlite3
import uuid
from contextlib import ExitStack, closing, contextmanager, nullcontext
from functools import cache

import pytest
from django.conf import global_settings
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import connection, connections, transaction
from django.db.migrations.executor import MigrationExecutor
from django.test import Client

from tests.releases.pinned import RELEASES


@contextmanager
def connected_to(name):
    def switch(to):
        connections.close_all()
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


def load_into_postgresql(path, release):
    """Make the release's tables, and copy every row of the SQLite file into them."""
    migrations = release.migrations | {"sessions": "0001_initial"}
    state = MigrationExecutor(connection).migrate(list(migrations.items()))
    models = [
        model for model in state.apps.get_models(include_auto_created=True) if model._meta.app_label in migrations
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


@contextmanager
def database_of(release, folder):
    """Gives the name of a database as the release left it."""
    path = folder / "zongyang.sqlite3"
    path.write_bytes(release.unpacked("zongyang.sqlite3"))
    if connection.vendor == "sqlite":
        yield path
        return
    with postgresql_database() as name:
        with connected_to(name):
            load_into_postgresql(path, release)
        yield name


@pytest.fixture(scope="session", params=RELEASES)
def release(request):
    return RELEASES[request.param]


@pytest.fixture(scope="session")
def template_of(tmp_path_factory, django_db_blocker):
    """Kept by release here, since pytest's own cache goes wrong where a module chooses one release."""

    @cache
    def upgrade(release_name):
        with django_db_blocker.unblock():
            name = stack.enter_context(database_of(RELEASES[release_name], tmp_path_factory.mktemp("release")))
            with connected_to(name):
                call_command("migrate", verbosity=0)
        return name

    with ExitStack() as stack:
        yield upgrade
        with django_db_blocker.unblock():
            stack.close()


@pytest.fixture
def upgraded_template(release, template_of):
    return template_of(release.name)


@pytest.fixture
def upgraded(release, upgraded_template, tmp_path, settings, django_db_blocker):
    settings.SECRET_KEY = release.known["secret_key"]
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
def call(release, upgraded):
    """call(path) is a GET with one of the stored tokens, and call(path, body) a POST."""

    def request(path, body=None, caller="owner", headers=None):
        token = {"Authorization": f"Bearer {release.known['tokens'][caller]}"} if caller else {}
        sent = {"Accept-Language": "en", **token, **(headers or {})}
        return client.generic("GET" if body is None else "POST", path, body or "", "application/json", headers=sent)

    client = Client()
    return request
