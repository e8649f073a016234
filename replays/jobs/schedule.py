"""Periodic tasks, and the scheduler that sends them."""

import logging
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NoReturn

from celery import beat, shared_task
from django.db import close_old_connections

from replays.jobs.broker import send

logger = logging.getLogger(__name__)

# Long enough to wait behind other work; short enough that ticks sent while no worker ran are dropped.
TICK_LIFETIME_SECONDS = 60

Task = Callable[[], None]


@dataclass
class _Periodic:
    name: str
    seconds: float
    when: Callable[[], object]
    due_at: float = 0


_schedule: dict[str, _Periodic] = {}


def periodic(name: str, seconds: float, when: Callable[[], object] = lambda: True) -> Callable[[Task], Task]:
    """Make the function a task that the scheduler sends as it starts, and then every so many seconds.

    `when` only reads, and says whether the task has anything to do. It spares an idle server the message.
    """

    def schedule(function: Task) -> Task:
        _schedule[name] = _Periodic(name, seconds, when)
        return shared_task(name=name)(function)

    return schedule


class Scheduler(beat.Scheduler):
    """Celery's own stops when the clock is set back, and keeps a file that a crash can damage."""

    def tick(self, *args: Any, **options: Any) -> float:
        return _send_due_tasks()


def run_scheduler() -> NoReturn:
    """The same without `celery beat`, for a thread."""
    while True:
        time.sleep(_send_due_tasks())


def _send_due_tasks() -> float:
    """Returns the seconds until the next is due."""
    for task in _schedule.values():
        if time.monotonic() >= task.due_at:
            task.due_at = time.monotonic() + task.seconds
            if _has_work(task):
                send(task.name, expires=max(task.seconds, TICK_LIFETIME_SECONDS))
    return max(min(task.due_at for task in _schedule.values()) - time.monotonic(), 0)


def _has_work(task: _Periodic) -> bool:
    try:
        close_old_connections()
        return bool(task.when())
    except Exception as error:
        logger.warning("Could not tell whether %s has work: %s", task.name, error)
        return False
