"""One client's connection to the web server.

waitress receives a whole request before a thread handles it, and keeps the response until the client has read it, so a
slow client holds no thread and no transaction. These classes add the two things that it lacks:

- It has one size limit for all paths. Here a large request goes to the application first without its body. If the
  application answers without reading, as it does with 401 or 413, the body is never stored. If it starts to read, the
  body is received and the request is run again.
- It never drops a client that has stopped reading.
"""

import io
import socket
import string
import struct
import time
from contextlib import suppress
from typing import Any, NoReturn
from urllib.parse import quote_from_bytes

from django.conf import settings
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser, ParsingError
from waitress.receiver import ChunkedReceiver
from waitress.task import WSGITask
from waitress.utilities import BadRequest

from config.middleware import STORAGE_ERROR

KB = 1024
LARGE_BODY_BYTES = 256 * KB
MAX_CHUNK_HEADER_BYTES = 8 * KB
MAX_DISCARDED_BYTES = 32 * KB * KB
BACKLOG_BYTES = 64 * KB
RESET_ON_CLOSE = struct.pack("ii", 1, 0)


class BodyWanted(BaseException):
    """The application has started to read a body that is not here yet. Django would turn an Exception into a 500."""


class _MissingBody(io.BytesIO):
    def read(self, size: int | None = -1) -> NoReturn:
        raise BodyWanted

    readline = read


class Request(HTTPRequestParser):  # type: ignore[misc]
    completed: bool
    expect_continue: bool
    is_paused = False
    storage_error: OSError | None = None

    def __init__(self, adj: Any) -> None:
        super().__init__(adj)
        self._approved_bytes = min(LARGE_BODY_BYTES, settings.MAX_RECORD_BYTES)

    @property
    def body_bytes(self) -> int:
        """The declared size, or what has arrived of a chunked body."""
        return len(self.body_rcv) if self.chunked else int(self.content_length)

    def parse_header(self, header_plus: bytes) -> None:
        # curl sends Chinese in an address as it was typed, which waitress would refuse.
        first_line, end, headers = header_plus.partition(b"\r\n")
        escaped = quote_from_bytes(first_line, safe=string.punctuation + string.whitespace).encode()
        try:
            super().parse_header(escaped + end + headers)
        except ValueError as error:  # waitress would log it and close the connection without an answer.
            raise ParsingError("Bad address or Content-Length") from error

    def received(self, data: bytes) -> int:
        try:
            consumed: int = super().received(data)
        except OSError as error:
            self.storage_error = error
            self._pause()
            return len(data)
        if self.completed:
            self.expect_continue = False
        elif self._chunk_header_bytes() > MAX_CHUNK_HEADER_BYTES:
            self.error, self.completed = BadRequest("Chunk header too long"), True
        elif consumed == len(data) and self.body_bytes > self._approved_bytes:
            self._pause()
        return consumed

    def resume(self) -> None:
        """Go on receiving. A chunked body pauses again when it passes the next limit."""
        limits = (settings.MAX_RECORD_BYTES, settings.MAX_IMPORT_BYTES)
        self._approved_bytes = min((limit for limit in limits if limit >= self.body_bytes), default=2 * self.body_bytes)
        self.is_paused = self.completed = False
        self.expect_continue = self._awaits_continue

    def get_body_stream(self) -> io.BytesIO:
        return _MissingBody() if self.is_paused else super().get_body_stream()

    def close(self) -> None:
        with suppress(OSError):  # Closing flushes the temporary file, and the disk may be full.
            super().close()

    def _pause(self) -> None:
        """waitress hands a completed request to a thread, and reads nothing more until it has been answered."""
        self.is_paused = self.completed = True
        self._awaits_continue, self.expect_continue = self.expect_continue, False
        self.headers["CONTENT_LENGTH"] = str(self.body_bytes)

    def _chunk_header_bytes(self) -> int:
        """waitress keeps these in memory with no limit."""
        body = self.body_rcv
        return len(body.control_line) + len(body.trailer) if isinstance(body, ChunkedReceiver) else 0


class Response(WSGITask):  # type: ignore[misc]
    request: Request
    channel: "Client"

    def get_environment(self) -> dict[str, Any]:
        return {**super().get_environment(), STORAGE_ERROR: self.request.storage_error}

    def execute(self) -> None:
        try:
            super().execute()
        except OSError as error:  # Such as a full disk, which waitress would take for a lost client and not log.
            raise RuntimeError("The response could not be made.") from error

    def build_response_header(self) -> bytes:
        if self.request.is_paused:
            self.channel.has_unread_body = True
            self.set_close_on_finish()
        header: bytes = super().build_response_header()
        if self.request.command == "HEAD":
            self.chunked_response = False
        return header

    def write(self, data: bytes) -> None:
        # Django and waitress each leave it to the other to drop the body of a response to HEAD.
        super().write(b"" if self.request.command == "HEAD" else data)


class Client(HTTPChannel):  # type: ignore[misc]
    parser_class = Request
    task_class = Response
    requests: list[Request]
    socket: socket.socket
    will_close: bool
    has_unread_body = False
    _bytes_to_discard = 0

    @property
    def last_activity(self) -> float:
        """On the monotonic clock. waitress assigns the time of day, which can jump."""
        return self._last_activity

    @last_activity.setter
    def last_activity(self, value: float) -> None:
        self._last_activity = time.monotonic()

    @property
    def is_busy(self) -> bool:
        """Whether the client is owed all or part of a response."""
        return bool(self.requests or self.total_outbufs_len)

    @property
    def silent_seconds(self) -> float:
        """How long the server has been waiting for the client to send or to read."""
        awaits_application = self.requests and not self.total_outbufs_len
        return 0 if awaits_application else time.monotonic() - self.last_activity

    def service(self) -> None:
        try:
            super().service()
        except BodyWanted:
            with self.requests_lock:
                self.request = request = self.requests.pop()
                request.resume()
                self.last_activity = time.time()
                if request.expect_continue:
                    self.send_continue()
            self.server.pull_trigger()

    def writable(self) -> bool:
        # A thread sends its own output. The main loop would spin on that thread's lock, so it waits for a backlog.
        return bool(super().writable()) and (not self.requests or self.total_outbufs_len > BACKLOG_BYTES)

    def received(self, data: bytes) -> bool:
        if not self._bytes_to_discard:
            return bool(super().received(data))
        if len(data) < self._bytes_to_discard:
            self._bytes_to_discard -= len(data)
        else:
            self.drop()
        return False

    def handle_close(self) -> None:
        if self.has_unread_body and self.will_close:
            # Closing with unread input resets the connection, and the client may then never see the refusal.
            self.has_unread_body = self.will_close = False
            self._bytes_to_discard = MAX_DISCARDED_BYTES
            with suppress(OSError):
                self.socket.shutdown(socket.SHUT_WR)
        else:
            super().handle_close()

    def drop(self) -> None:
        if self.total_outbufs_len:
            with suppress(OSError):  # A reset, so that a download which was cut off cannot look complete.
                self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, RESET_ON_CLOSE)
        super().handle_close()
