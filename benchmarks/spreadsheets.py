"""Importing a workbook of 100,000 rows, previewing new names in a large club, and refusing oversized workbooks."""

import resource
import tempfile
import zipfile
from collections.abc import Iterator
from datetime import date, timedelta
from pathlib import Path
from random import Random
from subprocess import CalledProcessError

from openpyxl import Workbook

from benchmarks.figures import Figure, at_most
from benchmarks.service import SLUG, Service

ROWS, PLAYERS, GAMES_A_DAY = 100_000, 12, 20
CLUB_SIZE, NEW_NAMES = 20_000, 40


def run(rng: Random, scale: float) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        yield from _refusals(folder)
        rows = max(round(ROWS * scale), 10)
        (small, _peak), (large, peak) = (_imported(folder / str(count), count, rng) for count in (rows // 10, rows))
        size = max(round(CLUB_SIZE * scale), 10 * NEW_NAMES)
        seconds, page = Service(folder / "large").inside("previewing", str(size), str(NEW_NAMES))
    what = f"Previewing {NEW_NAMES} new names among {size:,} players"
    yield Figure(
        what, f"{seconds:.2f} s of CPU, {page / 1e3:.0f} kB", "", "< 1 s, 200 kB", seconds < 1 and page < 200e3
    )
    yield Figure(f"Importing {rows:,} rows of xlsx", f"{large:.0f} s of CPU", "", "≤ 100 s", large <= 100)
    yield at_most(f"The same, against {rows // 10:,} rows", large, small, "s of CPU", 11)
    yield Figure(f"Memory, importing {rows:,} rows", f"{peak / 1e6:.0f} MB")


def _imported(folder: Path, rows: int, rng: Random) -> tuple[float, int]:
    """The processor time and peak memory of `importgames` into a new club."""
    folder.mkdir()
    book = Workbook(write_only=True)
    sheet = book.create_sheet()
    sheet.append(["日期", *(f"玩家{chr(0x4E10 + number)}" for number in range(PLAYERS))])
    for row in range(rows):
        points = [rng.randint(-60, 60) for _ in range(3)]
        figures = dict(zip(rng.sample(range(PLAYERS), 4), [*points, -sum(points)], strict=True))
        sheet.append([date(2010, 1, 1) + timedelta(row // GAMES_A_DAY), *map(figures.get, range(PLAYERS))])
    book.save(folder / "results.xlsx")
    service, before = Service(folder), _processor_seconds()
    cost = service.manage("importgames", SLUG, folder / "results.xlsx")
    return _processor_seconds() - before, cost.peak_bytes


def _refusals(folder: Path) -> Iterator[Figure]:
    book = Workbook()
    book.worksheets[0]["A1"] = book.worksheets[0]["ALL90000"] = 1
    book.save(folder / "far.xlsx")
    with (
        zipfile.ZipFile(folder / "bomb.xlsx", "w", zipfile.ZIP_DEFLATED) as bomb,
        bomb.open("xl/workbook.xml", "w") as part,
    ):
        part.writelines(b" " * (1 << 20) for _ in range(500))
    service = Service(folder)
    for what, name in (("two cells that span 90 million", "far.xlsx"), ("a workbook of 500 MB unpacked", "bomb.xlsx")):
        start = _processor_seconds()
        try:
            service.manage("importgames", SLUG, folder / name)
        except CalledProcessError as refusal:
            if refusal.returncode != 2:
                raise
            yield Figure(f"Refusing {what}", f"{_processor_seconds() - start:.1f} s of CPU")
        else:
            raise AssertionError(f"{name} was imported")


def _processor_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
