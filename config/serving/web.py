"""A web process: waitress and its options."""

import logging
import math
import resource
import signal
import socket
import sys
import threading
from collections.abc import Callable
from typing import IO, Any

from django.conf import settings
from waitress import create_server

from config.serving.connections import Connection
from config.serving.lanes import Lanes
from config.serving.rounds import Rounds

KB = 1024
UNLIMITED = 1 << 60
MAX_CLIENTS = 1000
# A socket, a temporary file for each direction, and one to spare.
FILES_PER_CLIENT = 4
# After each call to the database, a thread waits this long for one that is computing. Python's default is 5 ms.
SWITCH_SECONDS = 0.001


def serve_web(application: Callable[..., Any], listener: socket.socket, memory_lock: IO[bytes]) -> None:
    """Answer requests until SIGTERM, then finish those that have started."""
    sys.setswitchinterval(SWITCH_SECONDS)
    _drop_stalled_readers(listener)
    logging.getLogger("waitress").addFilter(_is_our_fault)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    rounds = Rounds(application)
    threading.Thread(target=rounds.run, name="rounds", daemon=True).start()
    server = create_server(
        rounds,
        sockets=[listener],
        ident="zongyang",
        threads=settings.SERVE_WEB_THREADS,
        connection_limit=_allow_clients(),
        asyncore_use_poll=True,
        channel_timeout=math.ceil(settings.CLIENT_TIMEOUT_SECONDS),
        cleanup_interval=1,
        max_request_header_size=64 * KB,
        recv_bytes=64 * KB,
        # Bodies larger than these wait in temporary files.
        inbuf_overflow=64 * KB,
        outbuf_overflow=256 * KB,
        # `Connection` limits request bodies, and a thread never waits for a client to read.
        max_request_body_size=UNLIMITED,
        outbuf_high_watermark=UNLIMITED,
        # ZONGYANG_TRUSTED_PROXIES decides whether the forwarding headers count.
        clear_untrusted_proxy_headers=False,
    )
    server.channel_class, server.lanes = Connection, Lanes(memory_lock, rounds)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    server.run()


def _drop_stalled_readers(listener: socket.socket) -> None:
    """waitress times out only a client that stops sending. Accepted sockets inherit these options."""
    # With little queued in the system, waitress sees the progress of a slow reader.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NOTSENT_LOWAT, 128 * KB)
    if sys.platform == "linux":
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, int(settings.CLIENT_TIMEOUT_SECONDS * 1000))


def _is_our_fault(record: logging.LogRecord) -> bool:
    """A full disk is worth a traceback, and a phone that has vanished is not."""
    return not (record.exc_info and isinstance(record.exc_info[1], ConnectionError | TimeoutError))


def _allow_clients() -> int:
    """Raise the limit on open files as far as is needed and allowed, and return the number of clients that fit."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = FILES_PER_CLIENT * MAX_CLIENTS
    allowed = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
    if soft != resource.RLIM_INFINITY and soft < allowed:
        resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))
    return allowed // FILES_PER_CLIENT
