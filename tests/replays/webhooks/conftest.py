"""A receiver on a loopback port. These tests connect to nothing else."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from ipaddress import ip_network

import pytest


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        receiver = self.server
        receiver.requests.append((self.path, dict(self.headers), self.rfile.read(int(self.headers["Content-Length"]))))
        if self.path == "/trickle":
            with suppress(OSError):
                self.wfile.write(b"HTTP/1.1 200 OK\r\nX-Slow: ")
                while not receiver.closing.wait(0.02):
                    self.wfile.write(b"z")
            return
        receiver.before_answering()
        self.send_response(receiver.status)
        self.send_header("Location", "/elsewhere")
        if receiver.retry_after:
            self.send_header("Retry-After", receiver.retry_after)
        self.end_headers()

    def log_message(self, *args):
        pass


class Receiver(ThreadingHTTPServer):
    """Answers with `status`. At /trickle, its answer never ends."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests, self.status, self.closing = [], 204, threading.Event()
        self.before_answering, self.retry_after = lambda: None, ""

    def messages(self, path="/hook"):
        return [json.loads(body) for at, _headers, body in self.requests if at == path]

    def numbers(self, path="/hook"):
        return [[change["number"] for change in each["data"].get("changes", [])] for each in self.messages(path)]


@pytest.fixture
def receiver(settings):
    settings.WEBHOOK_ALLOWED_NETWORKS = [ip_network("127.0.0.1")]
    with Receiver() as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.closing.set()
        server.shutdown()
