"""One club with 100,000 hands and with 1,000,000: importing, storing, exporting, auditing and reading them."""

from collections.abc import Iterator
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from benchmarks import auditing, reading
from benchmarks.costs import Cost, probed
from benchmarks.figures import Figure, at_most
from benchmarks.records import HANDS_A_GAME, YEARS, write_archive
from benchmarks.servers import postgresql, redis
from benchmarks.service import CLUB, SLUG, Service

SMALL_HANDS = 100_000
GROWTH = 10
MB = 1_000_000


def run(rng: Random, scale: float) -> Iterator[Figure]:
    games = max(round(SMALL_HANDS * scale / HANDS_A_GAME), 1)
    with TemporaryDirectory() as name, postgresql() as new_database, redis() as broker:
        folder = Path(name)
        few, many = folder / "few.jsonl", folder / "many.jsonl"
        write_archive(rng, games, few)
        yield _Archive(Service(folder / "sqlite"), few, games).storage("SQLite")

        def imported(name: str, records: Path, count: int) -> _Archive:
            archive = _Archive(Service(folder / name, new_database(name), broker), records, count)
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
        yield from auditing.compare(small.service, few, small.hands)


class _Archive:
    """It is imported with the service running, so the standings follow as they would in use."""

    def __init__(self, service: Service, records: Path, games: int) -> None:
        self.service, self.hands = service, games * HANDS_A_GAME
        self._games, self._exported = games, records.with_name("export.jsonl")
        empty = service.stored_bytes()
        with service.serving():
            for year in YEARS:
                season = {"name": str(year), "starts_on": f"{year}-01-01", "ends_on": f"{year}-12-31"}
                service.call(f"{CLUB}/seasons/", season)
            cost = probed(lambda: service.manage("importgames", SLUG, records))
            service.wait_for_standings()
            self.imported = cost._replace(peak_bytes=max(cost.peak_bytes, service.peak_bytes()))
            counted = sum(row["hands"] for row in service.call(f"{CLUB}/leaderboard/?page_size=200")["results"])
        assert counted == 4 * self.hands, "Every hand must be stored, and legal."
        self._stored_bytes = service.stored_bytes() - empty

    def storage(self, database: str) -> Figure:
        each = self._stored_bytes / self.hands
        return Figure(
            f"Storage, {self.hands:,} hands in {database}", f"{each:,.0f} B a hand", "", "< 1,500", each < 1500
        )

    def export(self) -> Cost:
        cost = self.service.manage("exportgames", SLUG, self._exported)
        with self._exported.open("rb") as lines:
            assert sum(1 for _ in lines) > self._games
        self._exported.unlink()
        return cost

    def audit(self) -> Cost:
        return auditing.audit(self.service, self.hands, workers=1)


def _growth(what: str, before: Cost, large: Cost, after: Cost) -> Iterator[Figure]:
    small = Cost.mean([before, after])
    time = at_most(what, large.seconds, small.seconds, "s", 11)
    yield time._replace(baseline=f"{before.seconds:.1f} s and {after.seconds:.1f} s")
    probe = at_most("  a fixed loop meanwhile", 1e6 * large.probe_seconds, 1e6 * small.probe_seconds, "µs", 1)
    yield Figure(*probe[:3])
    memory = at_most("  peak memory", large.peak_bytes / MB, small.peak_bytes / MB, "MB", 1.2)
    yield memory._replace(target=f"{memory.target}, < 300 MB", met=memory.met and large.peak_bytes < 300 * MB)
