"""A small client for the API, with nothing but the standard library.

    python examples/client.py http://127.0.0.1:8000 TOKEN RECORD.json [--live]
    python examples/client.py http://127.0.0.1:8000 TOKEN COPY.json --sync

The first stores the record in the token's club, prints each player's total, and counts the club's games. With --live
it sends the record as an app at the table would: a sealed game, one move at a time.

The second keeps the club's players and games in a file. Each run fetches only what has changed since the last.
"""

import json
import sys
import time
import uuid
from collections.abc import Iterator
from http.client import HTTPException
from pathlib import Path
from typing import Any
from urllib.error import HTTPError
from urllib.parse import urlencode, urljoin
from urllib.request import Request, urlopen

ATTEMPTS = 4
# What is known of a hand only when it ends.
ENDING = ("shown", "horses", "declared", "claim", "abandoned")


class Refused(Exception):
    """The server said no. `problem` is its RFC 9457 document."""

    def __init__(self, problem: dict[str, Any]) -> None:
        faults = [f"{fault['pointer']}: {fault['message']}" for fault in problem["errors"]]
        super().__init__("\n".join([f"{problem['code']}: {problem['detail']}", *faults]))
        self.problem = problem


class Client:
    def __init__(self, server: str, token: str, language: str = "en") -> None:
        self.root = server.rstrip("/") + "/api/v1/"
        self.headers = {
            "Authorization": f"Bearer {token}",
            "Accept-Language": language,
            "Content-Type": "application/json",
        }

    def get(self, path: str) -> Any:
        return self._send(Request(urljoin(self.root, path), headers=self.headers))

    def post(self, path: str, body: Any) -> Any:
        # Every attempt carries the same key, so the write happens once however many of them arrive.
        headers = self.headers | {"Idempotency-Key": str(uuid.uuid4())}
        return self._send(Request(urljoin(self.root, path), json.dumps(body).encode(), headers))

    def rows(self, path: str | None) -> Iterator[Any]:
        """Every row of a list, page after page."""
        while path:
            page = self.get(path)
            yield from page["results"]
            path = page["next"]

    def _send(self, request: Request, attempt: int = 1) -> Any:
        try:
            with urlopen(request, timeout=60) as response:
                return json.load(response)
        except HTTPError as error:
            if error.code < 500 and error.code != 429:
                raise Refused(json.load(error)) from None
            if attempt == ATTEMPTS:
                raise
            time.sleep(int(error.headers.get("Retry-After", attempt)))
        except (OSError, HTTPException):
            if attempt == ATTEMPTS:
                raise
            time.sleep(attempt)
        return self._send(request, attempt + 1)


def stream(client: Client, games: str, record: dict[str, Any]) -> Any:
    """Open a sealed game, send each hand's deal and then its moves, and finish the game."""
    path = f"games/{client.post(games, record | {'hands': [], 'sealed': True})['id']}/"
    for index, hand in enumerate(record["hands"]):
        if not (moves := hand.get("moves")):
            client.post(f"{path}hands/", hand)
            continue
        ending = {key: hand[key] for key in ENDING if key in hand}
        client.post(f"{path}hands/", {key: hand[key] for key in hand if key not in ending} | {"moves": []})
        for after, move in enumerate(moves):
            # Without `record_anyway`, an illegal move is refused so that the players can put it right.
            body = {"after": after, "moves": [move], "record_anyway": True}
            client.post(f"{path}hands/{index}/moves/", body | ending if after == len(moves) - 1 else body)
    return client.post(f"{path}finish/", {})


def sync(client: Client, club: str, copy: dict[str, Any] | None = None) -> dict[str, Any]:
    """Bring a copy of the club up to date, or make one. Call it on a timer, or whenever a webhook arrives."""
    copy = copy or copy_club(client, club)
    while True:
        try:
            changes = client.get(f"{club}changes/?{urlencode(copy['position'])}")["results"]
        except Refused as refusal:
            if refusal.problem["code"] != "position_lost":
                raise
            copy = copy_club(client, club)  # The server was restored from a backup.
            continue
        if not changes:
            return copy
        if any(map(may_touch_any_game, changes)):
            copy = copy_club(client, club)
            continue
        if games := {change["subject"] for change in changes if change["kind"] == "game"}:
            copy["games"] |= by_id(client, f"{club}games/whole/?{urlencode({'id': sorted(games)}, doseq=True)}")
        if any(change["kind"] == "player" for change in changes):
            copy["players"] |= by_id(client, f"{club}players/")
        copy["position"] = {"after": changes[-1]["number"], "after_id": changes[-1]["id"]}


def copy_club(client: Client, club: str) -> dict[str, Any]:
    # The position is read first, so that whatever changes during the copying comes after it in the feed.
    position = client.get(f"{club}changes/position/")
    players = by_id(client, f"{club}players/")
    players |= by_id(client, f"{club}players/?merged=true") | by_id(client, f"{club}players/?hidden=true")
    return {"position": position, "players": players, "games": by_id(client, f"{club}games/whole/")}


def may_touch_any_game(change: dict[str, Any]) -> bool:
    """A game shows its players' current names, its season and its meet, and whether the club's rules rank it."""
    if change["kind"] in ("player", "meet"):
        return change["action"] not in ("created", "imported")
    return change["kind"] in ("season", "club")


def by_id(client: Client, path: str) -> dict[str, Any]:
    return {row["id"]: row for row in client.rows(path)}


def main(server: str, token: str, path: str, option: str = "") -> None:
    client = Client(server, token)
    club = f"clubs/{client.get('me/')['clubs'][0]['slug']}/"
    if option == "--sync":
        sync_file(client, club, Path(path))
    else:
        store_file(client, f"{club}games/", Path(path), live=option == "--live")


def sync_file(client: Client, club: str, path: Path) -> None:
    copy = sync(client, club, json.loads(path.read_bytes()) if path.exists() else None)
    # Replaced in one step, so that the position never gets ahead of the games.
    partial = path.with_name(f"{path.name}.partial")
    partial.write_text(json.dumps(copy))
    partial.replace(path)
    print(f"Games: {len(copy['games'])}, players: {len(copy['players'])}, last change: {copy['position']['after']}")


def store_file(client: Client, games: str, path: Path, live: bool) -> None:
    record = json.loads(path.read_bytes())
    game = stream(client, games, record) if live else client.post(games, record)
    print(f"Game {game['id']}: {game['verdict']['status']}")
    for player, total in zip(game["record"]["players"], game["verdict"]["totals"], strict=True):
        print(f"  {player}: {total:+}")
    print(f"Games in the club: {sum(1 for _ in client.rows(games))}")


if __name__ == "__main__":
    if len(sys.argv) < 4 or sys.argv[4:] not in ([], ["--live"], ["--sync"]):
        sys.exit(__doc__)
    try:
        main(*sys.argv[1:])
    except (Refused, OSError) as error:
        sys.exit(str(error))
