from games.archive.meet_games import move_game
from games.archive.meets import create_meet
from games.archive.sharing import share
from games.models import Role
from tests.permissions.table import PUBLIC, Row

MEET = "clubs/{slug}/meets/{meet_id}/"

ROWS = [
    Row("GET", "clubs/{slug}/meets/", PUBLIC),
    Row("POST", "clubs/{slug}/meets/", Role.RECORDER, {"name": "Spring cup"}, 201),
    Row("GET", MEET, PUBLIC),
    Row("PATCH", MEET, Role.RECORDER, {"name": "Saturday"}),
    Row("DELETE", MEET, Role.REFEREE),
    Row("POST", MEET + "share/", Role.RECORDER),
    Row("DELETE", MEET + "share/", Role.RECORDER),
    Row("PATCH", "games/{game_id}/", Role.RECORDER, {"meet": None}),
    Row("POST", "games/{game_id}/share/", Role.RECORDER, None, 201),
    Row("DELETE", "games/{game_id}/share/", Role.RECORDER),
    Row("POST", "games/{open_game_id}/swap/", Role.RECORDER, {"players": ["Ann", "Eve", "Cai", "Dan"]}, 201),
]


def populate(world):
    """A shared meet that holds `world.game`."""
    world.need("archive")
    meet = create_meet(world.club, world.actor, "Friday")
    move_game(world.game, meet.public_id, world.actor)
    world.ids |= {"meet_id": meet.public_id, "share_secret": share(meet, world.actor)[0].secret}
