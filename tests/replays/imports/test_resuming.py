from datetime import timedelta

import pytest
from django.utils import timezone

from replays.imports import job as import_job
from replays.imports import staging
from replays.models.imports import Upload, UploadPiece
from replays.models.jobs import Job
from tests.records import logged, record, reported
from tests.transfers import column, download, fill, imported, json_lines, upload, zipped


@pytest.fixture
def every_other_save_fails(monkeypatch, settings):
    """After the batch is written and before it commits, so that each attempt starts afresh from the cursor."""
    settings.JOB_RETRY_SECONDS = 0
    monkeypatch.setattr(import_job, "BATCH_ENTRIES", 3)
    monkeypatch.setattr(staging, "PIECE_BYTES", 700)
    save_results, calls = import_job.save_results, []

    def failing(*arguments):
        save_results(*arguments)
        calls.append(1)
        if len(calls) % 2 == 0:
            raise RuntimeError("the worker died")

    monkeypatch.setattr(import_job, "save_results", failing)


@pytest.mark.usefixtures("every_other_save_fails")
@pytest.mark.parametrize("dry_run", [False, True])
def test_records_are_taken_once_each(club, recorder, dry_run):
    sheets = json_lines([record(reported(), played_at=None)] * 4 + [record()])
    job = imported(recorder, zipped({"a.jsonl": sheets, "b.jsonl": sheets}), f"?dry_run={dry_run}")
    assert column(job, "number") == list(range(10))
    assert column(job, "status") == ["created"] * 9 + ["existing"]
    assert club.games.count() == (0 if dry_run else 9)


@pytest.mark.usefixtures("every_other_save_fails")
@pytest.mark.parametrize("dry_run", [False, True])
def test_an_export_is_restored_once(club, other_club, owner, outsider, dry_run):
    fill(club)
    job = imported(outsider, download(owner, "clubs/riverside/export/"), f"?dry_run={dry_run}", "hilltop")
    assert (job["status"], set(column(job, "status"))) == ("done", {"created"})
    for rows in ("games", "players", "seasons", "adjustments", "disputes"):
        assert getattr(other_club, rows).count() == (0 if dry_run else getattr(club, rows).count())
    other_club.refresh_from_db()
    assert other_club.time_zone == ("Asia/Shanghai" if dry_run else "Europe/London")


def test_a_staged_upload_is_deleted_a_piece_with_each_batch(recorder, monkeypatch):
    data = json_lines(record(title=str(number)) for number in range(4))
    monkeypatch.setattr(import_job, "BATCH_ENTRIES", 1)
    monkeypatch.setattr(staging, "PIECE_BYTES", len(data) // 3 + 1)
    save_results, pieces = import_job.save_results, []

    def counting(*arguments):
        pieces.append(UploadPiece.objects.count())
        save_results(*arguments)

    monkeypatch.setattr(import_job, "save_results", counting)
    assert imported(recorder, data)["counts"]["created"] == 4
    assert pieces == [3, 2, 1, 0]


def test_a_killed_worker_loses_and_doubles_nothing(cluster, club, recorder):
    game = logged(hands=2)
    data = json_lines(game | {"title": str(number)} for number in range(1000))
    first = cluster.start_worker()
    cluster.start_scheduler()
    job = Job.objects.get(public_id=upload(recorder, data)["id"])
    cluster.wait_for(club.games.exists)
    cluster.kill(first)
    assert club.games.count() < 1000
    cluster.start_worker()
    job = cluster.finished(job)
    assert (job.status, job.summary["counts"]["created"], job.import_results.count()) == ("done", 1000, 1000)
    assert (club.games.count(), Upload.objects.count()) == (1000, 0)


def test_only_abandoned_uploads_are_swept(recorder):
    upload(recorder, json_lines([record()]))
    Upload.objects.create(size=1)
    Upload.objects.update(created_at=timezone.now() - timedelta(hours=2))
    Upload.objects.create(size=2)
    staging.drop_abandoned_uploads()
    assert list(Upload.objects.filter(job=None).values_list("size", flat=True)) == [2]
    assert Upload.objects.count() == 2
