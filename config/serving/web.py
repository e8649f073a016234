"""A web process: waitress, with separate threads for the requests that are slow or need much memory."""

import fcntl
import logging
import re
import resource
import signal
import socket
import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import IO, Any

from django.conf import settings
from waitress import wasyncore
from waitress.server import TcpWSGIServer

from config.serving.clients import KB, LARGE_BODY_BYTES, Client

logger = logging.getLogger(__name__)

MAX_CLIENTS = 1000
# A socket, and a temporary file for each direction.
FILES_PER_CLIENT = 3
STOP_SECONDS = 5
EXPORT_PATH = re.compile(r"/export/?$")
TRANSFER_THREADS = 2

OPTIONS: dict[str, Any] = {
    "ident": "zongyang",
    "backlog": 1024,
    "max_request_header_size": 64 * KB,
    "recv_bytes": 64 * KB,
    # Bodies larger than these wait in temporary files.
    "inbuf_overflow": 64 * KB,
    "outbuf_overflow": 256 * KB,
    # The application limits request bodies, and a thread never waits for a client to read.
    "max_request_body_size": 1 << 60,
    "outbuf_high_watermark": 1 << 60,
    # ZONGYANG_TRUSTED_PROXIES decides whether the forwarding headers count.
    "clear_untrusted_proxy_headers": False,
    "log_socket_errors": False,
    "cleanup_interval": 0,
}


def serve_web(application: Callable[..., Any], listener: socket.socket, memory_lock: IO[bytes]) -> None:
    """Answer requests until SIGTERM, then finish those that have arrived. All web processes share `memory_lock`."""
    sockets: dict[int, Any] = {}
    lanes = Lanes(memory_lock)
    server = Server(application, listener, lanes, sockets)
    stopping = threading.Event()
    signal.signal(signal.SIGTERM, lambda *_: stopping.set())
    while not stopping.is_set():
        wasyncore.poll2(0.5, sockets)
    server.accepting = False
    deadline = time.monotonic() + STOP_SECONDS
    while any(client.is_busy for client in server.clients) and time.monotonic() < deadline:
        wasyncore.poll2(0.1, sockets)
    for client in server.clients:
        client.drop()
    lanes.close()


class Lanes:
    """Gives each request to the threads for its kind, so that no number of heavy requests can hold up the others."""

    def __init__(self, memory_lock: IO[bytes]) -> None:
        self._memory_lock = memory_lock
        self._ordinary = ThreadPoolExecutor(settings.SERVE_WEB_THREADS, "web")
        self._exports = ThreadPoolExecutor(TRANSFER_THREADS, "export")
        self._files = ThreadPoolExecutor(TRANSFER_THREADS, "file")
        self._large = ThreadPoolExecutor(1, "large")
        self._exports_by_path: dict[str, deque[Client]] = {}
        self._exports_lock = threading.Lock()

    def add_task(self, client: Client) -> None:
        request = client.requests[0]
        if request.error or request.is_paused:
            self._ordinary.submit(_answer, client)
        elif request.body_bytes > settings.MAX_RECORD_BYTES:
            self._files.submit(_answer, client)
        elif request.body_bytes > LARGE_BODY_BYTES:
            self._large.submit(self._answer_alone, client)
        elif EXPORT_PATH.search(request.path):
            self._queue_export(request.path, client)
        else:
            self._ordinary.submit(_answer, client)

    def close(self) -> None:
        """Waits for the requests that have started, and drops the others."""
        for threads in (self._ordinary, self._exports, self._files, self._large):
            threads.shutdown(cancel_futures=True)

    def _queue_export(self, path: str, client: Client) -> None:
        """Only the first of a club's exports is in line for a thread, so clubs take turns."""
        with self._exports_lock:
            waiting = self._exports_by_path.setdefault(path, deque())
            waiting.append(client)
            if len(waiting) == 1:
                self._exports.submit(self._answer_export, path)

    def _answer_export(self, path: str) -> None:
        waiting = self._exports_by_path[path]
        _answer(waiting[0])
        with self._exports_lock:
            waiting.popleft()
            if waiting:
                self._exports.submit(self._answer_export, path)
            else:
                del self._exports_by_path[path]

    def _answer_alone(self, client: Client) -> None:
        """A record takes some 25 times its size in memory, so the whole service reads one large one at a time."""
        fcntl.lockf(self._memory_lock, fcntl.LOCK_EX)  # The system releases it if this process is killed.
        try:
            _answer(client)
        finally:
            fcntl.lockf(self._memory_lock, fcntl.LOCK_UN)


def _answer(client: Client) -> None:
    try:
        client.service()
    except Exception:
        logger.exception("The web server could not finish a request.")
        client.cancel()


class Server(TcpWSGIServer):  # type: ignore[misc]
    channel_class = Client

    def __init__(
        self, application: Callable[..., Any], listener: socket.socket, lanes: Lanes, sockets: dict[int, Any]
    ) -> None:
        self._max_clients = _allow_clients()
        self._checked_at = time.monotonic()
        super().__init__(
            application,
            sockets,
            _sock=listener,
            dispatcher=lanes,
            sockinfo=(listener.family, listener.type, listener.proto, listener.getsockname()),
            bind_socket=False,
            **OPTIONS,
        )

    @property
    def clients(self) -> list[Client]:
        return list(self.active_channels.values())

    def readable(self) -> bool:
        """Whether to accept a connection. The main loop asks before each wait, so clients are checked here too."""
        if time.monotonic() - self._checked_at >= 0.5:
            self._checked_at = time.monotonic()
            self._drop_silent_clients()
        if len(self.active_channels) >= self._max_clients:
            quietest = max(self.clients, key=lambda client: client.silent_seconds)
            if quietest.silent_seconds:
                quietest.drop()
        return self.accepting and len(self.active_channels) < self._max_clients

    def _drop_silent_clients(self) -> None:
        for client in self.clients:
            if client.total_outbufs_len:
                # A socket counts as writable only when much of its buffer is free, so a slow reader would seem silent.
                client.handle_write()
            if client.connected and client.silent_seconds > settings.CLIENT_TIMEOUT_SECONDS:
                client.drop()


def _allow_clients() -> int:
    """Raise the limit on open files as far as is needed and allowed, and return the number of clients that fit."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = (FILES_PER_CLIENT + 1) * MAX_CLIENTS
    allowed = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
    if soft != resource.RLIM_INFINITY and soft < allowed:
        resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))
    return allowed // (FILES_PER_CLIENT + 1)
