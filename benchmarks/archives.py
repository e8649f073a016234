"""One club with 100,000 hands and with 1,000,000: importing, storing, exporting, auditing and reading them."""

from collections.abc import Iterator
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from benchmarks import reading
from benchmarks.costs import Cost, probed
from benchmarks.figures import Figure, at_most, beside
from benchmarks.imported import Archive, small_archive_games
from benchmarks.records import write_archive
from benchmarks.servers import postgresql, redis
from benchmarks.service import Service

GROWTH = 10
MB = 1_000_000


def run(rng: Random, scale: float) -> Iterator[Figure]:
    games = small_archive_games(scale)
    with TemporaryDirectory() as name, postgresql() as new_database, redis() as broker:
        folder = Path(name)
        few, many = folder / "few.jsonl", folder / "many.jsonl"
        write_archive(rng, games, few)
        yield Archive(Service(folder / "sqlite"), few, games).storage("SQLite")

        def imported(name: str, records: Path, count: int) -> Archive:
            archive = Archive(Service(folder / name, new_database(name), broker), records, count)
            archive.service.vacuum()
            return archive

        # Each long run lies between two short ones, and is compared with their mean.
        write_archive(rng, games * GROWTH, many)
        small = imported("small", few, games)
        large = imported("large", many, games * GROWTH)
        again = imported("again", few, games)
        many.unlink()
        yield small.storage("PostgreSQL")
        yield large.storage("PostgreSQL")
        what = f"Import of {large.hands:,} hands against {small.hands:,}"
        yield from _growth(what, small.imported, large.imported, again.imported)
        yield from _growth("Export", probed(small.export), probed(large.export), probed(again.export))
        yield from _growth("Audit", probed(small.audit), probed(large.audit), probed(again.audit))
        yield from reading.compare(large.service, small.service)


def _growth(what: str, before: Cost, large: Cost, after: Cost) -> Iterator[Figure]:
    small = Cost.mean([before, after])
    time = at_most(what, large.seconds, small.seconds, "s", 11)
    yield time._replace(baseline=f"{before.seconds:.1f} s and {after.seconds:.1f} s")
    yield beside("  a fixed loop meanwhile", 1e6 * large.probe_seconds, 1e6 * small.probe_seconds, "µs", 1)
    memory = at_most("  peak memory", large.peak_bytes / MB, small.peak_bytes / MB, "MB", 1.2)
    yield memory._replace(target=f"{memory.target}, < 300 MB", met=memory.met and large.peak_bytes < 300 * MB)
