from celery import Celery

app = Celery("zongyang")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks(["replays"])
app.set_default()
