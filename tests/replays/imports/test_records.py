import gzip
import io
import json
import tarfile
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from games.models import Change, Role
from replays.imports import job as import_job
from replays.models.imports import DryRunKey, Upload, UploadPiece
from replays.models.jobs import Job
from tests.records import PLAYERS, answer, logged, record, reported, won
from tests.transfers import column, finished, imported, json_lines, upload, zipped

URL = "/api/v1/clubs/riverside/imports/"
RECORDS = [record(won(0), title="第一局"), logged(), record(reported(), played_at=None)]
LINES = json_lines(RECORDS)
FORMS = {
    "lines": LINES,
    "array": json.dumps(RECORDS, indent=2).encode(),
    "utf-16": json.dumps(RECORDS, ensure_ascii=False).encode("utf-16"),
    "gzip": gzip.compress(LINES),
    "joined gzips": b"".join(gzip.compress(json_lines([each])) for each in RECORDS),
    "zip": zipped({f"{n}.json": json.dumps(each, ensure_ascii=False).encode("gbk") for n, each in enumerate(RECORDS)}),
    "gzip in a zip": zipped({"all.jsonl.gz": gzip.compress(LINES)}),
}


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_same_games_and_only_once(club, recorder, form):
    first, again = imported(recorder, FORMS[form]), imported(recorder, FORMS[form])
    assert (first["status"], first["progress"]) == ("done", first["total"])
    assert column(first, "status") == ["created"] * 3
    assert column(first, "verdict") == ["verified", "verified", "unverified"]
    assert column(first, "new_players") == [PLAYERS, [], []]
    assert again["counts"] == {"created": 0, "existing": 3, "refused": 0, "skipped": 0}
    assert column(again, "game_id") == column(first, "game_id")
    assert list(club.games.order_by("pk").values_list("title", flat=True)) == ["第一局", "", ""]
    assert not Upload.objects.exists() and not UploadPiece.objects.exists()  # noqa: PT018


def test_a_record_that_may_repeat_is_counted_through_the_upload(club, recorder):
    sheet = json_lines([RECORDS[2]])
    imported(recorder, sheet * 2)
    assert column(imported(recorder, gzip.compress(sheet * 2)), "status") == ["existing"] * 2
    assert column(imported(recorder, zipped(dict.fromkeys(["a.json", "b.json", "c.json"], sheet))), "status") == [
        "existing",
        "existing",
        "created",
    ]


def test_bad_entries_are_named_and_stop_nothing(club, recorder):
    bad = [record(won(7)), {"players": PLAYERS}, {**record(), "\0": 1}, record(won(2), external_id="x")]
    data = json_lines([record(external_id="x")]) + b'{"players": [\n' + json_lines([*bad, record(won(1))])
    job = imported(recorder, data)
    assert column(job, "status") == ["created", *["refused"] * 5, "created"]
    assert column(job, "line") == [1, 2, 3, 4, 5, 6, 7]
    assert [errors[0]["pointer"] for errors in column(job, "errors")[2:4]] == ["/hands/0/showdown/seat", "/hands"]
    assert (job["results"][5]["code"], job["results"][5]["game_id"]) == ("external_id_taken", column(job, "game_id")[0])
    page = answer(recorder.get(f"{URL}{job['id']}/results/?status=refused&page_size=2"), 200)
    assert [result["number"] for result in page["results"]] == [1, 2]


def test_results_are_in_the_language_of_the_upload(recorder):
    job = finished(recorder, upload(recorder, json_lines([record(won(7))]), **{"Accept-Language": "zh"}))
    assert not job["results"][0]["detail"].isascii()


def test_a_dry_run_foretells_the_results_and_stores_nothing(club, recorder, monkeypatch):
    monkeypatch.setattr(import_job, "BATCH_ENTRIES", 2)
    data = LINES + json_lines([RECORDS[0], record(won(7)), record(external_id="x"), record(won(1), external_id="x")])
    rehearsed = imported(recorder, data, "?dry_run=true")
    assert (
        club.games.count(),
        club.players.count(),
        Change.objects.exclude(kind="import").count(),
        DryRunKey.objects.count(),
    ) == (0,) * 4
    assert (rehearsed["dry_run"], set(column(rehearsed, "game_id"))) == (True, {None})
    real = imported(recorder, data)
    assert column(real, "status") == [*["created"] * 3, "existing", "refused", "created", "refused"]
    for name in ("status", "new_players", "code"):
        assert column(rehearsed, name) == column(real, name)


def test_a_zip_from_a_chinese_desktop(recorder):
    files = {"GBK!/AAAA.json": json_lines(RECORDS[:1]), "牌谱\\三月\\二.txt": json_lines(RECORDS[1:2])}
    files |= {"__MACOSX/._a.json": b"\0\5", "a/.DS_Store": b"\0", "Thumbs.db": b"\xd0", "a/": b"", "b.json": b""}
    data = zipped(files | {"README.txt": "三月的牌谱"}).replace(b"GBK!/AAAA", "春季/一月".encode("gbk"))
    job = imported(recorder, data)
    assert dict(zip(column(job, "file"), column(job, "status"), strict=True)) == {
        "README.txt": "skipped",
        "b.json": "refused",
        "春季/一月.json": "created",
        "牌谱/三月/二.txt": "created",
    }


