"""The processes that make up `serve`. They are forked once everything is imported, so that they share that memory."""

import gc
import os
import shutil
import socket
import sqlite3
import sys
import tempfile
import threading
from functools import partial
from importlib import import_module
from typing import IO

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command
from django.core.servers.basehttp import get_internal_wsgi_application
from django.db import DatabaseError, connections
from django.urls import reverse

from config.serving.supervisor import Child, supervise
from config.serving.web import serve_web
from config.serving.welcome import welcome
from games.common.encodings import to_utf8
from replays.celery import app
from replays.demo.club import offer_demo
from replays.first_run import pending_secret
from replays.jobs.broker import prepare_broker
from replays.jobs.schedule import run_scheduler

CELERY_MODULES = ("celery.apps.worker", "celery.worker.consumer", "celery.concurrency.solo")
# Unlike /tmp, it is on a disk on every system. Uploads and downloads wait there.
LARGE_TEMPORARY_FILES = "/var/tmp"
# When the cores are busy, a table that is waiting goes before a job.
WORKER_NICENESS = 5
FULL_DISK_BYTES = 1 << 20


def run_service(listener: socket.socket, *, with_demo: bool) -> None:
    if "TMPDIR" not in os.environ and os.access(LARGE_TEMPORARY_FILES, os.W_OK):
        tempfile.tempdir = LARGE_TEMPORARY_FILES
    connections.close_all()
    # In a process of its own, which takes its threads, connections and memory with it.
    preparation = Child("preparation", partial(_prepare, listener, with_demo))
    preparation.start()
    try:
        _import_everything()
        if preparation.wait() != 0:
            sys.exit(1)
    finally:
        preparation.kill()
    # Otherwise each child's garbage collector would write to every shared page.
    gc.freeze()
    with tempfile.TemporaryFile() as memory_lock:
        webs, workers = range(1, settings.SERVE_WEB_PROCESSES + 1), range(1, settings.SERVE_WORKERS + 1)
        supervise(
            [Child(f"web process {n}", partial(_answer, n, listener, memory_lock)) for n in webs]
            + [Child(f"worker {n}", partial(_work, n)) for n in workers]
        )


def _prepare(listener: socket.socket, with_demo: bool) -> None:
    try:
        call_command("migrate", interactive=False, skip_checks=True, verbosity=0)
        prepare_broker()
        if with_demo:
            offer_demo()
        secret = pending_secret()
    except DatabaseError as error:
        sys.exit(f"The database cannot be used: {error}{_note_on_space()}")
    except ImproperlyConfigured as error:
        sys.exit(f"Configuration error: {error}")
    except sqlite3.Error as error:
        sys.exit(f"The broker's file cannot be used: {error}{_note_on_space()}")
    finally:
        connections.close_all()
    address, port, *_ = listener.getsockname()
    print(welcome(address, port, secret, in_colour=sys.stdout.isatty()), flush=True)


def _note_on_space() -> str:
    """On a full disk SQLite may say only "disk I/O error"."""
    folder = settings.DATA_DIR
    is_full = folder.exists() and shutil.disk_usage(folder).free < FULL_DISK_BYTES
    return f"\nThe disk that holds {folder} is full." if is_full else ""


def _import_everything() -> None:
    get_internal_wsgi_application()
    reverse("home")  # Imports every view, and builds the table of URLs.
    os.environ["CELERY_SKIP_CHECKS"] = "true"  # The command has run Django's checks already.
    app.loader.import_default_modules()
    app.connection_for_write().get_transport_cls()
    for module in CELERY_MODULES:
        import_module(module)
    to_utf8("枞阳".encode())  # Loads 25 MB of chardet's models, as each thread might otherwise do for itself.


def _answer(number: int, listener: socket.socket, memory_lock: IO[bytes]) -> None:
    if number == 1:  # A process of its own would take 35 MB.
        threading.Thread(target=run_scheduler, name="scheduler", daemon=True).start()
    serve_web(get_internal_wsgi_application(), listener, memory_lock)


def _work(number: int) -> None:
    os.nice(WORKER_NICENESS)
    name = f"worker{number}@{socket.gethostname()}"
    worker = app.Worker(hostname=name, quiet=True, without_mingle=True, without_gossip=True)
    worker.start()
    sys.exit(worker.exitcode)
