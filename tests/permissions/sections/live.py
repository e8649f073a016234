from games import engine
from games.archive.live import add_hand
from games.archive.submit import read_submission, submit
from games.clubs.tokens import issue_token
from games.models import Draft, Role
from tests.live import DISCARD, HAND
from tests.permissions.table import Row
from tests.records import PLAYERS

ROWS = [
    Row("POST", "games/{sealed_game_id}/opener/", Role.OWNER, lambda world: {"token": world.ids["opener_id"]}, 200),
    Row("POST", "games/{live_game_id}/hands/{hand}/moves/", Role.RECORDER, {"after": 0, "moves": [DISCARD]}, 201),
]


def populate(world):
    world.need("archive")
    game = submit(world.club, read_submission({"players": PLAYERS}).record, world.actor).game
    Draft.objects.filter(game=game).update(sealed_by="")
    add_hand(game, engine.read_hand(HAND), world.actor)
    world.ids["live_game_id"] = game.public_id
    sealed = submit(world.club, read_submission({"players": PLAYERS}).record, world.actor).game
    world.ids["sealed_game_id"] = sealed.public_id
    world.ids["opener_id"] = issue_token(world.club, world.actor, name="Table", role=Role.RECORDER)[0].public_id
