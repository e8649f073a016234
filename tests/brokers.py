"""The two brokers, each private to one test and able to go down."""

import socket
import sqlite3
import threading
import uuid
from contextlib import closing, contextmanager, suppress
from urllib.parse import urlsplit

import redis


class EmbeddedBroker:
    queue = "zongyang"

    def __init__(self, directory):
        self.path = directory / "broker.sqlite3"
        self.url = f"sqla+sqlite:///{self.path}"

    def waiting(self):
        with closing(sqlite3.connect(self.path)) as database:
            return database.execute("SELECT count(*) FROM kombu_message").fetchone()[0]

    def empty(self):
        with closing(sqlite3.connect(self.path)) as database, database:
            database.execute("DELETE FROM kombu_message")

    @contextmanager
    def down(self):
        """Every use fails with the error that a locked or full disk gives, without the wait."""
        with closing(sqlite3.connect(self.path, isolation_level=None)) as database:
            database.execute("ALTER TABLE kombu_message RENAME payload TO out_of_reach")
            yield
            database.execute("ALTER TABLE kombu_message RENAME out_of_reach TO payload")

    def close(self):
        pass


class RedisBroker:
    """A queue of its own on the test server, reached through a relay that can drop every connection."""

    def __init__(self, url):
        server = urlsplit(url)
        self._server = (server.hostname, server.port or 6379)
        self._client = redis.Redis.from_url(url)
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._sockets = []
        self._is_down = False
        credentials, at, _ = server.netloc.rpartition("@")
        self.url = server._replace(netloc=f"{credentials}{at}127.0.0.1:{self._listener.getsockname()[1]}").geturl()
        self.queue = f"zongyang-test-{uuid.uuid4()}"
        threading.Thread(target=self._accept, daemon=True).start()

    def waiting(self):
        return self._client.llen(self.queue)

    def empty(self):
        self._client.delete(self.queue, f"_kombu.binding.{self.queue}")

    @contextmanager
    def down(self):
        self._is_down = True
        while self._sockets:
            hang_up(self._sockets.pop())
        yield
        self._is_down = False

    def close(self):
        hang_up(self._listener)
        with self.down():
            self.empty()
        self._client.close()

    def _accept(self):
        with suppress(OSError):
            while True:
                client, _ = self._listener.accept()
                if self._is_down:
                    hang_up(client)
                    continue
                server = socket.create_connection(self._server)
                self._sockets += [client, server]
                for ends in ((client, server), (server, client)):
                    threading.Thread(target=relay, args=ends, daemon=True).start()


def relay(source, target):
    with suppress(OSError):
        while data := source.recv(65536):
            target.sendall(data)
    hang_up(target)


def hang_up(connection):
    with suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)
    connection.close()
