"""Release 1.0 did not record who made a token, so the migration goes by the name that it kept."""

import pytest
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from games.models import Invitation, Token
from tests.releases.conftest import connected_to, database_of
from tests.releases.pinned import RELEASES

pytestmark = pytest.mark.database


def test_makers_are_found_by_name_and_through_tokens(tmp_path, django_db_blocker):
    with django_db_blocker.unblock(), database_of(RELEASES["1.0"], tmp_path) as name, connected_to(name):
        check_makers()


def check_makers():
    before = ("games", "0002_fewer_game_indexes")
    model = MigrationExecutor(connection).migrate([before]).apps.get_model
    member = model("games", "Membership").objects.get(user__username="laozhang", club__slug="riverside")
    shared = {"club_id": member.club_id, "role": "owner"}
    for name, maker in [("First", member.user.display_name or "laozhang"), ("Second", "First"), ("Third", "Nobody")]:
        model("games", "Token").objects.create(name=name, created_by=maker, secret_hash=name, **shared)
    model("games", "Invitation").objects.create(note="By app", created_by="Second", secret_hash="a", **shared)
    model("games", "Invitation").objects.create(note="Own", created_by="Old", inviter=member, secret_hash="b", **shared)
    call_command("migrate", verbosity=0)
    made = {token.name for token in Token.objects.filter(makers=member.user_id)}
    made |= {invitation.note for invitation in Invitation.objects.filter(makers=member.user_id)}
    assert made & {"First", "Second", "Third", "By app", "Own"} == {"First", "Second", "By app", "Own"}
