import os
import signal
import socket

import pytest
from django.core.management import CommandError, call_command

from tests.serving import family, health, running
from tests.workers import wait_for


@pytest.mark.drill
def test_serve_restarts_children_leaves_no_orphans_and_stops_cleanly(serve):
    first, port = serve(0)
    [web] = [pid for pid, (parent, command) in running().items() if parent == first.pid and "web process" in command]
    old_web = family(web)
    os.kill(web, signal.SIGKILL)
    wait_for(lambda: not old_web & running().keys(), pause=0.1)
    wait_for(lambda: health(port), pause=0.1)

    processes = family(first.pid)
    assert len(processes) == 3
    # Ctrl-C must reach only the first, and a worker's niceness counts only within one session.
    assert (len(set(map(os.getpgid, processes))), len(set(map(os.getsid, processes)))) == (3, 1)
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
