from games.archive.adjustments import make_adjustment
from games.archive.players import create_player
from games.models import Role
from tests.permissions.table import PUBLIC, Row

ROWS = [
    Row("GET", "clubs/{slug}/leaderboard/", PUBLIC),
    Row("GET", "clubs/{slug}/leaderboard/chart/", PUBLIC),
    Row("GET", "clubs/{slug}/players/{player_id}/statistics/", PUBLIC),
    Row("GET", "clubs/{slug}/adjustments/", PUBLIC),
    Row("POST", "clubs/{slug}/adjustments/", Role.REFEREE, lambda world: penalty_for(world.ids["late_player"]), 201),
    Row("GET", "clubs/{slug}/adjustments/{adjustment_id}/", PUBLIC),
    Row("POST", "clubs/{slug}/adjustments/{adjustment_id}/cancel/", Role.REFEREE, {"reason": "A mistake."}),
]


def penalty_for(player):
    return {"player": player, "points": -5, "reason": "Came late."}


def populate(world):
    player = create_player(world.club, "Latecomer", world.actor.name)
    adjustment = make_adjustment(world.club, world.actor, **penalty_for(player))
    world.ids.setdefault("player_id", player.public_id)
    world.ids |= {"late_player": player.public_id, "adjustment_id": adjustment.public_id}
