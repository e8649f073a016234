"""One kept-alive connection to the service. It is light, because it shares the cores with what it measures."""

import json
from http.client import HTTPConnection
from typing import Any

from benchmarks.servers import HOST


class Client:
    def __init__(self, port: int, token: str = "", session: str = "") -> None:
        """With neither, it is a visitor."""
        self._connection = HTTPConnection(HOST, port, timeout=120)
        self._headers = {"Content-Type": "application/json"}
        if token:
            self._headers["Authorization"] = f"Bearer {token}"
        if session:
            self._headers["Cookie"] = f"sessionid={session}"

    def send(self, path: str, body: bytes | None = None, idempotency_key: str = "") -> tuple[int, bytes]:
        """A GET, or with a body a POST."""
        headers = self._headers | {"Idempotency-Key": idempotency_key} if idempotency_key else self._headers
        self._connection.request("GET" if body is None else "POST", path, body, headers)
        response = self._connection.getresponse()
        return response.status, response.read()

    def call(self, path: str, body: object = None) -> Any:
        status, answer = self.send(path, None if body is None else json.dumps(body).encode())
        if status >= 300:
            raise RuntimeError(f"{path} answered {status}: {answer[:500]!r}")
        return json.loads(answer)

    def delete(self, path: str) -> None:
        self._connection.request("DELETE", path, headers=self._headers)
        response = self._connection.getresponse()
        answer = response.read()
        if response.status >= 300:
            raise RuntimeError(f"{path} answered {response.status}: {answer[:500]!r}")

    def close(self) -> None:
        self._connection.close()
