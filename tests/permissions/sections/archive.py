from games import engine
from games.archive.decisions import void_game
from games.archive.live import add_hand
from games.archive.players import create_player, merge_players
from games.archive.submit import read_submission, submit
from games.models import Role
from tests.permissions.table import PUBLIC, Row
from tests.records import PLAYERS, logged, record, won

REASON = {"reason": "Because."}

ROWS = [
    Row("GET", "clubs/{slug}/games/", PUBLIC),
    Row("GET", "clubs/{slug}/games/whole/", PUBLIC),
    Row("POST", "clubs/{slug}/games/", Role.RECORDER, record(won(3)), 201),
    Row("GET", "games/{game_id}/", PUBLIC),
    Row("POST", "games/{open_game_id}/hands/", Role.RECORDER, won(), 201, {"Idempotency-Key": "once"}),
    Row("POST", "games/{open_game_id}/hands/preview/", Role.RECORDER, won()),
    Row("DELETE", "games/{open_game_id}/hands/{hand}/", Role.RECORDER),
    Row("PUT", "games/{open_game_id}/hands/{hand}/", Role.RECORDER, won(1)),
    Row("POST", "games/{open_game_id}/hands/{hand}/insert/", Role.RECORDER, won(1), 201, {"Idempotency-Key": "once"}),
    Row("POST", "games/{open_game_id}/hands/{hand}/remove/", Role.RECORDER, None, 200, {"Idempotency-Key": "once"}),
    Row("POST", "games/{open_game_id}/hands/{hand}/preview/", Role.RECORDER, {"hand": won(1)}),
    Row(
        "POST", "games/{open_game_id}/late-hands/", Role.RECORDER, {"hands": [won(1)]}, 201, {"Idempotency-Key": "once"}
    ),
    Row("PUT", "games/{open_game_id}/players/", Role.RECORDER, {"players": PLAYERS[::-1]}),
    Row("POST", "games/{open_game_id}/players/preview/", Role.RECORDER, {"players": PLAYERS[::-1]}),
    Row("POST", "games/{empty_game_id}/discard/", Role.RECORDER),
    Row("POST", "games/{open_game_id}/finish/", Role.RECORDER),
    Row("GET", "games/{open_game_id}/edits/", Role.VIEWER),
    Row("POST", "games/{open_game_id}/undo/", Role.RECORDER, {"edit": 1}),
    Row("POST", "games/{open_game_id}/undo/preview/", Role.RECORDER, {}),
    Row("GET", "games/{game_id}/revisions/", PUBLIC),
    Row("POST", "games/{game_id}/revisions/", Role.REFEREE, {"record": record(won(2)), **REASON}, 201),
    Row("GET", "games/{game_id}/revisions/{number}/", PUBLIC),
    Row("POST", "games/{game_id}/void/", Role.REFEREE, REASON),
    Row("POST", "games/{void_game_id}/restore/", Role.REFEREE, REASON),
    Row("POST", "games/{game_id}/ranking/", Role.REFEREE, {"ranked": False, **REASON}),
    Row("GET", "games/{game_id}/history/", PUBLIC),
    Row("GET", "clubs/{slug}/players/", PUBLIC),
    Row("POST", "clubs/{slug}/players/", Role.RECORDER, {"name": "Gil"}, 201),
    Row("GET", "clubs/{slug}/players/{player_id}/", PUBLIC),
    Row("PATCH", "clubs/{slug}/players/{player_id}/", Role.REFEREE, {"name": "Anna"}),
    Row("DELETE", "clubs/{slug}/players/{spare_player_id}/", Role.REFEREE),
    Row(
        "POST",
        "clubs/{slug}/players/{spare_player_id}/merge/",
        Role.REFEREE,
        lambda world: {"into": world.ids["player_id"]},
    ),
    Row("POST", "clubs/{slug}/players/{merged_player_id}/unmerge/", Role.REFEREE),
    Row("POST", "clubs/{slug}/players/{player_id}/erase/", Role.OWNER, {"reason": "She asked."}),
    Row("GET", "clubs/{slug}/changes/", PUBLIC),
    Row("GET", "clubs/{slug}/changes/position/", PUBLIC),
]


def populate(world):
    """`world.game` is finished, and its hand 0 has a move log."""
    club, actor = world.club, world.actor
    world.game, void, open_game = (
        submit(club, read_submission(body).record, actor).game for body in (logged(), record(), {"players": PLAYERS})
    )
    void_game(void, actor, reason="Practice.")
    add_hand(open_game, engine.read_hand(won()), actor)
    ann = club.players.get(name="Ann")
    world.ids |= {
        "game_id": world.game.public_id,
        "void_game_id": void.public_id,
        "open_game_id": open_game.public_id,
        "empty_game_id": submit(club, read_submission({"players": PLAYERS}).record, actor).game.public_id,
        "hand": 0,
        "number": 1,
        "player_id": ann.public_id,
        "spare_player_id": create_player(club, "Spare", actor.name).public_id,
        "merged_player_id": merge_players(create_player(club, "Annie", actor.name), ann, actor.name).public_id,
    }
