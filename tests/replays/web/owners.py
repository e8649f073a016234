"""A fixture for the conftest of each package whose pages are tested as the club's owner."""

import pytest


@pytest.fixture
def client(client, club, member):
    client.user = member(club, "owner")
    client.force_login(client.user)
    return client
