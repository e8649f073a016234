"""`manage.py serve` as a user runs it, with a data folder of its own."""

import json
import os
import re
import subprocess
import sys
from urllib.request import ProxyHandler, build_opener

import pytest

from tests.examples import ROOT
from tests.workers import wait_for

MANAGE = ROOT / "manage.py"


@pytest.fixture
def service_env(tmp_path):
    env = {name: value for name, value in os.environ.items() if name not in ("DATABASE_URL", "CELERY_BROKER_URL")}
    env |= {
        "DJANGO_SETTINGS_MODULE": "config.settings",
        "ZONGYANG_DATA_DIR": str(tmp_path),
        "ZONGYANG_WORKERS": "1",
        "ZONGYANG_WEB_PROCESSES": "1",
    }
    return env


@pytest.fixture
def serve(tmp_path, service_env):
    """Starts the real service on a port (0 for any), and returns its process and port once it is healthy."""
    started = []

    def serve(port):
        command = [sys.executable, MANAGE, "serve", "--no-demo", f"--port={port}"]
        process = subprocess.Popen(command, env=service_env, cwd=tmp_path, stdout=subprocess.PIPE, text=True)
        started.append(process)
        address = next(found for line in process.stdout if (found := re.search(r"http://127.0.0.1:(\d+)/", line)))
        wait_for(lambda: health(address[1]) == {"status": "ok", "database": True, "worker": True}, pause=0.1)
        return process, int(address[1])

    yield serve
    for process in started:
        process.kill()
        process.wait()
        process.stdout.close()


def health(port):
    try:
        with build_opener(ProxyHandler({})).open(f"http://127.0.0.1:{port}/healthz", timeout=30) as answer:
            return json.load(answer)
    except OSError:
        return None


def running():
    """Each live process's parent and command line."""
    table = subprocess.check_output(["ps", "-A", "-ww", "-o", "pid=,ppid=,stat=,args="], text=True, errors="replace")
    rows = (line.split(None, 3) for line in table.splitlines())
    return {int(pid): (int(parent), command) for pid, parent, state, command in rows if not state.startswith("Z")}


def family(pid):
    children = [child for child, (parent, _) in running().items() if parent == pid]
    return {pid}.union(*map(family, children))
