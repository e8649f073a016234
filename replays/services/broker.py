"""Makes Kombu's SQLAlchemy transport fit to be the embedded broker."""

from typing import Any

from django.conf import settings

from replays.celery import app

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
