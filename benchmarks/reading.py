"""How long lists, leaderboards and a player's page take in a large archive, beside a small one."""

import json
from collections.abc import Iterator
from statistics import median
from time import perf_counter

from benchmarks.client import Client
from benchmarks.figures import Figure, at_most
from benchmarks.records import YEARS
from benchmarks.service import CLUB, SLUG, Service

WARM_UP = 10
REQUESTS = 60
_GAMES = f"{CLUB}/games/?page_size=20"
_PATHS = {
    "Game list": _GAMES,
    "  by player": _GAMES + "&player={player}",
    "  by season": _GAMES + "&season={season}",
    "  by dates": _GAMES + f"&date_from={YEARS[0]}-03-01&date_to={YEARS[0]}-03-31",
    "  by status": _GAMES + "&status=score_mismatch",
    "  by evidence": _GAMES + "&evidence=wall",
    "  by a variant that no game has": _GAMES + "&variant=hongzhong",
    "  by a common item": _GAMES + "&item=straight",
    "  by a rare item": _GAMES + "&item=all_honours",
    "  by 20 points or more": _GAMES + "&min_points=20",
    "  by 300 points or more": _GAMES + "&min_points=300",
    "  by player, season and item": _GAMES + "&player={player}&season={season}&item=concealed",
    "  by status and a rare item": _GAMES + "&status=score_mismatch&item=all_honours",
    "  by player and a rare item": _GAMES + "&player={player}&item=all_honours",
    "  by two players": _GAMES + "&player={player}&player={other}",
    "All-time leaderboard": f"{CLUB}/leaderboard/",
    "Season leaderboard": f"{CLUB}/leaderboard/?season={{season}}",
    "Player statistics": f"{CLUB}/players/{{player}}/statistics/",
    "Web page of games": f"/clubs/{SLUG}/",
    "Web page of the leaderboard": f"/clubs/{SLUG}/leaderboard/",
    "Web page of a player": f"/clubs/{SLUG}/players/{{player}}/",
}


def compare(large: Service, small: Service) -> Iterator[Figure]:
    """The median of requests that go to each archive in turn, one at a time, each about another player."""
    with large.serving(), small.serving(), large.client() as of_large, small.client() as of_small:
        readers = _Reader(of_large), _Reader(of_small)
        for what, path in _PATHS.items():
            turns = [[reader.read(path, turn) for reader in readers] for turn in range(WARM_UP + REQUESTS)]
            times = [median(took for took, _ in own) for own in zip(*turns[WARM_UP:], strict=True)]
            if path.startswith(_GAMES):
                rows = [median(_rows(answer) for _, answer in own) for own in zip(*turns, strict=True)]
                what += "" if rows[0] == rows[1] else f" ({rows[0]:.0f} games found against {rows[1]:.0f})"
            yield at_most(what, 1000 * times[0], 1000 * times[1], "ms", 1.5)


def _rows(answer: bytes) -> int:
    return len(json.loads(answer)["results"])


class _Reader:
    def __init__(self, client: Client) -> None:
        self._client = client
        self._players = [player["id"] for player in client.call(f"{CLUB}/players/?page_size=200")["results"]]
        self._seasons = [season["id"] for season in client.call(f"{CLUB}/seasons/")["results"]]

    def read(self, path: str, turn: int) -> tuple[float, bytes]:
        player, other = (self._players[(turn + step) % len(self._players)] for step in range(2))
        path = path.format(player=player, other=other, season=self._seasons[turn % len(self._seasons)])
        start = perf_counter()
        status, answer = self._client.send(path)
        assert status == 200, (path, status, answer[:500])
        return perf_counter() - start, answer
