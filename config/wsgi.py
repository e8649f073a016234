"""The application, for `serve` and for any other WSGI server."""

import os
import threading

from django.core.signals import request_started
from django.core.wsgi import get_wsgi_application
from django.db import connections

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")

application = get_wsgi_application()
_thread = threading.local()


class _ThreadConnections:
    """Closes a thread's database connections when the thread ends. Some servers end idle threads."""

    def __init__(self) -> None:
        self._databases = connections.all()

    def __del__(self) -> None:
        for database in self._databases:
            if database.connection is not None:
                database.connection.close()


def _close_connections_with_thread(**_: object) -> None:
    if not hasattr(_thread, "connections"):
        _thread.connections = _ThreadConnections()


request_started.connect(_close_connections_with_thread)
