"""A loopback TCP relay, so that one test can lose a server that the others share."""

import socket
import threading
from contextlib import contextmanager, suppress


class Relay:
    def __init__(self, host, port):
        self._server = (host, port)
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._sockets = []
        self._is_down = False
        self._lock = threading.Lock()
        self.port = self._listener.getsockname()[1]
        threading.Thread(target=self._accept, daemon=True).start()

    @contextmanager
    def down(self):
        """Drops every connection, and each new one until the block ends."""
        self._cut_off()
        yield
        self._is_down = False

    def close(self):
        _hang_up(self._listener)
        self._cut_off()

    def _cut_off(self):
        with self._lock:
            self._is_down = True
            while self._sockets:
                _hang_up(self._sockets.pop())

    def _accept(self):
        with suppress(OSError):
            while True:
                client, _ = self._listener.accept()
                with self._lock:
                    if self._is_down:
                        _hang_up(client)
                        continue
                    server = socket.create_connection(self._server)
                    self._sockets += [client, server]
                for ends in ((client, server), (server, client)):
                    threading.Thread(target=_pass_on, args=ends, daemon=True).start()


def _pass_on(source, target):
    with suppress(OSError):
        while data := source.recv(65536):
            target.sendall(data)
    _hang_up(target)


def _hang_up(connection):
    with suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)
    connection.close()
