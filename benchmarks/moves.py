"""What one move of a live game costs the server in its fortieth hand, against its first."""

from collections.abc import Iterator
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.figures import Figure, at_most
from benchmarks.service import CLUB, WEB, Service
from games import engine
from games.engine.simulation import simulate_game

HANDS = 40
ROUNDS = 12


def run(rng: Random) -> Iterator[Figure]:
    record = engine.to_builtins(simulate_game(rng, hands=HANDS, evidence="wall"))
    with TemporaryDirectory() as folder:
        service = Service(Path(folder))
        with service.serving():
            for sealed in (False, True):
                yield from _measure(service, record, sealed)


def _measure(service: Service, record: dict[str, Any], sealed: bool) -> Iterator[Figure]:
    """Both games play the same hand, and take turns. The first round warms up."""
    *earlier, hand = record["hands"]
    dealer = service.call("/api/v1/verify/", record)["hands"][-1]["dealer"]
    opening = {"players": record["players"], "sealed": sealed}
    first = _open(service, opening | {"first_dealer": dealer}, [])
    late = _open(service, opening, earlier)
    rounds = [(*_play(service, first, 0, hand), *_play(service, late, HANDS - 1, hand)) for _ in range(ROUNDS + 1)]
    first_moves, first_end, late_moves, late_end = (1000 * sum(each) / ROUNDS for each in zip(*rounds[1:], strict=True))
    count = len(hand["moves"])
    what = f"A move in hand {HANDS} against hand 1{', sealed' if sealed else ''}"
    yield at_most(what, (late_moves + late_end) / count, (first_moves + first_end) / count, "ms", 1.5)
    yield Figure(f"  the last of the hand's {count} moves alone", f"{late_end:.0f} ms", f"{first_end:.0f} ms")


def _open(service: Service, opening: dict[str, Any], hands: list[Any]) -> str:
    path = f"/api/v1/games/{service.call(f'{CLUB}/games/', opening)['id']}/hands/"
    for hand in hands:
        service.call(path, hand)
    return path


def _play(service: Service, path: str, index: int, hand: dict[str, Any]) -> tuple[float, float]:
    """The web server's processor seconds for all moves but the last, and for the last. The hand is then taken back."""

    def web_seconds() -> float:
        return service.busy_seconds(WEB)

    service.call(path, hand | {"moves": []})
    *bodies, last = ({"after": after, "moves": [move]} for after, move in enumerate(hand["moves"]))
    with service.client() as client:
        start = web_seconds()
        for body in bodies:
            client.call(f"{path}{index}/moves/", body)
        middle = web_seconds()
        client.call(f"{path}{index}/moves/", last)
        end = web_seconds()
        client.delete(f"{path}{index}/")
    return middle - start, end - middle
