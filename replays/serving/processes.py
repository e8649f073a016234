"""The processes that make up the service."""

import os
from collections.abc import Mapping

from django.conf import settings

from replays.serving.supervisor import Child

CELERY = ["celery", "--app=config", "--quiet"]


def web_server(address: str, port: int) -> Child:
    return Child(
        "web server",
        [
            "granian",
            "--interface=wsgi",
            f"--host={address}",
            f"--port={port}",
            f"--workers={settings.SERVE_WEB_PROCESSES}",
            f"--blocking-threads={settings.SERVE_WEB_THREADS}",
            "--respawn-failed-workers",
            "--workers-kill-timeout=5",
            "--log-level=error",
            "config.wsgi:application",
        ],
    )


def worker(number: int, env: Mapping[str, str] = os.environ) -> Child:
    arguments = [*CELERY, "worker", f"--hostname=worker{number}@%h", "--without-mingle", "--without-gossip"]
    return Child(f"worker {number}", arguments, env)


def scheduler(env: Mapping[str, str] = os.environ) -> Child:
    return Child("scheduler", [*CELERY, "beat"], env)
