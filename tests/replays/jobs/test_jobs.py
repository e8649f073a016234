"""The machinery on its own, with small job kinds that count."""

from datetime import timedelta
from importlib import import_module

import pytest
from django.utils import timezone

from replays.jobs import health, leases, runner
from replays.jobs.runner import (
    JobFailed,
    JobKind,
    cancel_job,
    claim_chunk,
    run_here,
    start_job,
    sweep,
    worker_is_stopping,
)
from replays.models.jobs import Chunk, Job
from replays.standings.upkeep import clubs_behind
from tests.workers import wait_for

KIND = None


@pytest.fixture
def start(club, settings, monkeypatch):
    settings.JOB_KINDS = {"test": f"{__name__}.KIND"}
    settings.JOB_RETRY_SECONDS = 0

    def start(run, here=False, **hooks):
        monkeypatch.setattr(f"{__name__}.KIND", JobKind(run, **hooks))
        return start_job(club, "test", here=here)

    return start


@pytest.fixture
def sent(monkeypatch):
    messages = []
    monkeypatch.setattr(runner, "send", lambda task, *args: messages.append(args))
    return messages


def note(step, value):
    step.job.summary.setdefault("seen", []).append(value)


def count_to_three(step):
    for number in range(step.cursor.get("next", 0), 3):
        with step.save(progress=1, cursor={"next": number + 1}):
            note(step, number)


def fan_out(step):
    with step.complete(progress=1):
        if step.cursor:
            note(step, step.cursor["part"])
        else:
            step.add_chunks({"part": part} for part in "abc")


def let_time_pass():
    long_ago = timezone.now() - timedelta(hours=1)
    Chunk.objects.update(free_at=long_ago)
    Job.objects.update(touched_at=long_ago)


def test_finish_runs_once_after_every_chunk_and_then_clean_up(start):
    def finish(step):
        with step.complete():
            note(step, "finish")

    cleaned = []
    job = run_here(start(fan_out, finish=finish, clean_up=lambda job: cleaned.append(job.status)))
    assert (job.status, job.progress, job.summary["seen"]) == ("done", 4, ["a", "b", "c", "finish"])
    assert cleaned == ["done"]


def test_a_failed_save_is_undone_and_only_attempts_that_get_nowhere_count(start, settings):
    settings.JOB_MAX_ATTEMPTS = 2

    def stumble(step):
        number = step.cursor.get("next", 0)
        with step.save(progress=1, cursor={"next": number + 1}):
            note(step, number)
        if number < 4:
            with step.save(progress=100, cursor={"next": 100}):
                note(step, "undone")
                raise OSError

    job = run_here(start(stumble))
    assert (job.status, job.progress, job.summary["seen"]) == ("done", 5, [0, 1, 2, 3, 4])


def test_a_chunk_that_keeps_raising_fails_the_job(start, settings):
    attempts = []
    job = run_here(start(lambda step: attempts.append(1) or 1 / 0))
    assert (job.status, job.error, len(attempts)) == ("failed", runner.GAVE_UP, settings.JOB_MAX_ATTEMPTS)


def test_a_chunk_that_keeps_killing_its_worker_fails_the_job(start, settings):
    job = start(count_to_three)
    for _ in range(settings.JOB_MAX_ATTEMPTS):
        assert claim_chunk(job.pk)
        let_time_pass()
    assert run_here(job).status == "failed"


def test_a_job_can_fail_at_once_with_its_reason(start):
    def refuse(step):
        raise JobFailed("not a zip file")

    job = run_here(start(refuse))
    assert (job.status, job.error, job.chunks.count()) == ("failed", "not a zip file", 0)


def test_a_worker_whose_lease_was_taken_over_saves_nothing(start):
    job = start(count_to_three)
    stale = claim_chunk(job.pk)
    assert claim_chunk(job.pk) is None
    let_time_pass()
    fresh = claim_chunk(job.pk)
    runner.run_chunk(stale)
    job.refresh_from_db()
    assert (job.status, job.progress, job.chunks.get().lease) == ("running", 0, fresh.lease)
    runner.run_chunk(fresh)
    assert run_here(job).summary["seen"] == [0, 1, 2]


def test_a_lease_is_renewed_for_as_long_as_the_chunk_runs(transactional_db, start, settings):
    settings.JOB_LEASE_SECONDS = 0.1

    def dawdle(step):
        first = step.job.chunks.get().free_at
        wait_for(lambda: step.job.chunks.get().free_at > first + timedelta(seconds=0.2))

    assert run_here(start(dawdle, here=True)).status == "done"


