from celery import Celery
from django.conf import settings
from kombu.transport import TRANSPORT_ALIASES

EMBEDDED_BROKER_PREFIX = "sqla+sqlite:///"


def _sqla_transport() -> str:
    """An SQLite file is the embedded broker. Any other database goes through SQLAlchemy, which is loaded only then."""
    if settings.CELERY_BROKER_URL.startswith(EMBEDDED_BROKER_PREFIX):
        return "replays.jobs.broker:Transport"
    return "kombu.transport.sqlalchemy:Transport"


TRANSPORT_ALIASES["sqla"] = _sqla_transport  # type: ignore[assignment]  # Kombu calls it on first use.

app = Celery("zongyang")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks(["replays"])
app.set_default()
