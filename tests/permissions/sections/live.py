from games import engine
from games.archive.live import add_hand
from games.archive.submit import read_submission, submit
from games.models import Role
from tests.live import DISCARD, HAND
from tests.permissions.table import Row
from tests.records import PLAYERS

ROWS = [Row("POST", "games/{live_game_id}/hands/{hand}/moves/", Role.RECORDER, {"after": 0, "moves": [DISCARD]}, 201)]


def populate(world):
    world.need("archive")
    game = submit(world.club, read_submission({"players": PLAYERS}).record, world.actor).game
    add_hand(game, engine.read_hand(HAND), world.actor)
    world.ids["live_game_id"] = game.public_id
