"""What cannot be seen or done over HTTP. It is run as a script, and uses only names that the release has too."""

import json
import os
import sys
from statistics import median
from time import process_time
from typing import Any
from uuid import uuid4

import django


def _post(body: str) -> None:
    from django.test import Client

    headers = {"Authorization": f"Bearer {os.environ['TOKEN']}", "Idempotency-Key": uuid4().hex, "Host": "localhost"}
    answer = Client().post("/api/v1/clubs/bench/games/", body, "application/json", headers=headers)
    assert answer.status_code == 201, answer.content


def session() -> str:
    """Of a new owner of the club."""
    from django.test import Client

    from games.models import Club, User

    user, client = User.objects.create(username=uuid4().hex), Client()
    Club.objects.get().memberships.create(user=user, role="owner")
    client.force_login(user)
    return client.cookies["sessionid"].value


def statements(path: str) -> int:
    """Of a POST of the file's first record, with BEGIN and without COMMIT. Its players have played before."""
    from django.db import connection

    with open(path) as file:
        record = json.loads(file.readline())
    _post(json.dumps(record | {"title": "First"}))
    seen: list[str] = []

    def note(execute: Any, sql: str, *arguments: Any) -> Any:
        seen.append(sql)
        return execute(sql, *arguments)

    with connection.execute_wrapper(note):
        _post(json.dumps(record | {"title": "Second"}))
    return len(seen)


def counting(*players: str) -> list[float]:
    """A worker's processor seconds for the first new game after a quiet spell, and for each that follows it."""
    from games.models import Club
    from replays.standings.upkeep import bring_up_to_date, refresh

    club, seconds = Club.objects.get(), []
    for turn in range(6):
        _post(json.dumps({"title": uuid4().hex, "players": players, "totals": [30, -10, -10, -10]}))
        start = process_time()
        if turn:
            refresh(club.pk)
        else:
            bring_up_to_date(club)
        seconds.append(process_time() - start)
    return [seconds[0], median(seconds[1:])]


def rebuilding() -> float:
    """Processor seconds, with the ratings."""
    from games.models import Club
    from replays.standings.upkeep import begin_rebuild, bring_up_to_date

    club, start = Club.objects.get(), process_time()
    begin_rebuild(club)
    bring_up_to_date(club)
    return process_time() - start


if __name__ == "__main__":
    django.setup()
    print(json.dumps(globals()[sys.argv[1]](*sys.argv[2:])))
