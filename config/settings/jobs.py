"""Celery, background jobs and the processes of `serve`."""

import os
import ssl
from ipaddress import ip_network
from urllib.parse import quote

from django.core.exceptions import ImproperlyConfigured

from .environment import DATA_DIR, env, make_data_dir


def _broker_url() -> str:
    url: str = env.str("CELERY_BROKER_URL", default="")
    if url.startswith("sqla"):
        raise ImproperlyConfigured("CELERY_BROKER_URL cannot be a database. Unset it, or give a redis:// URL.")
    if url:
        return url
    make_data_dir()
    # Quoted, because Kombu takes a ";" for the start of a second address.
    return "embedded://" + quote(str(DATA_DIR / "broker.sqlite3"))


CELERY_BROKER_URL = _broker_url()
# Kombu's default is to trust any certificate. `ssl_` parameters in the URL replace this.
CELERY_BROKER_USE_SSL = {"ssl_cert_reqs": ssl.CERT_REQUIRED} if CELERY_BROKER_URL.startswith("rediss:") else False
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
# Without these, a Redis host that has vanished holds a connection for many minutes.
CELERY_BROKER_TRANSPORT_OPTIONS = (
    {"socket_connect_timeout": 5, "socket_timeout": 15} if CELERY_BROKER_URL.startswith("redis") else {}
)
CELERY_TASK_DEFAULT_QUEUE: str = env.str("ZONGYANG_QUEUE", default="zongyang")
CELERY_TASK_IGNORE_RESULT = True
# A busy solo worker takes no message that an idle one could run, and has no children to leave behind.
CELERY_WORKER_POOL = "solo"
CELERY_WORKER_CONCURRENCY = 1
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_WORKER_CANCEL_LONG_RUNNING_TASKS_ON_CONNECTION_LOSS = True
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_BEAT_SCHEDULER = "replays.jobs.schedule:Scheduler"

# Otherwise numpy's threads spin on every core for a tenth of a second after each fit of the ratings.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

JOB_KINDS = {
    "audit": "replays.audits.job.AUDIT",
    "import": "replays.imports.job.IMPORT",
    "standings": "replays.standings.upkeep.STANDINGS",
}
JOB_LEASE_SECONDS: float = env.positive("ZONGYANG_JOB_LEASE_SECONDS", default=20.0)
JOB_SWEEP_SECONDS: float = env.positive("ZONGYANG_JOB_SWEEP_SECONDS", default=3.0)
JOB_TURN_SECONDS: float = env.float("ZONGYANG_JOB_TURN_SECONDS", default=2)
JOB_RETRY_SECONDS: float = env.float("ZONGYANG_JOB_RETRY_SECONDS", default=2)
JOB_MAX_ATTEMPTS: int = env.positive("ZONGYANG_JOB_MAX_ATTEMPTS", default=5)

AUDIT_CHUNK_HANDS: int = env.int("ZONGYANG_AUDIT_CHUNK_HANDS", default=4000)
NIGHTLY_AUDITS_KEPT: int = env.int("ZONGYANG_NIGHTLY_AUDITS_KEPT", default=30)

try:
    WEBHOOK_ALLOWED_NETWORKS = [ip_network(each) for each in env.list("ZONGYANG_WEBHOOK_ALLOWED_NETWORKS", default=[])]
except ValueError as error:
    raise env.refusal("ZONGYANG_WEBHOOK_ALLOWED_NETWORKS", "addresses or networks such as 192.168.1.0/24") from error
WEBHOOK_TIMEOUT_SECONDS: float = env.positive("ZONGYANG_WEBHOOK_TIMEOUT_SECONDS", default=15.0)
WEBHOOK_RETRY_SECONDS: float = env.positive("ZONGYANG_WEBHOOK_RETRY_SECONDS", default=5.0)
WEBHOOK_MAX_ATTEMPTS: int = env.positive("ZONGYANG_WEBHOOK_MAX_ATTEMPTS", default=18)

SERVE_WORKERS: int = env.int("ZONGYANG_WORKERS", default=2)
SERVE_WEB_PROCESSES: int = env.positive("ZONGYANG_WEB_PROCESSES", default=2)
SERVE_WEB_THREADS: int = env.positive("ZONGYANG_WEB_THREADS", default=8)
CLIENT_TIMEOUT_SECONDS: float = env.positive("ZONGYANG_CLIENT_TIMEOUT_SECONDS", default=45.0)
