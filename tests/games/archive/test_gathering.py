import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from django.db import IntegrityError, OperationalError, connection
from django.utils import translation

from games import engine
from games.archive import submission
from games.archive.settings import update_club
from games.archive.submission import Gathering, submit
from games.clubs.access import Actor
from games.common.problems import Conflict
from games.models import Club, Role
from tests.records import record


@contextmanager
def turn_taken(gathering):
    started, over = threading.Event(), threading.Event()

    def work(entries):
        started.set()
        over.wait()
        return entries

    with ThreadPoolExecutor(1) as pool:
        pool.submit(gathering.join, None, work)
        started.wait()
        try:
            yield
        finally:
            over.set()


@pytest.fixture
def together(transactional_db, club):
    """Submits (record, author, language, club) entries so that all are waiting when the first gets its turn."""

    def send(body, author, language="en", copy=None):
        try:
            with translation.override(language):
                copy = copy or Club.objects.get(pk=club.pk)
                return submit(copy, engine.read_record(body), Actor(Role.RECORDER, author))
        except Exception as error:
            return error
        finally:
            connection.close()

    def submit_all(*entries):
        gathering = submission._submitting.setdefault(club.pk, Gathering())
        with ThreadPoolExecutor(len(entries)) as pool, turn_taken(gathering):
            calls = []
            for entry in entries:
                calls.append(pool.submit(send, *entry))
                while len(gathering._waiting) < len(calls) and not calls[-1].done():
                    time.sleep(0.001)
        return [call.result() for call in calls]

    return submit_all


def test_waiting_submissions_share_a_transaction_and_keep_their_authors(together, club, monkeypatch):
    locked_by = []
    lock_club = submission.lock_club
    monkeypatch.setattr(
        submission, "lock_club", lambda club: (locked_by.append(threading.get_ident()), lock_club(club))
    )
    other = record(players=["Eve", "Bo", "Cai", "Dan"])
    first, second, repeat = together((record(), "one"), (other, "two"), (record(), "three"))
    assert len(locked_by) == 1
    assert [(stored.created, len(stored.new_players)) for stored in (first, second, repeat)] == [
        (True, 4),
        (True, 1),
        (False, 0),
    ]
    assert repeat.game.pk == first.game.pk
    assert [stored.game.revisions.get().author for stored in (first, second)] == ["one", "two"]
    assert list(club.changes.order_by("number").values_list("kind", "author"))[-7:] == [
        *[("player", "one")] * 4,
        ("game", "one"),
        ("player", "two"),
        ("game", "two"),
    ]


def test_a_refusal_is_in_its_own_language_and_stops_no_other(together, club):
    twice = record(players=["Ann", "ANN", "Cai", "Dan"])
    english, chinese, stored = together((twice, "one", "en"), (twice, "two", "zh-hans"), (record(), "three"))
    assert (type(english), type(chinese)) == (Conflict, Conflict)
    assert ("same player" in english.detail, "same player" in chinese.detail) == (True, False)
    assert club.games.get() == stored.game


def test_when_the_transaction_fails_nobody_is_told_that_a_game_is_stored(together, club, monkeypatch):
    def fail(*_):
        raise OperationalError

    with monkeypatch.context() as patch:
        patch.setattr("games.archive.submission.log_changes", fail)
        results = together((record(), "one"), (record(title="2"), "two"))
    assert [type(result) for result in results] == [OperationalError] * 2
    assert not club.games.exists()
    assert together((record(), "one"))[0].created


@pytest.mark.parametrize("place", [0, 1])
def test_an_entry_that_breaks_the_transaction_fails_alone(together, club, monkeypatch, place):
    summarise = submission.summarise

    def spoil(game, record, verdict):
        summarise(game, record, verdict)
        if record.title == "spoilt":
            game.status = None

    monkeypatch.setattr(submission, "summarise", spoil)
    # These two have no keys, so nothing but the rollback keeps them from being stored twice.
    entries = [(record(played_at=None), "one"), (record(played_at=None), "two")]
    entries.insert(place, (record(title="spoilt", players=["Eve", "Bo", "Cai", "Dan"]), "three"))
    results = together(*entries)
    assert type(results.pop(place)) is IntegrityError
    assert [stored.game.revisions.get().author for stored in results] == ["one", "two"]
    assert (club.games.count(), club.players.count()) == (2, 4)


def test_a_commit_whose_answer_is_lost_is_not_made_again(together, club, monkeypatch):
    store = submission._store

    def lose_the_answer(*arguments):
        store(*arguments)
        raise OperationalError

    monkeypatch.setattr(submission, "_store", lose_the_answer)
    results = together((record(played_at=None), "one"), (record(played_at=None), "two"))
    assert [type(result) for result in results] == [OperationalError] * 2
    assert club.games.count() == 2


@pytest.mark.parametrize("stale_place", [0, 1])
def test_every_entry_gets_the_current_rules_whichever_copy_of_the_club_serves(together, club, actor, stale_place):
    copies = [Club.objects.get(pk=club.pk)]
    update_club(club, actor, house_rules={"zongyang": {"max_pungs": 1}})
    copies.insert(1 - stale_place, Club.objects.get(pk=club.pk))
    results = together(*[(record(title=str(place)), "one", "en", copy) for place, copy in enumerate(copies)])
    assert [(stored.content.record.rules["max_pungs"], stored.game.ranked) for stored in results] == [(1, True)] * 2


def test_whoever_is_served_hears_of_it_without_waiting_for_later_turns():
    gathering, unanswered = Gathering(), set()

    def work(entries):
        deadline = time.monotonic() + 5
        while unanswered:
            assert time.monotonic() < deadline
            time.sleep(0.001)
        time.sleep(0.002)
        unanswered.update(entries)
        return entries

    def join_often(caller):
        for _ in range(50):
            unanswered.remove(gathering.join(caller, work))

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(join_often, range(8)))
