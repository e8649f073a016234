"""A chunk or a webhook belongs to one worker at a time, for as long as that worker keeps renewing its lease."""

import logging
import threading
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from typing import Any, TypeVar

from django.conf import settings
from django.db import Error, connection
from django.db.models import QuerySet
from django.utils import timezone

from replays.models.jobs import Leased

logger = logging.getLogger(__name__)

Row = TypeVar("Row", bound=Leased)


def free(rows: QuerySet[Row]) -> QuerySet[Row]:
    return rows.filter(free_at__lte=timezone.now())


def claim(rows: QuerySet[Row], **changes: Any) -> Row | None:
    """Lease the first of the rows that is free. The update is conditional because SQLite has no row locks."""
    while pk := free(rows).order_by("pk").values_list("pk", flat=True).first():
        lease = uuid.uuid4()
        if free(rows).filter(pk=pk).update(lease=lease, free_at=expiry(), **changes):
            return rows.filter(pk=pk, lease=lease).first()
    return None


def held(row: Row) -> QuerySet[Row]:
    """The row, if nobody has taken it over. Every write of a holder goes through this."""
    return type(row)._default_manager.filter(pk=row.pk, lease=row.lease)


def lock(row: Leased) -> bool:
    """Keep the row from being taken over until the transaction ends. False if it already has been."""
    return bool(held(row).update(lease=row.lease))


def release(row: Leased, pause_seconds: float = 0, **changes: Any) -> None:
    held(row).update(lease=None, free_at=timezone.now() + timedelta(seconds=pause_seconds), **changes)


@contextmanager
def renewing(row: Leased, also: Callable[[], object] = lambda: None) -> Iterator[None]:
    """Renew the lease, and call `also`, from another thread for as long as the block runs."""
    finished = threading.Event()

    def renew() -> None:
        while not finished.wait(settings.JOB_LEASE_SECONDS / 3):
            try:
                held(row).update(free_at=expiry())
                also()
            except Error as error:
                logger.warning("Could not renew the lease on %s %s: %s", type(row).__name__, row.pk, error)
            finally:
                connection.close()

    thread = threading.Thread(target=renew, name="lease", daemon=True)
    thread.start()
    try:
        yield
    finally:
        finished.set()
        thread.join()


def from_the_future(rows: QuerySet[Row]) -> QuerySet[Row]:
    """Those stamped before the clock was set back. Give them a new `expiry`: a live holder renews it in time."""
    longest_pause = timedelta(seconds=settings.JOB_RETRY_SECONDS * settings.JOB_MAX_ATTEMPTS)
    # Twice the lease, so that a lease renewed during this query is not among them.
    return rows.filter(free_at__gt=expiry(leases=2) + longest_pause)


def expiry(leases: int = 1) -> datetime:
    return timezone.now() + timedelta(seconds=leases * settings.JOB_LEASE_SECONDS)
