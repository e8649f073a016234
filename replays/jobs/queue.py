"""Sends task messages without making anyone wait for the broker.

Messages may be lost. What they announce is in the database, where a periodic sweep finds it.
"""

import logging
import os
import threading
import time
from contextlib import suppress
from functools import cache
from queue import Full, Queue

from django.conf import settings
from django.db import transaction

from replays.celery import app

logger = logging.getLogger(__name__)

Argument = str | int
Message = tuple[str, tuple[Argument, ...]]
OUTBOX_SIZE = 1000
# Messages that arrive during this pause after a delivery are merged, so a burst of changes costs the workers little.
PAUSE_SECONDS = 1


def enqueue(task: str, *args: Argument) -> None:
    """Send the named task once the current transaction commits."""

    def post() -> None:
        with suppress(Full):
            _outbox(os.getpid()).put_nowait((task, args))

    transaction.on_commit(post)


def send(task: str, *args: Argument, expires: float | None = None) -> None:
    """Send the named task now, and only log a failure."""
    try:
        with app.connection_for_write(settings.CELERY_BROKER_URL) as connection:
            connection.ensure_connection(max_retries=0)
            queue = settings.CELERY_TASK_DEFAULT_QUEUE
            app.send_task(
                task, args, connection=connection, queue=queue, expires=expires, retry=False, ignore_result=True
            )
    except Exception as error:
        logger.warning("The broker did not take %s, so that work will be done later: %s", task, error)


@cache
def _outbox(process_id: int) -> Queue[Message]:
    """Each process has its own, because a thread does not survive a fork."""
    outbox: Queue[Message] = Queue(OUTBOX_SIZE)
    threading.Thread(target=_deliver, args=[outbox], name=f"outbox-{process_id}", daemon=True).start()
    return outbox


def _deliver(outbox: Queue[Message]) -> None:
    while True:
        waiting = [outbox.get()]
        waiting += [outbox.get() for _ in range(outbox.qsize())]
        for task, args in dict.fromkeys(waiting):
            send(task, *args)
        time.sleep(PAUSE_SECONDS)
