"""Clubs, and a client for each kind of caller."""

import gc
from itertools import count

import pytest
from django.contrib.contenttypes.management import create_contenttypes
from django.db import connection
from django.db.models.signals import post_migrate
from django.utils import translation
from hypothesis import settings
from rest_framework.test import APIClient

from games.clubs.access import Actor
from games.clubs.tokens import issue_token
from games.models import Club, Membership, Role, User
from tests.databases import copy_migrated
from tests.effort import how_many

pytest_plugins = ["tests.workers", "tests.serving"]

# The same examples on every run, however busy the machine is.
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=how_many(20, 100))
settings.load_profile("seeded")

PASSWORD = "nine-gates-to-heaven"


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Mark the drills of real workers and browsers, and the tests that are worth running again on another database."""
    for item in items:
        if {"cluster", "browser"} & set(item.fixturenames) and not item.get_closest_marker("main_flow"):
            item.add_marker("drill")
        if "browser" in item.fixturenames or item.get_closest_marker("one_database"):
            continue
        if {"db", "transactional_db", "live_server"} & set(item.fixturenames) or item.get_closest_marker("django_db"):
            item.add_marker("database")


def pytest_collection_finish():
    """Keep the collector from walking every imported module and collected test again and again."""
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_protocol(item, nextitem):
    """CPython maps and unmaps 16 kB whenever a call crosses the end of its stack of frames, which took a tenth of the
    suite's time. A frame that claims half a megabyte makes it map a whole one, with room for all the test's calls.
    """

    def run():
        return item.config.pluginmanager.get_plugin("runner").pytest_runtest_protocol(item, nextitem)

    run.__code__ = run.__code__.replace(co_stacksize=1 << 16)
    return run()


@pytest.fixture(scope="session")
def django_db_setup(request, django_test_environment, django_db_modify_db_settings):
    if connection.vendor == "sqlite":
        connection.settings_dict["NAME"] = connection.settings_dict["TEST"]["NAME"]
        copy_migrated(connection.settings_dict["NAME"])
    else:
        request.getfixturevalue("django_db_setup")
    # The service uses neither of these tables, and each flush would fill them again.
    post_migrate.disconnect(dispatch_uid="django.contrib.auth.management.create_permissions")
    post_migrate.disconnect(create_contenttypes)


@pytest.fixture(autouse=True)
def _default_language():
    """A request leaves its language active in the thread that served it."""
    yield
    translation.deactivate()


@pytest.fixture
def club(db):
    return Club.objects.create(slug="riverside", name="Riverside")


@pytest.fixture
def public_club(db):
    return Club.objects.create(slug="teahouse", name="Teahouse", is_public=True)


@pytest.fixture
def other_club(db):
    return Club.objects.create(slug="hilltop", name="Hilltop")


@pytest.fixture
def actor():
    return Actor.operator()


@pytest.fixture
def member(db):
    """member(club, role) makes a user who holds that role."""
    numbers = count(1)

    def make(club, role):
        user = User.objects.create_user(f"{role}{next(numbers)}", password=PASSWORD)
        Membership.objects.create(club=club, user=user, role=role)
        return user

    return make


@pytest.fixture
def client_for(db):
    """client_for(club, role) makes an API client with an app's token, named after the role."""

    def make(club, role):
        _, secret = issue_token(club, Actor.operator(), name=str(role), role=role)
        client = APIClient()
        client.credentials(HTTP_AUTHORIZATION=f"Bearer {secret}")
        client.secret = secret
        return client

    return make


@pytest.fixture
def viewer(club, client_for):
    return client_for(club, Role.VIEWER)


@pytest.fixture
def recorder(club, client_for):
    return client_for(club, Role.RECORDER)


@pytest.fixture
def referee(club, client_for):
    return client_for(club, Role.REFEREE)


@pytest.fixture
def owner(club, client_for):
    return client_for(club, Role.OWNER)


@pytest.fixture
def outsider(other_club, client_for):
    """The owner of another club."""
    return client_for(other_club, Role.OWNER)


@pytest.fixture
def anonymous():
    return APIClient()
