"""A club's archive, imported from a file, and the long jobs that are timed on it."""

from datetime import datetime
from pathlib import Path
from typing import Any

from benchmarks.costs import Cost, probed
from benchmarks.figures import Figure
from benchmarks.records import HANDS_A_GAME, YEARS
from benchmarks.servers import wait_until
from benchmarks.service import CLUB, SLUG, Service

SMALL_HANDS = 100_000


def small_archive_games(scale: float) -> int:
    return max(round(SMALL_HANDS * scale / HANDS_A_GAME), 1)


class Archive:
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

    def audit(self, workers: int = 1) -> Cost:
        """From the request to the last finding, by the job's own clock."""
        with self.service.serving(workers), self.service.client() as client:
            job: dict[str, Any] = client.call(f"{CLUB}/audits/", {})

            def is_over() -> bool:
                job.update(client.call(f"{CLUB}/audits/{job['id']}/"))
                return job["finished_at"] is not None

            wait_until(is_over, 3600, pause=1)
            assert (job["status"], job["hands_checked"]) == ("done", self.hands), job
            took = datetime.fromisoformat(job["finished_at"]) - datetime.fromisoformat(job["created_at"])
            return Cost(took.total_seconds(), self.service.peak_bytes())
