from games import engine
from games.archive.submit import submit
from games.disputes.discussion import comment, open_dispute, withdraw
from games.disputes.photos import read_photos
from games.models import Role
from tests.edits import correct_game
from tests.permissions.table import Row
from tests.photos import picture
from tests.records import record, reported

ROWS = [
    Row("GET", "clubs/{slug}/disputes/", Role.VIEWER),
    Row("GET", "games/{disputed_game_id}/disputes/", Role.VIEWER),
    Row("POST", "games/{disputed_game_id}/disputes/", Role.VIEWER, {"hand": 0, "statement": "Too much."}, 201),
    Row("POST", "games/{disputed_game_id}/disputes/preview/", Role.VIEWER, {"hand": 0}),
    Row("GET", "disputes/{dispute_id}/", Role.VIEWER),
    Row("GET", "disputes/{dispute_id}/history/", Role.VIEWER),
    Row("GET", "disputes/{dispute_id}/photos/{photo_id}/", Role.VIEWER),
    Row("DELETE", "disputes/{dispute_id}/photos/{photo_id}/", Role.REFEREE),
    Row(
        "POST",
        "games/{disputed_game_id}/hands/0/correct/",
        Role.REFEREE,
        {"correction": reported(1), "reason": "Bo."},
        201,
    ),
    Row("POST", "disputes/{dispute_id}/comments/", Role.VIEWER, {"text": "I agree."}, 201),
    Row("POST", "disputes/{dispute_id}/ruling/", Role.REFEREE, {"outcome": "stands", "reason": "It is right."}),
    # Whoever opened a dispute may take these steps too. None of the table's callers did.
    Row("POST", "disputes/{dispute_id}/withdraw/", Role.REFEREE, {}),
    Row("POST", "disputes/{withdrawn_dispute_id}/reopen/", Role.REFEREE, {"reason": "A witness."}),
    Row("POST", "disputes/{outdated_dispute_id}/refresh/", Role.REFEREE, {}),
]


def populate(world):
    actor = world.actor
    first, second = (engine.read_record(record(reported(0, points), title="Disputed")) for points in (10, 12))
    game = submit(world.club, first, actor).game
    outdated = open_dispute(game, actor, hand=0, statement="Too little.")
    correct_game(game, second, actor, reason="It was twelve.")
    current, withdrawn = (open_dispute(game, actor, hand=0, statement="Too much.") for _ in range(2))
    withdraw(withdrawn, actor)
    world.ids |= {
        "disputed_game_id": game.public_id,
        "dispute_id": current.public_id,
        "photo_id": comment(current, actor, "", read_photos([picture()])).photos.get().public_id,
        "withdrawn_dispute_id": withdrawn.public_id,
        "outdated_dispute_id": outdated.public_id,
    }
