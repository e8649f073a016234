"""The two brokers, each private to one test and able to go down."""

import sqlite3
import uuid
from contextlib import closing, contextmanager
from urllib.parse import urlsplit

import redis

from tests.relay import Relay


class EmbeddedBroker:
    queue = "zongyang"

    def __init__(self, directory):
        self.path = directory / "broker.sqlite3"
        self.url = f"embedded://{self.path}"

    def waiting(self):
        with closing(sqlite3.connect(self.path)) as database:
            return database.execute("SELECT count(*) FROM message").fetchone()[0]

    def empty(self):
        with closing(sqlite3.connect(self.path)) as database, database:
            database.execute("DELETE FROM message")

    @contextmanager
    def down(self):
        """Every use fails with the error that a locked or full disk gives, without the wait."""
        with closing(sqlite3.connect(self.path, isolation_level=None)) as database:
            database.execute("ALTER TABLE message RENAME payload TO out_of_reach")
            yield
            database.execute("ALTER TABLE message RENAME out_of_reach TO payload")

    def close(self):
        pass


class RedisBroker:
    """A queue of its own on the test server, reached through a relay that can drop every connection."""

    def __init__(self, url):
        server = urlsplit(url)
        self._relay = Relay(server.hostname, server.port or 6379)
        self._client = redis.Redis.from_url(url)
        credentials, at, _ = server.netloc.rpartition("@")
        self.url = server._replace(netloc=f"{credentials}{at}127.0.0.1:{self._relay.port}").geturl()
        self.queue = f"zongyang-test-{uuid.uuid4()}"
        self.down = self._relay.down

    def waiting(self):
        return self._client.llen(self.queue)

    def empty(self):
        self._client.delete(self.queue, f"_kombu.binding.{self.queue}")

    def close(self):
        self._relay.close()
        self.empty()
        self._client.close()
