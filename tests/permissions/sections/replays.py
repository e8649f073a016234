from tests.examples import example
from tests.permissions.table import ANYONE, PUBLIC, Row

HAND = {"indicator": "3s", "tiles": "123567m 234678p EE", "winning_tile": "1m"}

ROWS = [
    Row("POST", "verify/", ANYONE, example("clean-game")),
    Row("POST", "score/", ANYONE, HAND),
    Row("POST", "hints/", ANYONE, HAND),
    Row("POST", "explain/", ANYONE, {**HAND, "claim": {"points": 5}}),
    Row("POST", "position/", ANYONE, {"hand": {"indicator": "3s", "deal": ["?" * 14, *["?" * 13] * 3]}}),
    Row("GET", "rules/", ANYONE),
    Row("GET", "games/{game_id}/hands/{hand}/frames/", PUBLIC),
    Row("GET", "games/{game_id}/hands/{hand}/frames/{frame}/", PUBLIC),
    Row("GET", "games/{game_id}/hands/{hand}/frames/{frame}/hints/", PUBLIC),
    Row("GET", "games/{game_id}/review/", PUBLIC),
    Row("GET", "games/{game_id}/luck/", PUBLIC),
    Row("GET", "games/{game_id}/hands/{hand}/review/", PUBLIC),
    Row("GET", "games/{game_id}/hands/{hand}/explain/", PUBLIC),
]


def populate(world):
    world.need("archive").ids["frame"] = 1
