import random
from pathlib import Path

import pytest
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext

from games.common.files import Entry
from games.common.limits import record_limits
from games.common.problems import Problem
from games.transfer.case_files import check_case
from tests.effort import how_many
from tests.transfers import download, imported, json_lines, parsed, with_new_checksums

EXPORT = (Path(__file__).parents[2] / "fixtures" / "export-1.0.jsonl").read_bytes()
ODD_VALUES = [
    None,
    True,
    -1,
    0,
    2**40,
    10**30,
    0.5,
    "",
    "\0",
    "x" * 3000,
    "0001-01-01T00:00:00+14:00",
    "9999-12-31",
    [],
    {},
]
ROUNDS = how_many(6, 30)


def places(value):
    """Every member, but not inside a record, which its digest guards."""
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list) and key != "record":
            yield from places(value[key])


def test_no_odd_value_breaks_the_import_or_the_checker(club, owner, settings):
    settings.JOB_MAX_ATTEMPTS, settings.JOB_RETRY_SECONDS = 1, 0
    rng = random.Random(1)
    for _ in range(ROUNDS):
        header, season, players, *rest, end = parsed(EXPORT)
        disputed = next(line for line in rest if line.get("disputes"))
        lines = [header, season, players, rng.choice([disputed, rng.choice(rest)]), end]
        holder, key = rng.choice(list(places(lines[rng.choice([0, 1, 2, 3, 3, 3, 3, 3])])))
        holder[key] = rng.choice(ODD_VALUES)
        try:
            data = json_lines(with_new_checksums(lines, and_digest=True))
        except ValueError:
            data = json_lines(lines)
        try:
            check_case([Entry(1, line) for line in data.splitlines()], record_limits())
        except Problem as problem:
            assert problem.code in ("unreadable_line", "unknown_version", "stray_line")  # noqa: PT017
        with transaction.atomic():
            assert "given up" not in (imported(owner, data)["error"] or ""), (key, holder[key])
            assert parsed(download(owner, "clubs/riverside/export/"))[-1]["type"] == "end"
            transaction.set_rollback(True)


@pytest.mark.skipif(connection.vendor != "sqlite", reason="reads SQLite's query plans")
def test_no_batch_reads_all_of_the_clubs_games(owner):
    """Such a query makes a large import take quadratic time."""
    with CaptureQueriesContext(connection) as queries:
        imported(owner, EXPORT)
    lookups = [query["sql"] for query in queries if query["sql"].startswith("SELECT") and " IN (" in query["sql"]]
    plans = [row[3] for sql in lookups for row in connection.cursor().execute(f"EXPLAIN QUERY PLAN {sql}")]
    on_games = [plan for plan in plans if " games_game " in plan]
    assert on_games
    assert not [plan for plan in on_games if "SCAN" in plan or "(club_id=?)" in plan]
