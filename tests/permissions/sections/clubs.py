from datetime import date

from games.archive.seasons import create_season
from games.clubs.accounts import make_reset
from games.clubs.invitations import invite
from games.clubs.members import add_member
from games.clubs.tokens import issue_token
from games.models import Role, User
from tests.conftest import PASSWORD
from tests.permissions.table import ANYONE, IDENTIFIED, PUBLIC, SIGNED_IN, Row

SEASON = {"name": "1991", "starts_on": "1991-01-01", "ends_on": "1991-12-31"}

ROWS = [
    Row("GET", "schema/", ANYONE),
    Row("GET", "docs/", ANYONE),
    Row("POST", "session/", ANYONE, {"username": "bystander", "password": PASSWORD}),
    Row("DELETE", "session/", ANYONE),
    Row("GET", "me/", IDENTIFIED),
    Row("PATCH", "me/", SIGNED_IN, {"display_name": "Renamed"}),
    Row("PUT", "me/password/", SIGNED_IN, {"old_password": PASSWORD, "new_password": "thirteen-scattered"}),
    Row("POST", "invitations/accept/", SIGNED_IN, lambda world: {"secret": world.ids["invitation_secret"]}),
    Row(
        "PUT", "password-reset/", ANYONE, lambda world: {"secret": world.ids["reset_secret"], "new_password": PASSWORD}
    ),
    Row("GET", "clubs/", ANYONE),
    Row("POST", "clubs/", SIGNED_IN, {"slug": "another", "name": "Another"}, 201),
    Row("GET", "clubs/{slug}/", PUBLIC),
    Row("PATCH", "clubs/{slug}/", Role.OWNER, {"name": "Renamed"}),
    Row("GET", "clubs/{slug}/members/", Role.VIEWER),
    Row("GET", "clubs/{slug}/members/{member_id}/", Role.VIEWER),
    Row("PATCH", "clubs/{slug}/members/{member_id}/", Role.OWNER, {"role": "referee"}),
    Row("PUT", "clubs/{slug}/members/{member_id}/player/", Role.OWNER, {"player": None}),
    Row("DELETE", "clubs/{slug}/members/{member_id}/", Role.OWNER),
    Row("POST", "clubs/{slug}/members/{member_id}/reset-link/", Role.OWNER, status=201),
    Row("GET", "clubs/{slug}/invitations/", Role.OWNER),
    Row("POST", "clubs/{slug}/invitations/", Role.OWNER, {"role": "viewer"}, 201),
    Row("DELETE", "clubs/{slug}/invitations/{invitation_id}/", Role.OWNER),
    Row("GET", "clubs/{slug}/tokens/", Role.VIEWER),
    Row("POST", "clubs/{slug}/tokens/", Role.OWNER, lambda world: token_for(world.ids["member_id"]), 201),
    Row("GET", "clubs/{slug}/tokens/{token_id}/", Role.OWNER, refusal=404),
    Row("DELETE", "clubs/{slug}/tokens/{token_id}/", Role.OWNER, refusal=404),
    Row("GET", "clubs/{slug}/seasons/", PUBLIC),
    Row("POST", "clubs/{slug}/seasons/", Role.OWNER, SEASON, 201),
    Row("GET", "clubs/{slug}/seasons/{season_id}/", PUBLIC),
    Row("PATCH", "clubs/{slug}/seasons/{season_id}/", Role.OWNER, {"min_games": 3}),
    Row("DELETE", "clubs/{slug}/seasons/{season_id}/", Role.OWNER),
]


def token_for(member_id):
    return {"name": "Phone", "role": "viewer", "member": member_id}


def populate(world):
    club, actor = world.club, world.actor
    invitation, secret = invite(club, actor, Role.VIEWER)
    season = create_season(club, actor, name="1990", starts_on=date(1990, 1, 1), ends_on=date(1990, 12, 31))
    member = add_member(club, User.objects.create_user("bystander", password=PASSWORD), Role.VIEWER)
    world.ids |= {
        "member_id": member.public_id,
        "reset_secret": make_reset(member, actor)[1],
        "invitation_id": invitation.public_id,
        "invitation_secret": secret,
        "token_id": issue_token(club, actor, name="Scoreboard", role=Role.VIEWER)[0].public_id,
        "season_id": season.public_id,
    }
