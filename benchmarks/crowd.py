"""The figures that a room app's crowd depends on, each beside the release, on less data than in the full run."""

from collections.abc import Callable, Iterator
from random import Random
from tempfile import TemporaryDirectory

from benchmarks import auditing, footprint, players, posting, rating, saving, tables
from benchmarks.figures import Figure
from benchmarks.records import fresh_records
from benchmarks.service import both_releases


def _memory() -> Iterator[Figure]:
    with TemporaryDirectory() as folder:
        yield footprint.idle_memory(*both_releases(folder))


# Each can be run alone. It is given the random numbers and the scale.
PARTS: dict[str, Callable[[Random, float], Iterator[Figure]]] = {
    "crowd.rating": lambda rng, _: rating.compare(rng, rating.SETTINGS[0]),
    "crowd.tables": lambda rng, _: tables.run(rng),
    "crowd.moves": lambda rng, _: tables.costs(rng),
    "crowd.posting": lambda rng, _: posting.on_sqlite(fresh_records(rng, 200)),
    "crowd.players": players.run,
    "crowd.saving": lambda rng, scale: saving.run(rng, scale / 2),
    "crowd.auditing": lambda rng, scale: auditing.run(rng, scale / 6, rounds=1),
    "crowd.memory": lambda *_: _memory(),
}
