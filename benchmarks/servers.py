"""A throwaway PostgreSQL and Redis on loopback. PostgreSQL has its default settings, so every commit is synced."""

import os
import shutil
import signal
import socket
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import psycopg

HOST = "127.0.0.1"


def free_port() -> int:
    with socket.create_server((HOST, 0)) as probe:
        return int(probe.getsockname()[1])


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0


def wait_until(condition: Callable[[], object], seconds: float, pause: float = 0.1) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"Gave up after {seconds:.0f} s.")
        time.sleep(pause)


@contextmanager
def running(command: Sequence[str | Path], **options: Any) -> Iterator[subprocess.Popen[bytes]]:
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, **options) as process:
        try:
            yield process
        finally:
            process.send_signal(signal.SIGINT)


@contextmanager
def redis() -> Iterator[str]:
    port = free_port()
    with running(["redis-server", "--bind", HOST, "--port", str(port), "--save", ""]):
        wait_until(lambda: is_listening(port), 30)
        yield f"redis://{HOST}:{port}/0"


@contextmanager
def postgresql() -> Iterator[Callable[[str], str]]:
    """Gives a function that creates a database and returns its URL."""
    tools, port = _postgresql_tools(), str(free_port())
    server = f"postgres://zongyang@{HOST}:{port}"

    def create(name: str) -> str:
        with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
            connection.execute(f'CREATE DATABASE "{name}"')
        return f"{server}/{name}"

    with TemporaryDirectory() as home:
        options: dict[str, Any] = {"cwd": home}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root.
            shutil.chown(home, "postgres")
            options["user"] = "postgres"
        initdb = [f"{tools}/initdb", "-D", home, "-U", "zongyang", "-A", "trust", "-E", "UTF8", "--locale", "C.UTF-8"]
        subprocess.run(initdb, check=True, stdout=subprocess.DEVNULL, **options)
        postgres = [f"{tools}/postgres", "-D", home, "-h", HOST, "-p", port, "-k", home]
        with running(postgres, stderr=subprocess.DEVNULL, **options):
            wait_until(lambda: not subprocess.call([f"{tools}/pg_isready", "-q", "-h", HOST, "-p", port]), 30)
            yield create


def _postgresql_tools() -> Path:
    if on_path := shutil.which("initdb"):
        return Path(on_path).resolve().parent
    if debian := list(Path("/usr/lib/postgresql").glob("*/bin")):
        return max(debian, key=lambda tools: float(tools.parent.name))
    raise SystemExit("This benchmark needs PostgreSQL's initdb.")
