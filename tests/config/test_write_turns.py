"""Writers to SQLite take turns, and a turn ends however its transaction does."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from threading import Event

import pytest
from django.db import OperationalError, connection, transaction

from config.sqlite3.base import WriteTurns


def test_a_writer_waits_no_longer_than_its_timeout(tmp_path):
    turns = WriteTurns(str(tmp_path / "database"))
    turns.take(1)
    with pytest.raises(OperationalError, match="database is locked"):
        turns.take(0.01)
    turns.give_up()
    turns.take(0.01)


def test_a_process_that_is_waiting_goes_before_the_writer_s_next_transaction(tmp_path, monkeypatch):
    job, table = (WriteTurns(str(tmp_path / "database")) for _ in range(2))
    is_waiting, order = Event(), []

    def write(turns):
        turns.take(10)
        order.append(turns)
        turns.give_up()

    monkeypatch.setattr("config.sqlite3.base.time.sleep", lambda _: is_waiting.set())
    job.take(1)
    with ThreadPoolExecutor(1) as elsewhere:
        elsewhere.submit(write, table)
        is_waiting.wait(10)
        job.give_up()
        write(job)
    assert order == [table, job]


@pytest.mark.parametrize("ending", [lambda: None, lambda: 1 / 0, lambda: connection.close()])
def test_the_next_writer_gets_its_turn(transactional_db, ending):
    def write(then):
        with suppress(ZeroDivisionError), transaction.atomic():
            then()
        return True

    write(ending)
    with ThreadPoolExecutor(1) as elsewhere:
        assert elsewhere.submit(write, lambda: connection.close()).result(timeout=10)
