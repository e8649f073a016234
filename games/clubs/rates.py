"""Rate limits. The counts are in the database, so any number of web processes and machines agree on them."""

import hashlib
import ipaddress
import logging
import threading
import time

from django.conf import settings
from django.db import InterfaceError, OperationalError, connection
from django.db.models import Q
from django.http import HttpRequest
from django.utils.translation import gettext as _

from games.common.problems import TooManyRequests
from games.models import RateCount

WINDOW_SECONDS = 60

# One statement, so that racing requests cannot lose a count. The ORM's upsert cannot add to a column.
COUNT_ONE = f"""
    INSERT INTO {RateCount._meta.db_table} AS counted ("key", ends_at, requests) VALUES (%s, %s, 1)
    ON CONFLICT ("key") DO UPDATE SET requests = counted.requests + 1
    RETURNING requests, ends_at
"""

logger = logging.getLogger(__name__)
_in_memory: dict[str, tuple[int, int]] = {}
_memory_lock = threading.Lock()


def throttle(request: HttpRequest, scope: str, subject: str | None = None) -> None:
    """Count a request against RATE_LIMITS[scope], for its address or else for `subject`. Call outside a transaction."""
    limit = settings.RATE_LIMITS.get(scope)
    if not limit:
        return
    key = hashlib.sha256(f"{scope}\n{subject or client_address(request)}".encode(errors="replace")).hexdigest()
    try:
        requests, wait = _count(key, int(time.time()))
    except (OperationalError, InterfaceError) as error:
        # The open endpoints need no database, and on a full disk passwords can still be tried.
        logger.warning("Each process counts requests by itself while the database takes no writes: %s", error)
        requests, wait = _count_in_memory(key, int(time.monotonic()))
    if requests > limit:
        detail = _("The limit is %(limit)d requests a minute. Try again in %(wait)d seconds.")
        raise TooManyRequests(
            "rate_limited", detail % {"limit": limit, "wait": wait}, headers={"Retry-After": str(wait)}
        )


def _count(key: str, now: int) -> tuple[int, int]:
    """The requests in the key's window, and the seconds until it ends."""
    with connection.cursor() as cursor:
        cursor.execute(COUNT_ONE, [key, now + WINDOW_SECONDS])
        [(requests, ends_at)] = cursor.fetchall()
    # A window that ends after this was started before the clock was set back.
    latest_end = now + 2 * WINDOW_SECONDS
    is_stale = not now < ends_at <= latest_end
    if is_stale or requests == 1:
        # The request that starts a window deletes all stale ones, including its own.
        RateCount.objects.filter(Q(ends_at__lte=now) | Q(ends_at__gt=latest_end)).delete()
    return _count(key, now) if is_stale else (requests, ends_at - now)


def _count_in_memory(key: str, now: int) -> tuple[int, int]:
    with _memory_lock:
        for ended in [other for other, (_requests, ends_at) in _in_memory.items() if ends_at <= now]:
            del _in_memory[ended]
        requests, ends_at = _in_memory.get(key, (0, now + WINDOW_SECONDS))
        _in_memory[key] = (requests + 1, ends_at)
    return requests + 1, ends_at - now


def client_address(request: HttpRequest) -> str:
    """Each trusted proxy appends the address it saw to X-Forwarded-For. Earlier entries can be forged."""
    address: str = request.META.get("REMOTE_ADDR", "")
    forwarded = request.META.get("HTTP_X_FORWARDED_FOR", "")
    if settings.TRUSTED_PROXIES and forwarded:
        address = forwarded.split(",")[-settings.TRUSTED_PROXIES :][0].strip()
    try:
        parsed = ipaddress.IPv6Address(address)
    except ValueError:
        return address
    # One IPv6 subscriber holds a whole /64.
    return str(parsed.ipv4_mapped or ipaddress.IPv6Network((int(parsed), 64), strict=False))
