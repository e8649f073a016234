"""A client's connection: the one place where waitress is extended, through its undocumented `channel_class`.

waitress receives a whole request before a thread handles it, and keeps the response until the client has read it, so a
slow client holds no thread and no transaction. The price is that the application sees a request only when all of it is
on the disk and it has a thread, which is too late to refuse a stranger's gigabyte or to make an export wait its turn.
"""

import io
import socket
import string
from contextlib import suppress
from typing import Any
from urllib.parse import quote_from_bytes

from django.conf import settings
from django.utils.functional import cached_property
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser, ParsingError
from waitress.utilities import BadRequest

from config.middleware import DISK_FULL
from config.serving.admission import body_limit

MAX_CHUNK_HEADER_BYTES = 8 << 10
MAX_DISCARDED_BYTES = 32 << 20
BACKLOG_BYTES = 64 << 10


class Request(HTTPRequestParser):  # type: ignore[misc]
    """One that passes its limit goes to the application at once, without its body, and is refused there."""

    completed: bool
    headers: dict[str, str]
    is_cut_off = False

    @property
    def body_bytes(self) -> int:
        """The declared size, or what has arrived of a chunked body."""
        return len(self.body_rcv) if self.chunked else int(self.content_length)

    @cached_property
    def limit(self) -> int:
        return body_limit(self.path, self.headers)

    def parse_header(self, header_plus: bytes) -> None:
        # curl sends Chinese in an address as it was typed, which waitress would refuse.
        first_line, end, headers = header_plus.partition(b"\r\n")
        escaped = quote_from_bytes(first_line, safe=string.punctuation + string.whitespace).encode()
        try:
            super().parse_header(escaped + end + headers)
        except ValueError as error:  # waitress would close the connection without an answer.
            raise ParsingError("Bad address or Content-Length") from error

    def received(self, data: bytes) -> int:
        try:
            consumed: int = super().received(data)
        except OSError:
            self.headers[DISK_FULL] = "true"
            self._cut_off()
        else:
            if self.chunked and len(self.body_rcv.control_line) + len(self.body_rcv.trailer) > MAX_CHUNK_HEADER_BYTES:
                self.error = BadRequest("Chunk header too long")  # waitress keeps it in memory, with no limit.
                self._cut_off()
            elif self.body_bytes > settings.MAX_RECORD_BYTES and self.body_bytes > self.limit:
                self._cut_off()
        if self.completed:
            self.expect_continue = False
        return len(data) if self.is_cut_off else consumed

    def _cut_off(self) -> None:
        self.is_cut_off = self.completed = True
        self.headers |= {"CONTENT_LENGTH": str(self.body_bytes), "CONNECTION": "close"}

    def get_body_stream(self) -> Any:
        return io.BytesIO() if self.is_cut_off else super().get_body_stream()

    def close(self) -> None:
        with suppress(OSError):  # Closing flushes the temporary file, and the disk may be full.
            super().close()


class Connection(HTTPChannel):  # type: ignore[misc]
    parser_class = Request
    will_close: bool
    _has_unread_body = False
    _bytes_to_discard = 0

    def __init__(self, server: Any, *args: Any, **options: Any) -> None:
        # At its limit waitress accepts nobody, so the client that has been silent longest makes room.
        if len(server.active_channels) >= server.adj.connection_limit * 0.9:
            silent = [other for other in server.active_channels.values() if not (other.requests or other.will_close)]
            if silent:
                min(silent, key=lambda other: other.last_activity).will_close = True
        super().__init__(server, *args, **options)

    def service(self) -> None:
        """Called on an ordinary thread, for each request."""
        request = self.requests[0]
        self._has_unread_body = request.is_cut_off
        if request.error or request.is_cut_off:
            super().service()
        else:
            self.server.lanes.run(request, super().service)

    def write_soon(self, data: Any) -> Any:
        try:
            return super().write_soon(data)
        except OSError:  # The disk is full, and waitress would wait for ever to send what its file has lost.
            self.will_close = True
            raise

    def writable(self) -> bool:
        # A thread sends its own output. The main loop would spin on that thread's lock, so it waits for a backlog.
        return bool(self.total_outbufs_len > BACKLOG_BYTES if self.requests else HTTPChannel.writable(self))

    def handle_close(self) -> None:
        if self._has_unread_body and self.will_close:
            # Closing with unread input resets the connection, and the client may then never see the refusal.
            self._has_unread_body = self.will_close = False
            self._bytes_to_discard = MAX_DISCARDED_BYTES
            with suppress(OSError):
                self.socket.shutdown(socket.SHUT_WR)
        else:
            super().handle_close()

    def received(self, data: bytes) -> bool:
        if not self._bytes_to_discard:
            return bool(super().received(data))
        if len(data) < self._bytes_to_discard:
            self._bytes_to_discard -= len(data)
        else:
            self.will_close = True
        return False
