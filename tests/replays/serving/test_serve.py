import json
import os
import re
import signal
import socket
import subprocess
import sys
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import pytest
from django.core.management import CommandError, call_command

from tests.workers import wait_for

MANAGE = Path(__file__).parents[3] / "manage.py"


@pytest.fixture
def serve(tmp_path):
    env = {name: value for name, value in os.environ.items() if name not in ("DATABASE_URL", "CELERY_BROKER_URL")}
    env |= {
        "DJANGO_SETTINGS_MODULE": "config.settings",
        "ZONGYANG_DATA_DIR": str(tmp_path),
        "ZONGYANG_WORKERS": "1",
        "ZONGYANG_WEB_PROCESSES": "1",
    }
    started = []

    def serve(port):
        command = [sys.executable, MANAGE, "serve", "--no-demo", f"--port={port}"]
        process = subprocess.Popen(command, env=env, cwd=tmp_path, stdout=subprocess.PIPE, text=True)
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


def test_serve_restarts_children_leaves_no_orphans_and_stops_cleanly(serve):
    first, port = serve(0)
    [web] = [pid for pid, (parent, command) in running().items() if parent == first.pid and "granian" in command]
    old_web = family(web)
    os.kill(web, signal.SIGKILL)
    wait_for(lambda: not old_web & running().keys(), pause=0.1)
    wait_for(lambda: health(port), pause=0.1)

    processes = family(first.pid)
    assert len(processes) >= 5
    first.kill()
    wait_for(lambda: not processes & running().keys(), pause=0.1)

    second, _ = serve(port)
    processes = family(second.pid)
    second.terminate()
    assert second.wait() == 0
    assert not processes & running().keys()


def test_a_port_that_is_taken_is_named():
    # Shared in the way that another copy of the web server would share it.
    with socket.create_server(("127.0.0.1", 0), reuse_port=True) as other:
        port = other.getsockname()[1]
        with pytest.raises(CommandError, match=f"Port {port} on 127.0.0.1 is already in use"):
            call_command("serve", port=port)


def test_a_port_that_cannot_exist_is_refused():
    with pytest.raises(CommandError, match="from 0 to 65535"):
        call_command("serve", port=70000)
