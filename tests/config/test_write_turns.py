"""Writers to SQLite take turns, and a turn ends however its transaction does."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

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


@pytest.mark.parametrize("ending", [lambda: None, lambda: 1 / 0, lambda: connection.close()])
def test_the_next_writer_gets_its_turn(transactional_db, ending):
    def write(then):
        with suppress(ZeroDivisionError), transaction.atomic():
            then()
        return True

    write(ending)
    with ThreadPoolExecutor(1) as elsewhere:
        assert elsewhere.submit(write, lambda: connection.close()).result(timeout=10)