def test_nothing_is_saved_after_a_cancel(start):
    cleaned = []
    job = start(count_to_three, clean_up=lambda job: cleaned.append(job.status))
    chunk = claim_chunk(job.pk)
    cancel_job(cancel_job(job))
    runner.run_chunk(chunk)
    job.refresh_from_db()
    assert (job.status, job.progress, cleaned) == ("cancelled", 0, ["cancelled"])


def test_a_finished_job_cannot_be_cancelled(start):
    assert cancel_job(run_here(start(count_to_three))).status == "done"


def test_a_stopping_worker_hands_its_chunk_back_at_the_next_save(start):
    job = start(count_to_three)
    worker_is_stopping.set()
    try:
        runner.run_chunk(claim_chunk(job.pk))
    finally:
        worker_is_stopping.clear()
    assert leases.free(Chunk.objects.all()).get().cursor == {"next": 1}
    assert run_here(job).summary["seen"] == [0, 1, 2]


def test_doubled_wake_ups_neither_repeat_work_nor_multiply(start, sent):
    job = start(fan_out)
    job.refresh_from_db()
    for _ in range(3):
        runner.work_on(job.pk, job.ticket)
    assert len(sent) == 1
    runner.work_on(*sent.pop())
    job.refresh_from_db()
    assert (job.status, job.summary["seen"], sent) == ("done", ["a", "b", "c"], [])


def test_the_sweep_wakes_only_jobs_that_nobody_is_working_on(start, sent):
    lost, leased = start(count_to_three), start(count_to_three)
    let_time_pass()
    claim_chunk(leased.pk)
    start(count_to_three)
    sweep()
    assert [job_id for job_id, _ in sent] == [lost.pk]


def test_the_sweep_fails_the_job_of_a_command_that_died(start, sent):
    job = start(count_to_three, here=True)
    let_time_pass()
    sweep()
    job.refresh_from_db()
    assert (job.status, sent) == ("failed", [])


def test_a_long_job_yields_after_its_turn_and_clubs_take_turns(start, sent, settings, other_club, monkeypatch):
    settings.JOB_TURN_SECONDS = 0
    monkeypatch.setattr(runner, "TURN_PER_RESUMPTION", 0)
    turns = []

    def run(step):
        turns.append(step.job.pk)
        count_to_three(step)

    first, second, third = start(run), start(run), start(run)
    other = start_job(other_club, "test")
    sent += Job.objects.exclude(ticket=None).order_by("pk").values_list("pk", "ticket")
    while sent:
        runner.work_on(*sent.pop(0))
    assert turns[:6] == [job.pk for job in (first, other, second, other, third, other)]
    assert list(Job.objects.values_list("status", "summary")) == [("done", {"seen": [0, 1, 2]})] * 4


def test_a_job_in_a_command_never_yields(start, settings, monkeypatch):
    settings.JOB_TURN_SECONDS = 0
    monkeypatch.setattr(runner, "TURN_PER_RESUMPTION", 0)
    turns = []
    run_here(start(lambda step: turns.append(1) or count_to_three(step), here=True))
    assert turns == [1]


def test_an_idle_service_needs_no_sweep(start):
    health.beat()
    claim_chunk(start(count_to_three).pk)
    assert not runner.sweep_is_due()
    let_time_pass()
    assert runner.sweep_is_due()


def test_after_the_clock_is_set_back_a_dead_workers_job_resumes_within_a_lease(start, sent, settings, monkeypatch):
    job = start(count_to_three)
    claim_chunk(job.pk)
    now = timezone.now() - timedelta(hours=8)
    monkeypatch.setattr(timezone, "now", lambda: now)
    health.beat()
    assert runner.sweep_is_due()
    sweep()
    assert sent == []  # The worker may be alive.
    now += timedelta(seconds=settings.JOB_LEASE_SECONDS)
    sweep()
    assert [job_id for job_id, _ in sent] == [job.pk]


def test_a_job_that_cannot_yield_keeps_the_leaderboards_current_meanwhile(start, settings, other_club, monkeypatch):
    import_module("replays.tasks")  # As a worker does.
    settings.JOB_TURN_SECONDS = 0
    monkeypatch.setattr("replays.standings.upkeep.TASK_SECONDS", 600)
    behind = []

    def read_a_long_file(step):
        behind.append(other_club in clubs_behind())
        step.give_way()
        behind.append(other_club in clubs_behind())

    runner.run_chunk(claim_chunk(start(read_a_long_file).pk))
    assert behind == [True, False]
