"""Audits on real workers, on both brokers, while things go wrong."""

import os
import signal
import threading

import pytest
from django.db import connection, transaction

from games import engine
from replays.audits.schedule import start_audit
from replays.audits.scope import AuditScope
from replays.jobs import broker
from replays.jobs.health import worker_is_alive
from replays.jobs.runner import WORK_TASK, claim_chunk, run_chunk
from replays.models.jobs import Chunk
from tests.edits import correct_game
from tests.records import answer, logged, record, send
from tests.replays.audits.helpers import FALSE_WIN, figures, found

SMALL_CHUNKS = {"ZONGYANG_AUDIT_CHUNK_HANDS": "1"}


@pytest.fixture
def games(cluster, store):
    """Every game has a finding and wrong payments, so one that is counted twice or never shows."""
    hands = logged(1, hands=8)["hands"]
    for hand in hands:
        hand["claim"] = {"deltas": [3, -1, -1, -1]}
    return [store(record(*hands, players=[f"Player {number}", "Bo", "Cai", "Dan"])) for number in range(20)]


def result(job):
    return job.status, job.progress, job.total, job.summary, found(job), figures(job)


def freeze_in_a_chunk(worker, job):
    """Stop the worker at a moment when it holds a lease on some games."""
    leased = job.chunks.filter(lease__isnull=False, cursor__has_key="games")
    if not leased.exists():
        return None
    os.kill(worker.process.pid, signal.SIGSTOP)
    os.waitpid(worker.process.pid, os.WUNTRACED)
    if connection.vendor == "postgresql":
        with transaction.atomic():  # A commit that was already on its way holds the row.
            chunk = leased.select_for_update(skip_locked=True).first()
    else:
        chunk = leased.first()
    if chunk is None:
        os.kill(worker.process.pid, signal.SIGCONT)
    return chunk


def test_killing_a_worker_and_emptying_the_broker_change_nothing(cluster, games, audit, club, actor):
    expected = result(audit())
    worker = cluster.start_worker(**SMALL_CHUNKS)
    job = start_audit(club, actor, AuditScope())
    chunk = cluster.wait_for(lambda: freeze_in_a_chunk(worker, job), pause=0.001)
    cluster.kill(worker)
    cluster.empty_broker()
    assert Chunk.objects.filter(pk=chunk.pk).exists()

    cluster.start_scheduler()
    cluster.start_worker()
    cluster.start_worker()
    assert result(cluster.finished(job)) == expected


def test_doubled_tasks_and_a_correction_leave_each_game_counted_once(cluster, games, audit, club, actor):
    job = start_audit(club, actor, AuditScope())
    job.refresh_from_db()
    run_chunk(claim_chunk(job.pk))
    assert job.chunks.filter(cursor__has_key="games").count() == len(games)
    correct_game(games[-1], engine.read_record(record(FALSE_WIN, players=list("WXYZ"))), actor, reason="Another game.")
    for _ in range(5):
        broker.send(WORK_TASK, job.pk, str(job.ticket))
    cluster.start_worker()
    cluster.start_worker()
    assert result(cluster.finished(job)) == result(audit())
    assert found(job)[-1] == ("false_win", games[-1].pk, 2, 0, None)
    cluster.wait_for(lambda: cluster.broker.waiting() == 0)


def test_with_the_broker_down_requests_succeed_and_the_work_is_done_later(cluster, referee, caplog):
    cluster.start_worker()
    cluster.start_scheduler()
    cluster.wait_for(worker_is_alive)
    with cluster.broker_down():
        send(referee, record(FALSE_WIN))
        started = answer(referee.post("/api/v1/clubs/riverside/audits/"), 202)
        cluster.wait_for(lambda: f"did not take {WORK_TASK}" in caplog.text)
        cluster.wait_for(lambda: not worker_is_alive())
    url = f"/api/v1/clubs/riverside/audits/{started['id']}/"
    cluster.wait_for(lambda: referee.get(url).json()["status"] == "done")
    assert referee.get(url).json()["findings"] == {"false_win": 1}


def test_a_broker_that_hangs_does_not_hold_up_a_request(transactional_db, referee, monkeypatch):
    reached, recovered = threading.Event(), threading.Event()
    monkeypatch.setattr(broker, "send", lambda *message: reached.set() or recovered.wait())
    try:
        answer(referee.post("/api/v1/clubs/riverside/audits/"), 202)
        assert reached.wait(60)
    finally:
        recovered.set()
