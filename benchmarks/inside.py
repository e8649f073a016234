"""What cannot be seen or done over HTTP. It is run as a script, and uses only names that the release has too."""

import json
import os
import sys
from itertools import islice
from random import Random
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


def private_members(count: str) -> list[str]:
    """Makes the club private, and gives the sessions of so many new members."""
    from games.models import Club

    Club.objects.update(is_public=False)
    return [session() for _ in range(int(count))]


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


def previewing(players: str, new_names: str) -> list[float]:
    """Processor seconds and bytes of the site's preview of a sheet of new names, from its upload to its page."""
    from django.test import Client

    from games.archive.players import names_of
    from games.models import Club, Player, PlayerName
    from replays.jobs.runner import run_here

    rng, club, client = Random(0), Club.objects.get(), Client(headers={"Host": "localhost"})
    surnames, others = "王李张刘陈杨黄赵吴周徐孙马朱胡郭何林高罗", [chr(0x4E50 + at) for at in range(300)]
    names = iter(dict.fromkeys(rng.choice(surnames) + "".join(rng.sample(others, 2)) for _ in range(2 * int(players))))
    known = Player.objects.bulk_create(Player(club=club, name=name) for name in islice(names, int(players)))
    PlayerName.objects.bulk_create(name for player in known for name in names_of(player))
    client.cookies["sessionid"], seconds = session(), []
    for _ in range(4):
        rows = (f"2026/3/1,{at // 4},{next(names)},{(30, -10, -14, -6)[at % 4]}" for at in range(int(new_names)))
        start = process_time()
        sent = client.post("/clubs/bench/uploads/", {"cells": "\n".join(["日期,桌号,姓名,得分", *rows])})
        run_here(club.jobs.latest("pk"))
        page = client.get(sent.headers["Location"]).content
        seconds.append(process_time() - start)
        assert page.count(b'name="match_') == int(new_names)
    return [median(seconds[1:]), len(page)]


if __name__ == "__main__":
    django.setup()
    print(json.dumps(globals()[sys.argv[1]](*sys.argv[2:])))
