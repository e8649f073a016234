"""`manage.py serve` as a user runs it, with a data folder of its own."""

import json
import os
import re
import socket
import subprocess
import sys
from contextlib import ExitStack, closing, contextmanager
from http.client import HTTPConnection
from urllib.request import ProxyHandler, build_opener

import pytest

from tests.examples import ROOT
from tests.workers import PATIENCE_SECONDS, wait_for

MANAGE = ROOT / "manage.py"


def environment(directory, **variables):
    inherited = {name: value for name, value in os.environ.items() if name not in ("DATABASE_URL", "CELERY_BROKER_URL")}
    return inherited | {
        "DJANGO_SETTINGS_MODULE": "config.settings",
        "ZONGYANG_DATA_DIR": str(directory),
        "ZONGYANG_WORKERS": "1",
        "ZONGYANG_WEB_PROCESSES": "1",
        **variables,
    }


@contextmanager
def serving(env, port=0, **options):
    """Gives the service's process and port once it is healthy."""
    command = [sys.executable, MANAGE, "serve", "--no-demo", f"--port={port}"]
    folder = env["ZONGYANG_DATA_DIR"]
    with subprocess.Popen(command, env=env, cwd=folder, stdout=subprocess.PIPE, text=True, **options) as process:
        try:
            address = next(found for line in process.stdout if (found := re.search(r"http://127.0.0.1:(\d+)/", line)))
            has_worker = env["ZONGYANG_WORKERS"] != "0"
            wait_for(lambda: (now := health(address[1])) and (now["status"] == "ok" or not has_worker), pause=0.1)
            yield process, int(address[1])
        finally:
            process.kill()


@pytest.fixture
def service_env(tmp_path):
    return environment(tmp_path)


@pytest.fixture
def serve(service_env):
    """serve(port) starts the real service (0 for any port), and returns its process and port."""
    with ExitStack() as started:
        yield lambda port, **options: started.enter_context(serving(service_env, port, **options))


def unused_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def create_club(env, slug="riverside"):
    """Returns an owner's token."""
    return json.loads(subprocess.check_output([sys.executable, MANAGE, "createclub", slug, "--json"], env=env))["token"]


def request(port, token, path, body=None, **headers):
    """The status and JSON of a GET, or of a POST if there is a body."""
    headers |= {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
    data = json.dumps(body) if isinstance(body, dict) else body
    with closing(HTTPConnection("127.0.0.1", port, timeout=PATIENCE_SECONDS)) as client:
        client.request("GET" if body is None else "POST", f"/api/v1/{path}", data, headers)
        response = client.getresponse()
        return response.status, json.load(response)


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
