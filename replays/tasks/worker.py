"""What a worker does as it starts and stops."""

from celery import signals

from replays.services import heartbeat
from replays.services.broker import prepare_broker
from replays.services.jobs.step import worker_is_stopping


@signals.worker_init.connect
def on_start(**_: object) -> None:
    prepare_broker()


@signals.worker_ready.connect
def on_ready(**_: object) -> None:
    heartbeat.beat()


@signals.worker_shutting_down.connect
def on_stop(**_: object) -> None:
    worker_is_stopping.set()
