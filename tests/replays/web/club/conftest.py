import pytest


@pytest.fixture
def client(client, club, member):
    """Signed in as the club's owner."""
    client.user = member(club, "owner")
    client.force_login(client.user)
    return client
