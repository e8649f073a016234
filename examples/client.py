"""A small client for the API, with nothing but the standard library.

    python examples/client.py http://127.0.0.1:8000 TOKEN RECORD.json [--live]

stores the record in the token's club, prints each player's total, and counts the club's games. With --live it sends
the record as an app at the table would: a sealed game, one move at a time.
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
from urllib.parse import urljoin
from urllib.request import Request, urlopen

ATTEMPTS = 4
# What is known of a hand only when it ends.
ENDING = ("shown", "horses", "claim")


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


def main(server: str, token: str, path: str, live: bool = False) -> None:
    client = Client(server, token)
    games = f"clubs/{client.get('me/')['clubs'][0]['slug']}/games/"
    record = json.loads(Path(path).read_bytes())
    game = stream(client, games, record) if live else client.post(games, record)
    print(f"Game {game['id']}: {game['verdict']['status']}")
    for player, total in zip(game["record"]["players"], game["verdict"]["totals"], strict=True):
        print(f"  {player}: {total:+}")
    print(f"Games in the club: {sum(1 for _ in client.rows(games))}")


if __name__ == "__main__":
    if len(sys.argv) < 4 or sys.argv[4:] not in ([], ["--live"]):
        sys.exit(__doc__)
    try:
        main(*sys.argv[1:4], live=len(sys.argv) > 4)
    except (Refused, OSError) as error:
        sys.exit(str(error))
