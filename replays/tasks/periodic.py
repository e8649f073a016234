from collections.abc import Callable
from typing import Any

from celery import shared_task
from celery.beat import Scheduler

from replays.celery import app
from replays.services.queue import send

# Long enough to wait behind other work; short enough that ticks sent while no worker ran are dropped.
TICK_LIFETIME_SECONDS = 60


def periodic(name: str, seconds: float) -> Callable[[Callable[[], None]], Callable[[], None]]:
    """Make the function a task that the scheduler sends every so many seconds."""

    def schedule(function: Callable[[], None]) -> Callable[[], None]:
        task = shared_task(name=name)(function)
        app.add_periodic_task(seconds, task.s(), name=name, expires=max(seconds, TICK_LIFETIME_SECONDS))
        return task

    return schedule


class ReconnectingScheduler(Scheduler):
    """Sends each tick on a new connection. Celery's own never recovers from an error of the embedded broker.

    It keeps no file for a crash to damage: what is due is in the database.
    """

    producer: Any = None

    def apply_entry(self, entry: Any, producer: object = None) -> None:
        send(entry.task, expires=entry.options.get("expires"))
