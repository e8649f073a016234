from celery import Celery
from kombu.transport import TRANSPORT_ALIASES

TRANSPORT_ALIASES["embedded"] = "replays.jobs.broker:Transport"

app = Celery("zongyang")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks(["replays"])
app.set_default()
