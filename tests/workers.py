"""The `cluster` fixture: real Celery workers on the test database, once for each broker."""

import os
import subprocess
import sys
import time
from urllib.parse import quote, urlencode

import pytest
from django.db import connection

from replays.jobs.broker import prepare_broker
from tests.brokers import EmbeddedBroker, RedisBroker
from tests.examples import ROOT

PATIENCE_SECONDS = 90
QUICK_JOBS = {"ZONGYANG_JOB_LEASE_SECONDS": "1", "ZONGYANG_JOB_SWEEP_SECONDS": "0.3"}


def wait_for(condition, pause=0.02):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (result := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(pause)
    return result


def database_url(**changes):
    database = connection.settings_dict | changes
    if connection.vendor == "sqlite":
        return f"sqlite:///{database['NAME']}"
    user = f"{quote(database['USER'], safe='')}:{quote(database['PASSWORD'], safe='')}"
    place = urlencode({key.lower(): database[key] for key in ("HOST", "PORT") if database[key]})
    return f"postgres://{user}@/{database['NAME']}?{place}"


class Child:
    def __init__(self, process):
        self.process = process

    def kill(self):
        self.process.kill()
        self.process.wait()


class Cluster:
    wait_for = staticmethod(wait_for)

    def __init__(self, broker, directory):
        self.broker = broker
        self.empty_broker = broker.empty
        self.broker_down = broker.down
        self.children = []
        self.env = {
            **os.environ,
            "DJANGO_SETTINGS_MODULE": "config.settings",
            "DATABASE_URL": database_url(),
            "CELERY_BROKER_URL": broker.url,
            "ZONGYANG_DATA_DIR": str(directory),
            "ZONGYANG_QUEUE": broker.queue,
            "CELERY_SKIP_CHECKS": "true",
            **QUICK_JOBS,
        }

    def start_worker(self, **env):
        return self._start(
            env, "worker", f"--hostname=worker{len(self.children)}@%h", "--without-mingle", "--without-gossip"
        )

    def start_scheduler(self, **env):
        return self._start(env, "beat")

    def kill(self, child):
        child.kill()

    def finished(self, job):
        wait_for(lambda: job.refresh_from_db() or job.is_over)
        return job

    def _start(self, env, *arguments):
        command = [sys.executable, "-m", "celery", "--app=config", "--quiet", *arguments]
        self.children.append(Child(subprocess.Popen(command, env=self.env | env, cwd=ROOT)))
        return self.children[-1]


@pytest.fixture(params=["sqlite", "redis"])
def cluster(request, transactional_db, settings, tmp_path):
    if request.param == "sqlite":
        broker = EmbeddedBroker(tmp_path)
    elif url := os.environ.get("TEST_REDIS_URL"):
        broker = RedisBroker(url)
    else:
        pytest.skip("set TEST_REDIS_URL to test workers on Redis")
    settings.CELERY_BROKER_URL = broker.url
    settings.CELERY_TASK_DEFAULT_QUEUE = broker.queue
    settings.JOB_LEASE_SECONDS = 1
    prepare_broker()
    cluster = Cluster(broker, tmp_path)
    yield cluster
    for child in cluster.children:
        child.kill()
    broker.close()
