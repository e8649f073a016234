"""The figures that a room app's crowd depends on, each beside the release, on less data than in the full run."""

from collections.abc import Iterator
from random import Random
from tempfile import TemporaryDirectory

from benchmarks import auditing, footprint, players, posting, rating, saving, tables
from benchmarks.figures import Figure
from benchmarks.records import fresh_records
from benchmarks.service import both_releases


def run(rng: Random, scale: float) -> Iterator[Figure]:
    yield from rating.compare(rng, rating.SETTINGS[0])
    yield from tables.run(rng)
    yield from posting.on_sqlite(fresh_records(rng, 200))
    yield from players.run(rng, scale)
    yield from saving.run(rng, scale / 2)
    yield from auditing.run(rng, scale / 6, rounds=1)
    with TemporaryDirectory() as folder:
        yield footprint.idle_memory(*both_releases(folder))