def test_nothing_is_taken_from_a_damaged_file_in_a_zip(club, recorder):
    data = zipped(
        {"a.json": json_lines([record(title="right")]), "b.json": json_lines(RECORDS[1:2])}, zipfile.ZIP_STORED
    )
    job = imported(recorder, data.replace(b"right", b"wrong"))
    assert (column(job, "code"), column(job, "status")) == (["damaged_archive", None], ["refused", "created"])


def tar_of(data):
    buffer, member = io.BytesIO(), tarfile.TarInfo("a.jsonl")
    member.size = len(data)
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        archive.addfile(member, io.BytesIO(data))
    return buffer.getvalue()


BOMB = b" " * 200_000
REFUSED = {
    "empty": (b"", 400, "empty_file"),
    "blank": (b"\xef\xbb\xbf\r\n", 400, "empty_file"),
    "only clutter": (zipped({".DS_Store": b"\0"}), 400, "empty_file"),
    "short gzip": (FORMS["gzip"][:-20], 400, "damaged_archive"),
    "gzip with a wrong sum": (FORMS["gzip"][:-8] + bytes(4) + FORMS["gzip"][-4:], 400, "damaged_archive"),
    "short zip": (FORMS["zip"][:-30], 400, "damaged_archive"),
    "tar": (tar_of(LINES), 400, "unsupported_file"),
    "rar": (b"Rar!\x1a\x07\x00", 400, "unsupported_file"),
    "docx": (zipped({"[Content_Types].xml": b"<a/>"}), 400, "unsupported_file"),
    "large": (BOMB, 413, "too_large"),
    "gzip bomb": (gzip.compress(LINES + BOMB), 413, "too_large"),
    "zip bomb": (zipped({f"{n}.json": BOMB[:30_000] for n in range(4)}), 413, "too_large"),
    "gzip bomb in a zip": (zipped({"a.gz": gzip.compress(BOMB)}), 413, "too_large"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_file_that_cannot_be_imported_is_refused_at_once(recorder, settings, name):
    data, status, code = REFUSED[name]
    settings.MAX_IMPORT_BYTES = 100_000
    assert upload(recorder, data, status=status)["code"] == code
    assert (Job.objects.count(), Upload.objects.count()) == (0, 0)


def test_no_damage_to_an_archive_is_a_server_error_or_changes_a_record(club, recorder):
    for whole in (gzip.compress(json_lines(RECORDS[:1]), mtime=0), zipped({"a.json": json_lines(RECORDS[:1])})):
        for place in range(0, len(whole), 11):
            data = whole[:place] + bytes([whole[place] ^ 0xA5]) + whole[place + 1 :]
            response = recorder.post(URL, data, content_type="application/zip")
            assert response.status_code in (202, 400, 413)
            if response.status_code == 202:
                assert finished(recorder, response.json())["status"] == "done"
    assert club.games.count() == 1


def test_a_file_of_nonsense_is_given_up(recorder, monkeypatch):
    monkeypatch.setattr(import_job, "MOST_REFUSALS_AHEAD", 100)
    job = imported(recorder, gzip.compress(b"{x\n" * 100_000))
    assert (job["status"], job["counts"]["refused"]) == ("failed", 100 + import_job.BATCH_ENTRIES)


def test_a_form_can_carry_the_file(club, recorder, member):
    def form(**more):
        return {"file": SimpleUploadedFile("三月.zip", FORMS["zip"]), **more}

    job = finished(recorder, answer(recorder.post(URL, form(dry_run="true"), format="multipart"), 202))
    assert (job["file_name"], job["dry_run"], job["counts"]["created"]) == ("三月.zip", True, 3)
    assert answer(recorder.post(URL, {"note": "none"}, format="multipart"), 400)["code"] == "one_file"
    assert answer(recorder.post(URL, b"x", content_type="multipart/form-data"), 400)["code"] == "invalid_form"

    browser = Client(enforce_csrf_checks=True)
    browser.force_login(member(club, Role.RECORDER))
    browser.cookies["csrftoken"] = token = "t" * 32
    finished(recorder, answer(browser.post(URL, form(csrfmiddlewaretoken=token)), 202))
    assert club.games.count() == 3


def test_a_retried_upload_is_one_job(recorder):
    key = {"Idempotency-Key": "march"}
    assert upload(recorder, LINES, **key)["id"] == upload(recorder, LINES, **key)["id"]
    assert upload(recorder, LINES * 2, status=422, **key)["code"] == "idempotency_key_reused"
    assert (Job.objects.count(), Upload.objects.count()) == (1, 1)


def test_cancelling_drops_the_upload(club, recorder, client_for):
    url = f"{URL}{upload(recorder, LINES)['id']}/cancel/"
    answer(client_for(club, Role.RECORDER).post(url), 403)
    assert answer(recorder.post(url), 200)["status"] == "cancelled"
    assert not UploadPiece.objects.exists()
