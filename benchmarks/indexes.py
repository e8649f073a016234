"""How long the first page of each game search takes on SQLite with its index on `Game`, and without."""

import os
from collections.abc import Iterator
from datetime import UTC, date, datetime, timedelta
from random import Random
from statistics import median
from tempfile import TemporaryDirectory
from time import process_time
from typing import Any

import django
from django.core.management import call_command
from django.db import connection, transaction

from benchmarks.figures import Figure

# A million hands.
GAMES = 125_000
REQUESTS = 5
# Each index with its hardest search: one that matches almost nothing, so that the page never fills.
SEARCHES: list[tuple[str, dict[str, Any]]] = [
    ("game_by_time", {}),
    ("game_by_time", {"season": "First month"}),
    ("game_by_state", {"state": "open"}),
    ("game_by_status", {"status": "illegal"}),
    ("game_by_variant", {"variant": "hongzhong"}),
    ("game_by_evidence", {"evidence": "reported"}),
    ("game_unranked", {"ranked": False}),
    ("game_by_time", {"item": "all_honours"}),
    ("game_by_time", {"min_points": 300}),
]


def run(rng: Random, scale: float) -> Iterator[Figure]:
    with TemporaryDirectory() as folder:
        os.environ.update(DJANGO_SETTINGS_MODULE="config.settings", DATABASE_URL="", ZONGYANG_DATA_DIR=folder)
        django.setup()
        call_command("migrate", verbosity=0)
        club = _generate_club(rng, round(GAMES * scale))
        for index, filters in SEARCHES:
            indexed = _milliseconds(club, filters)
            with transaction.atomic():
                connection.cursor().execute(f"DROP INDEX {index}")
                unindexed = _milliseconds(club, filters)
                transaction.set_rollback(True)
            yield Figure(f"Games by {', '.join(filters) or 'time'}", f"{indexed:.1f} ms", f"{unindexed:.1f} ms without")
        connection.close()


def _generate_club(rng: Random, games: int) -> Any:
    """Only the rows of `Game`, since these searches read nothing else."""
    from games.models import Club, Game

    club, start = Club.objects.create(slug="bench", name="Bench"), datetime(2023, 1, 1, tzinfo=UTC)
    season = club.seasons.create(name="First month", starts_on=start.date(), ends_on=date(2023, 1, 31))
    times = (start + timedelta(days=3 * 365 * number / games) for number in range(games))
    alike = {"club": club, "state": "finished", "revision_number": 1, "variant": "zongyang", "status": "verified"}
    Game.objects.bulk_create(
        Game(
            **alike,
            evidence=rng.choice(["wall", "moves"]),
            best_points=rng.randrange(5, 40),
            totals=[rng.randrange(-99, 99) for _ in range(4)],
            stated_time=time.isoformat(),
            played_at=time,
            day=time.date(),
            season=season if time.date() <= season.ends_on else None,
        )
        for time in times
    )
    return club


def _milliseconds(club: Any, filters: dict[str, Any]) -> float:
    from games.archive.search import GameQuery, page_of_games

    times = []
    for _ in range(REQUESTS):
        start = process_time()
        page_of_games(club, GameQuery(**filters), None, 20)
        times.append(process_time() - start)
    return 1000 * median(times)
