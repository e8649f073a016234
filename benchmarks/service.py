"""An installation with one club, driven as an operator would: by its commands and over HTTP."""

import json
import os
import re
import shutil
import sqlite3
import subprocess
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter, sleep
from typing import Any

import psutil
import psycopg

from benchmarks.client import Client
from benchmarks.costs import Cost
from benchmarks.release import CHECKOUT, python_of, release_checkout
from benchmarks.servers import free_port, is_listening, running, wait_until

SLUG = "bench"
CLUB = f"/api/v1/clubs/{SLUG}"
# In the titles of their processes.
WEB, WORKERS = "web process", "celery|zongyang: (worker|scheduler)"


class Service:
    def __init__(
        self,
        folder: Path,
        database_url: str = "",
        broker_url: str = "",
        checkout: Path = CHECKOUT,
        copy_of: "Service | None" = None,
    ) -> None:
        """With no URLs it uses the embedded database and broker. Given `copy_of`, it upgrades a copy of that data."""
        if copy_of:
            shutil.copytree(copy_of.folder, folder)
        self._sqlite_file, self._database_url = folder / "zongyang.sqlite3", database_url
        self.checkout, self._manage = checkout, [python_of(checkout), str(checkout / "manage.py")]
        dropped = ("ZONGYANG_", "DEBUG", "PYTHONDONTWRITEBYTECODE")
        self._env = {name: value for name, value in os.environ.items() if not name.startswith(dropped)}
        self._env |= {
            "DJANGO_SETTINGS_MODULE": "config.settings",
            "DATABASE_URL": database_url,
            "CELERY_BROKER_URL": broker_url,
            "ZONGYANG_DATA_DIR": str(folder),
            "ZONGYANG_QUEUE": folder.name,
            "ZONGYANG_MAX_IMPORT_BYTES": str(1 << 40),  # A million hands are several gigabytes of JSON.
        }
        self.folder: Path = folder
        self.manage("migrate")
        if copy_of:
            self._token: str = copy_of._token
            return
        created = subprocess.check_output([*self._manage, "createclub", SLUG, "--public", "--json"], env=self._env)
        self._token = json.loads(created)["token"]

    def manage(self, *arguments: str | Path) -> Cost:
        start, peak = perf_counter(), 0
        with running([*self._manage, *arguments], env=self._env) as process:
            while process.poll() is None:
                peak = max(peak, _peak_bytes(process.pid))
                with suppress(subprocess.TimeoutExpired):
                    process.wait(0.05)
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, process.args)
        return Cost(perf_counter() - start, peak)

    def inside(self, *arguments: str) -> Any:
        """The answer of a function of benchmarks/inside.py, which is run in this service's release."""
        command = [self._manage[0], str(CHECKOUT / "benchmarks/inside.py"), *arguments]
        env = self._env | {"PYTHONPATH": str(self.checkout), "PYTHONSAFEPATH": "1", "TOKEN": self._token}
        return json.loads(subprocess.check_output(command, env=env))

    def seconds_to_run(self, *arguments: str) -> float:
        start = perf_counter()
        subprocess.run([*self._manage, *arguments], env=self._env, check=True, stdout=subprocess.DEVNULL)
        return perf_counter() - start

    def seconds_to_first_answer(self) -> float:
        start = perf_counter()
        with self._listening(workers=2):
            self.call(f"{CLUB}/games/")
            return perf_counter() - start

    @contextmanager
    def serving(self, workers: int = 2) -> Iterator[None]:
        """Every process is new, and has started up before the block does."""
        with self._listening(workers):
            self.wait_for_standings()
            wait_until(self._is_idle, 60)
            yield

    @contextmanager
    def _listening(self, workers: int) -> Iterator[None]:
        self._port = free_port()
        command = [*self._manage, "serve", "--no-demo", "--port", str(self._port)]
        with running(command, env=self._env | {"ZONGYANG_WORKERS": str(workers)}, cwd=self.checkout) as process:
            self._supervisor = psutil.Process(process.pid)
            wait_until(lambda: is_listening(self._port), 60, pause=0.01)
            yield

    def client(self) -> "closing[Client]":
        return closing(Client(self._port, self._token))

    def visitor(self, session: str = "") -> "closing[Client]":
        return closing(Client(self._port, session=session))

    def call(self, path: str, body: object = None) -> Any:
        with self.client() as client:
            return client.call(path, body)

    def wait_for_standings(self) -> None:
        wait_until(lambda: self.call(f"{CLUB}/leaderboard/")["freshness"]["is_current"], 1800, pause=0.5)

    def peak_bytes(self) -> int:
        """Of whichever of its processes has held the most."""
        return max(_peak_bytes(child.pid) for child in self._supervisor.children(recursive=True))

    def proportional_bytes(self) -> int:
        """Of all its processes. A page that several share counts once."""
        return sum(process.memory_full_info().pss for process in self._processes())

    def written_bytes(self) -> int:
        return sum(process.io_counters().write_bytes for process in self._processes())

    def stored_bytes(self) -> int:
        """The whole database, with its indexes and free space."""
        if not self._database_url:
            with closing(sqlite3.connect(self._sqlite_file)) as embedded:
                size = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
                return int(embedded.execute(size).fetchall()[0][0])
        with psycopg.connect(self._database_url) as server:
            return int(server.execute("SELECT pg_database_size(current_database())").fetchall()[0][0])

    def vacuum(self) -> None:
        """Do now what PostgreSQL would do by itself in the middle of some later measurement."""
        with psycopg.connect(self._database_url, autocommit=True) as server:
            server.execute("VACUUM ANALYZE")
            server.execute("CHECKPOINT")

    def busy_seconds(self, title: str = "") -> float:
        """The processor time used so far by WEB, by WORKERS, or by all its processes."""
        chosen = (process for process in self._processes() if re.search(title, " ".join(process.cmdline())))
        return float(sum(sum(process.cpu_times()[:2]) for process in chosen))

    def _processes(self) -> list[psutil.Process]:
        return [self._supervisor, *self._supervisor.children(recursive=True)]

    def _is_idle(self) -> bool:
        before = self.busy_seconds()
        sleep(0.5)
        return self.busy_seconds() - before < 0.05


def both_releases(folder: str) -> tuple[Service, Service]:
    """This checkout and the release, each on the embedded database and broker."""
    new, old = _empty_services()[1:]
    return Service(Path(folder, "new"), copy_of=new), Service(Path(folder, "old"), checkout=old.checkout, copy_of=old)


@cache
def _empty_services() -> tuple["TemporaryDirectory[str]", Service, Service]:
    """Migrated once a run. The folder goes when the process ends."""
    kept = TemporaryDirectory()
    return kept, Service(Path(kept.name, "new")), Service(Path(kept.name, "old"), checkout=release_checkout())


def _peak_bytes(pid: int) -> int:
    """Linux's high-water mark of resident memory, or 0 once the process has ended."""
    with suppress(OSError):
        if found := re.search(r"VmHWM:\s*(\d+) kB", Path(f"/proc/{pid}/status").read_text()):
            return int(found[1]) * 1024
    return 0
