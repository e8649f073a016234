import json

import pytest
from django.core.management import CommandError, call_command

from games.clubs.invitations import find_invitation
from games.models import Club
from tests.games.api.helpers import API, bearing, signed_in


def run(capsys, *arguments):
    call_command(*arguments)
    return capsys.readouterr().out


def test_createclub_prints_an_owners_token_and_invitation(db, capsys):
    made = json.loads(run(capsys, "createclub", "east-gate", "--name", "东门", "--json"))
    club = bearing(made["token"]).get(f"{API}/clubs/east-gate/").json()
    assert (club["name"], club["role"], club["is_public"]) == ("东门", "owner", False)
    assert find_invitation(made["invitation"].split("/")[2]).role == "owner"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["riverside"], "already a club"),
        (["East Gate"], "lower-case"),
        (["new", "--time-zone", "Mars"], "time zone"),
        (["new", "--existing"], "no club"),
    ],
)
def test_createclub_says_why_not(club, arguments, message):
    with pytest.raises(CommandError, match=message):
        call_command("createclub", *arguments)
    assert Club.objects.count() == 1


def test_an_operator_regains_access_to_a_club(club, capsys):
    token = run(capsys, "createclub", "riverside", "--existing").split("Token:")[1].split()[0]
    assert bearing(token).get(f"{API}/clubs/riverside/").json()["role"] == "owner"


def test_resetpassword_prints_a_password_and_ends_sessions(club, member, anonymous, capsys):
    user = member(club, "viewer")
    browser = signed_in(user)
    password = run(capsys, "resetpassword", user.username).strip()
    assert browser.get(f"{API}/me/").status_code == 401
    assert anonymous.post(f"{API}/session/", {"username": user.username, "password": password}).status_code == 200
    with pytest.raises(CommandError, match="no user"):
        call_command("resetpassword", "nobody")
