"""What `serve` does for someone who is starting the service."""

from typing import TextIO


def prepare(demo: bool) -> None:
    """Called after migrating, before anything is served."""


def announce(host: str, port: int, out: TextIO) -> None:
    """Called once the web server listens."""
    name = f"[{host}]" if ":" in host else host
    print(f"Zongyang Records is at http://{name}:{port}/ (Ctrl-C stops it)", file=out, flush=True)
