"""The embedded broker is Kombu's SQLAlchemy transport on an SQLite file. Every workaround that it needs is here."""

from typing import Any

from celery.beat import Scheduler
from django.conf import settings

from replays.celery import app
from replays.jobs.queue import send

POLL_SECONDS = 0.2
# Kombu only hides a delivered message, so its file would grow for ever.
DELETE_DELIVERED = """
    CREATE TRIGGER IF NOT EXISTS delete_delivered AFTER UPDATE OF visible ON kombu_message WHEN NOT NEW.visible
    BEGIN DELETE FROM kombu_message WHERE id = NEW.id; END
"""


def prepare_broker() -> None:
    """Call before starting several workers, which would race to create the tables. Other brokers need nothing."""
    if not settings.CELERY_BROKER_URL.startswith("sqla+sqlite"):
        return
    with app.connection_for_write(settings.CELERY_BROKER_URL) as connection:
        channel: Any = connection.default_channel
        # As a transport option this would be passed on to SQLAlchemy, which refuses it.
        type(channel.connection).polling_interval = POLL_SECONDS
        channel.queue_declare(settings.CELERY_TASK_DEFAULT_QUEUE)
        channel.session.close()
        with channel.session.bind.connect() as database:
            database.exec_driver_sql("PRAGMA journal_mode=WAL")
            database.exec_driver_sql(DELETE_DELIVERED)
            database.commit()


class ReconnectingScheduler(Scheduler):
    """Sends each tick on a new connection. Celery's own never recovers from an error of the embedded broker.

    It keeps no file for a crash to damage: what is due is in the database.
    """

    producer: Any = None

    def apply_entry(self, entry: Any, producer: object = None) -> None:
        send(entry.task, expires=entry.options.get("expires"))
