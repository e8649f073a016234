"""The schema's examples are true: its own requests are sent, and what comes back is what it shows.

After changing an answer, `WRITE_EXAMPLES=1 pytest tests/games/api/test_examples.py` writes the file again.
"""

import json
import os
import re
from base64 import b32encode
from hashlib import sha256
from itertools import count

import pytest

from games.api.schema.operations import ANSWERS_FILE
from games.api.schema.views import openapi_schema
from replays.jobs.runner import run_here
from replays.models.jobs import Job
from replays.standings.upkeep import bring_up_to_date
from tests.live import HAND
from tests.records import won


def operations():
    paths = openapi_schema()["paths"]
    return {each["operationId"]: (method, path, each) for path in paths for method, each in paths[path].items()}


def request_example(name):
    return operations()[name][2].get("requestBody", {}).get("content", {}).get("application/json", {}).get("example")


class Caller:
    """Calls operations by name, by default with the schema's example, and keeps the first answer to each."""

    def __init__(self, client):
        self.client, self.answers = client, {}

    def __call__(self, name, body=None, query="", **ids):
        method, path, _operation = operations()[name]
        body = body or request_example(name)
        data = body if isinstance(body, str) else json.dumps(body) if body else ""
        response = self.client.generic(method.upper(), path.format(slug="riverside", **ids) + query, data)
        assert response.status_code < 300, (name, response.content)
        self.answers.setdefault(name, response.json())
        return response.json()


def play_a_season(call, club):
    for name in ("verify", "score", "hints", "explain", "position", "convert", "convertHand", "getMe"):
        call(name)
    season = call("createSeason")
    record = request_example("submitGame")
    game = {"game_id": call("submitGame")["id"]}
    call("getGame", **game)
    call("listGames")
    call("listPlayers")
    call("listChanges")
    bring_up_to_date(club)
    call("getLeaderboard", query=f"?season={season['id']}&min_games=0")

    call("correctGame", **game)
    call("getRevision", number=2, **game)

    table = {"game_id": call("submitGame", {"players": record["players"], "played_at": "2026-03-21T19:30"})["id"]}
    call("addHand", **table)
    call("finishGame", **table)

    live = {"game_id": call("submitGame", {"players": record["players"], "played_at": "2026-04-04T19:30"})["id"]}
    call("addHand", HAND, **live)
    call("addMoves", hand=0, **live)

    mis_scored = record | {"title": "Table 2", "hands": [won(claim={"points": 14})]}
    job = call("startImport", f"{json.dumps(mis_scored)}\n{{}}\n", "?name=march.jsonl")
    run_here(Job.objects.get(public_id=job["id"]))
    call("getImport", import_id=job["id"])
    call("listImportResults", import_id=job["id"])

    job = call("startAudit", {"date_from": "2026-03-01"})
    run_here(Job.objects.get(public_id=job["id"]))
    call("getAudit", audit_id=job["id"])
    call("listFindings", audit_id=job["id"])


def steadied(answers):
    """With fixed stand-ins for the clock and for random ids.

    An id is named after the operation that first gave it, so a new example leaves the others as they are.
    """
    ids = {}

    def steady(name, answer):
        text = json.dumps(answer, ensure_ascii=False)
        numbers = count()
        for found in re.findall(r'(?<=: ")[a-z2-7]{16}(?=")', text):
            if found not in ids:
                ids[found] = b32encode(sha256(f"{name} {next(numbers)}".encode()).digest()[:10]).decode().lower()
            text = text.replace(found, ids[found])
        text = re.sub(r"(?<=\d)-[0-9a-f]{12}-[0-9a-f]{8}", "-5d41402abc4b-2a76b971", text)
        return json.loads(re.sub(r'(?<!played)_at": "[^"]+"', '_at": "2026-03-21T14:00:00Z"', text))

    return {name: steady(name, answer) for name, answer in answers.items()}


@pytest.fixture
def answers(club, owner):
    call = Caller(owner)
    play_a_season(call, club)
    return steadied(call.answers)


def test_the_examples_of_answers_are_real(answers):
    if os.environ.get("WRITE_EXAMPLES"):
        # Sorted, one to a line and with blank lines between, so that git can merge changes to different operations.
        lines = [f"{json.dumps(name)}: {json.dumps(answers[name], ensure_ascii=False)}" for name in sorted(answers)]
        ANSWERS_FILE.write_text("{\n" + ",\n\n".join(lines) + "\n}\n", encoding="utf-8")
        pytest.skip("written")
    shown = {
        name: content["example"]
        for name, (_method, _path, operation) in operations().items()
        for response in operation["responses"].values()
        if "example" in (content := response.get("content", {}).get("application/json", {}))
    }
    assert shown == answers, "If the change is meant, run this test with WRITE_EXAMPLES=1."
    assert answers["getLeaderboard"]["results"]
    assert {answers[name]["status"] for name in ("submitGame", "correctGame", "addHand")} == {"verified"}
