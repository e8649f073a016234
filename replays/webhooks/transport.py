"""One POST to a checked address, within a fixed time.

It uses `http.client`, which follows no redirect and takes no proxy from the environment.
"""

import socket
import ssl
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from functools import cache
from http.client import HTTPConnection, HTTPException
from typing import NamedTuple

from django.conf import settings
from django.utils.http import parse_http_date_safe

from replays.models.webhooks import DeliveryOutcome
from replays.webhooks.addresses import DEFAULT_PORTS, PrivateAddress, Target, resolve, target_of

_OUTCOMES = {2: DeliveryOutcome.DELIVERED, 3: DeliveryOutcome.REDIRECTED}


class DeliveryResult(NamedTuple):
    outcome: DeliveryOutcome
    http_status: int | None = None
    # The seconds that the receiver asked us to wait.
    retry_after: float = 0


def post(url: str, headers: Mapping[str, str], body: bytes) -> DeliveryResult:
    target, deadline = target_of(url), time.monotonic() + settings.WEBHOOK_TIMEOUT_SECONDS
    try:
        with _connect(resolve(target), target.port, deadline) as connection, _cut_off(connection, deadline):
            return _exchange(connection, target, headers, body)
    except PrivateAddress:
        return DeliveryResult(DeliveryOutcome.PRIVATE_ADDRESS)
    except socket.gaierror:
        return DeliveryResult(DeliveryOutcome.UNKNOWN_HOST)
    except TimeoutError:
        return DeliveryResult(DeliveryOutcome.TIMED_OUT)
    except ssl.SSLError:
        return DeliveryResult(DeliveryOutcome.TLS_FAILED)
    except (OSError, HTTPException):
        return DeliveryResult(DeliveryOutcome.UNREACHABLE)


def _connect(addresses: Sequence[str], port: int, deadline: float) -> socket.socket:
    """The addresses share the time, so that a dead one leaves some for the next."""
    address, *others = addresses
    if (seconds := deadline - time.monotonic()) <= 0:
        raise TimeoutError
    try:
        connection = socket.create_connection((address, port), seconds / len(addresses))
    except OSError:
        if not others:
            raise
        return _connect(others, port, deadline)
    connection.settimeout(seconds)
    return connection


@contextmanager
def _cut_off(connection: socket.socket, deadline: float) -> Iterator[None]:
    """A socket's timeout starts again with every byte, so a receiver that trickles must be cut off from outside."""

    def cut() -> None:
        with suppress(OSError):
            handle.shutdown(socket.SHUT_RDWR)

    with connection.dup() as handle:  # TLS takes over the original.
        timer = threading.Timer(deadline - time.monotonic(), cut)
        timer.daemon = True
        timer.start()
        try:
            yield
        finally:
            timer.cancel()
            timer.join()
            if time.monotonic() >= deadline:
                raise TimeoutError


def _exchange(connection: socket.socket, target: Target, headers: Mapping[str, str], body: bytes) -> DeliveryResult:
    """The answer's body is never read, so a webhook cannot be used to fetch a page."""
    with closing(HTTPConnection(target.host, target.port)) as http:
        http.default_port = DEFAULT_PORTS["https" if target.is_https else "http"]
        # With a socket given, it makes no connection of its own.
        http.sock = _tls().wrap_socket(connection, server_hostname=target.host) if target.is_https else connection
        http.request("POST", target.path, body, {**headers, "Connection": "close"})
        with http.getresponse() as response:
            outcome = _OUTCOMES.get(response.status // 100, DeliveryOutcome.REFUSED)
            return DeliveryResult(
                outcome, response.status, _seconds_in(response.headers.get("Retry-After", "").strip())
            )


def _seconds_in(retry_after: str) -> float:
    """The header gives seconds or a date (RFC 9110, section 10.2.3). Anything else asks for no wait."""
    if retry_after.isdecimal():
        return float(retry_after)
    date = parse_http_date_safe(retry_after)
    return date - time.time() if date else 0


@cache
def _tls() -> ssl.SSLContext:
    return ssl.create_default_context()
