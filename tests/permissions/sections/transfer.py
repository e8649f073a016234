import io

from games.models import Role
from replays.imports.job import start_import
from tests.permissions.table import ANYONE, PUBLIC, Row
from tests.records import record
from tests.transfers import json_lines

ROWS = [
    Row("GET", "clubs/{slug}/export/", PUBLIC),
    Row("GET", "games/{game_id}/case-file/", PUBLIC),
    Row("GET", "games/{game_id}/text/", PUBLIC),
    Row("POST", "convert/", ANYONE, {"players": ["A", "B", "C", "D"], "hands": [{"exhausted": True}]}),
    Row("POST", "convert/hand/", ANYONE, {"text": "indicator: 3s"}),
    Row("GET", "clubs/{slug}/imports/", Role.RECORDER),
    Row("POST", "clubs/{slug}/imports/", Role.RECORDER, record(), 202),
    Row("GET", "clubs/{slug}/imports/{import_id}/", Role.RECORDER),
    Row("GET", "clubs/{slug}/imports/{import_id}/results/", Role.RECORDER),
    Row("GET", "clubs/{slug}/imports/{import_id}/summary/", Role.RECORDER),
    Row("GET", "clubs/{slug}/imports/{import_id}/games/", Role.RECORDER),
    # The import is still waiting for a worker.
    Row("POST", "clubs/{slug}/imports/{import_id}/void/", Role.REFEREE, {"reason": "The wrong file."}, 409),
    # Someone else's import: a recorder can cancel only their own.
    Row("POST", "clubs/{slug}/imports/{import_id}/cancel/", Role.REFEREE),
]


def populate(world):
    world.need("archive")
    world.ids["import_id"] = start_import(world.club, world.actor, io.BytesIO(json_lines([record()]))).public_id
