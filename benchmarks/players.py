"""A club of 20,000 players beside one of 2,000, and beside the release: its pages, leaderboards and standings."""

import json
from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

from benchmarks import saving
from benchmarks.client import Client
from benchmarks.figures import Figure, at_most, beside
from benchmarks.release import release_checkout
from benchmarks.servers import wait_until
from benchmarks.service import CLUB, SLUG, Service

PLAYERS, GROWTH = 20_000, 10
GAMES_A_PLAYER = 2
REQUESTS = 15
REBUILDS = 3
MOST_BYTES = 100_000
_SITE = f"/clubs/{SLUG}"
_RANGE = f"{CLUB}/leaderboard/?date_from=2025-02-10&date_to=2025-11-20"
_PAGES = {
    "games": f"{_SITE}/",
    "adjustments": f"{_SITE}/adjustments/",
    "leaderboard": f"{_SITE}/leaderboard/",
    "a player": f"{_SITE}/players/{{player}}/",
    "totals form": f"{_SITE}/totals/",
    "new game": f"{_SITE}/sheet/",
    "players": f"{_SITE}/players/",
    "API games": f"{CLUB}/games/",
    "API leaderboard": f"{CLUB}/leaderboard/",
    "API statistics": f"{CLUB}/players/{{player}}/statistics/",
    "API players": f"{CLUB}/players/",
}


def run(rng: Random, scale: float) -> Iterator[Figure]:
    many = max(round(PLAYERS * scale / 4 / GROWTH), 5) * 4 * GROWTH
    with TemporaryDirectory() as folder:
        (small, old_small), (large, old_large) = (_club(rng, Path(folder), count) for count in (many // GROWTH, many))
        # In turns, so that a slow spell of the machine falls on both.
        turns = [(large.inside("rebuilding"), small.inside("rebuilding")) for _ in range(REBUILDS)]
        seconds = [median(own) for own in zip(*turns, strict=True)]
        seconds += [service.inside("rebuilding") for service in (old_large, old_small)]
        figure = at_most("Rebuilding standings, for ten times the data", seconds[0], seconds[1], "s of CPU", 11)
        yield figure._replace(baseline=f"{figure.baseline}; release {seconds[2] / seconds[3]:.1f}×")

        names = [_name(number) for number in range(4)]
        (fit, now), (_, then) = (service.inside("counting", *names) for service in (large, old_large))
        yield at_most(f"Counting one game at {many:,} players", 1000 * now, 1000 * then, "ms of CPU", 0.03)
        yield Figure("  with the fit that follows a quiet spell", f"{1000 * fit:,.0f} ms of CPU")
        large.inside("rebuilding")  # Which ends the board's rest.

        with old_large.serving(), old_small.serving():
            before, old_range = _page_times(old_large, old_small, requests=1), _range_seconds(old_large, requests=1)
        with large.serving(), small.serving():
            for what, (seconds_large, seconds_small, size) in _page_times(large, small, REQUESTS).items():
                title = f"At {many:,} players against {many // GROWTH:,}: {what}"
                figure, (then_large, then_small, then_size) = (
                    at_most(title, seconds_large, seconds_small, "ms", 1.5),
                    before[what],
                )
                yield figure._replace(
                    measured=f"{figure.measured}, {size / 1000:.0f} kB",
                    baseline=f"{figure.baseline}; release {then_large / then_small:.1f}×, {then_size / 1000:,.0f} kB",
                    met=figure.met and size < MOST_BYTES,
                )
            first = _timed_get(large, _RANGE)
            wait_until(lambda: large.call(_RANGE)["freshness"]["is_current"], 120, pause=0.5)
            yield at_most(
                "A date-range leaderboard, asked again",
                1000 * _range_seconds(large, REQUESTS),
                1000 * old_range,
                "ms",
                0.115,
            )
            yield beside("  asked first", 1000 * first, 1000 * old_range, "ms")
            days = [f"{CLUB}/leaderboard/?date_from=2025-01-{day:02}" for day in range(2, 29)]
            yield from saving.among_visitors(
                "date-range leaderboards", large, None, rng, [(path, None) for path in days]
            )


def _name(number: int) -> str:
    return f"Simulated {number:05}"


def _club(rng: Random, folder: Path, players: int) -> tuple[Service, Service]:
    """The release imports a year of games of four reported hands, and this checkout upgrades a copy."""
    seats = [player for _ in range(GAMES_A_PLAYER) for player in rng.sample(range(players), players)]
    with (records := folder / f"{players}.jsonl").open("w") as file:
        for first in range(0, len(seats), 4):
            played_at = datetime(2025, 1, 1, 0, 1) + timedelta(days=364 * first / len(seats))
            hands = [{"winner": rng.randrange(4), "claim": {"points": rng.randint(2, 30)}} for _ in range(4)]
            names = [_name(player) for player in seats[first : first + 4]]
            print(
                json.dumps({"played_at": played_at.isoformat(timespec="seconds"), "players": names, "hands": hands}),
                file=file,
            )
    old = Service(folder / f"old-{players}", checkout=release_checkout())
    old.manage("importgames", SLUG, records)
    return Service(folder / f"new-{players}", copy_of=old), old


def _page_times(large: Service, small: Service, requests: int) -> dict[str, tuple[float, float, int]]:
    """The median milliseconds in each club, as an owner, and the larger one's bytes."""
    players = [service.call(f"{CLUB}/players/")["results"][0]["id"] for service in (large, small)]
    found = {}
    with large.visitor(large.inside("session")) as one, small.visitor(small.inside("session")) as other:
        for what, path in _PAGES.items():
            turns = [
                [_get(client, path.format(player=player)) for client, player in zip((one, other), players, strict=True)]
                for _ in range(1 + requests)
            ][1:]
            in_large, in_small = (1000 * median(seconds for seconds, _ in own) for own in zip(*turns, strict=True))
            found[what] = in_large, in_small, turns[0][0][1]
    return found


def _range_seconds(service: Service, requests: int) -> float:
    return median(_timed_get(service, _RANGE) for _ in range(requests))


def _timed_get(service: Service, path: str) -> float:
    with service.client() as client:
        return _get(client, path)[0]


def _get(client: Client, path: str) -> tuple[float, int]:
    start = perf_counter()
    status, answer = client.send(path)
    assert status == 200, (path, status, answer[:500])
    return perf_counter() - start, len(answer)
