import gc
import threading
from wsgiref.util import setup_testing_defaults

import pytest
from django.db import connection, connections


def test_a_thread_that_ends_closes_its_connection(transactional_db, settings):
    from config.wsgi import application

    opened = []

    def answer():
        environ = {"PATH_INFO": "/healthz"}
        setup_testing_defaults(environ)
        application(environ, lambda status, headers: None).close()
        opened.append(connections["default"].connection)

    gc.disable()  # The collector would close it some day, which on a quiet server is too late.
    try:
        thread = threading.Thread(target=answer)
        thread.start()
        thread.join()
    finally:
        gc.enable()
    with pytest.raises(connection.Database.Error, match="closed"):
        opened[0].execute("SELECT 1")
