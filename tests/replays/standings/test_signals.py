from django.db import transaction

from replays.standings import signals
from tests.records import record
from tests.replays.standings.histories import upload


def test_a_committed_change_asks_for_a_refresh_and_a_rolled_back_one_does_not(transactional_db, club, monkeypatch):
    sent = []
    monkeypatch.setattr(signals, "enqueue", lambda *message: sent.append(message))
    with transaction.atomic():
        upload(club, record())
        transaction.set_rollback(True)
    assert sent == []
    upload(club, record())
    assert sent == [("replays.refresh_standings", club.pk)]
