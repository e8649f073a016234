import hashlib
import json
import os
import subprocess
import sys

import pytest
import rfc8785
from django.conf import settings
from django.core.management import call_command
from django.db import transaction

from games import engine
from games.disputes.discussion import open_dispute
from games.models import Club
from games.transfer.export import case_file
from tests.records import record
from tests.transfers import REFEREE, disputed_game, download, fill, json_lines, parsed, stored, with_new_checksums


@pytest.fixture
def game(club):
    return disputed_game(club)


@pytest.fixture
def downloaded(viewer, game):
    return download(viewer, f"games/{game.public_id}/case-file/")


@pytest.fixture(scope="module")
def case(django_db_setup, django_db_blocker):
    """A case file is checked without its club, so most tests share one."""
    with django_db_blocker.unblock(), transaction.atomic():
        made = case_file(disputed_game(Club.objects.create(slug="riverside", name="Riverside")), REFEREE)
        transaction.set_rollback(True)
    return made


@pytest.fixture
def verify(db, tmp_path, capsys, django_assert_num_queries):
    def run(data, *options):
        (path := tmp_path / "case.jsonl").write_bytes(data)
        status = 0
        try:
            with django_assert_num_queries(0):
                call_command("verify", str(path), *options or ["--json"])
        except SystemExit as stop:
            status = stop.code
        out = capsys.readouterr().out
        return status, out if options else json.loads(out)

    return run


def codes(answer):
    return {finding["code"] for finding in answer["findings"]}


def test_it_verifies_with_no_database_and_no_celery(game, downloaded, tmp_path):
    environment = {name: value for name, value in os.environ.items() if name != "DJANGO_SETTINGS_MODULE"}
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "config", "verify", "--json", "-"],
        env=environment | {"ZONGYANG_DATA_DIR": str(tmp_path / "none")},
        cwd=settings.BASE_DIR,
        input=downloaded,
        capture_output=True,
        check=True,
    )
    assert b"games.engine" in done.stderr
    assert b"celery" not in done.stderr
    answer = json.loads(done.stdout)
    assert (answer["status"], answer["digest"], list(tmp_path.iterdir())) == (
        "intact",
        parsed(downloaded)[-1]["digest"],
        [],
    )
    digests = list(game.revisions.order_by("number").values_list("digest", flat=True))
    assert [revision["digest"] for revision in answer["game"]["revisions"]] == digests
    assert [ruling["outcome"] for ruling in answer["game"]["rulings"]] == ["corrected", "adjusted"]


def test_the_report_is_in_both_languages(case, verify):
    assert "Ruling on revision 1: The record is corrected" in verify(case, "--language=en")[1]
    assert "文件完好" in verify(case, "--language=zh")[1]
    assert "Line 3" in verify(case.replace(b"secret-6", b"bribed"), "--language=en")[1]


def test_two_downloads_are_the_same_until_the_game_changes(club, viewer, referee, game, downloaded):
    stored(club, record(players=["w", "x", "y", "z"]))
    assert download(referee, f"games/{game.public_id}/case-file/") == downloaded
    open_dispute(game, REFEREE, hand=0, statement="Again.")
    assert download(referee, f"games/{game.public_id}/case-file/") != downloaded


def test_reformatting_is_not_tampering(case, verify):
    assert verify(json.dumps(parsed(case), indent=4, sort_keys=True).encode("utf-16"))[0] == 0


def test_exports_open_games_and_visitors_copies_verify(public_club, anonymous, verify):
    fill(public_club)
    for game in public_club.games.all():
        assert verify(download(anonymous, f"games/{game.public_id}/case-file/"))[0] == 0
    status, answer = verify(download(anonymous, "clubs/teahouse/export/"))
    assert (status, answer["games"], answer["redacted"]) == (0, 10, True)


def last(line):
    return line["game"]["revisions"][-1]


def edit_a_tile(line):
    last(line)["record"]["hands"][1]["showdown"]["indicator"] = "9s"


def edit_a_tile_and_its_digest(line):
    edit_a_tile(line)
    last(line)["digest"] = hashlib.sha256(rfc8785.dumps(last(line)["record"])).hexdigest()


def edit_the_verdict(line):
    last(line)["verdicts"][0]["verdict"]["totals"][0] += 1


def edit_the_verdict_and_its_engine(line):
    edit_the_verdict(line)
    last(line)["verdicts"][0]["verdict"]["engine"] = "0.9.0"


EDITS = {
    "tile": edit_a_tile,
    "tile and digest": edit_a_tile_and_its_digest,
    "verdict": edit_the_verdict,
    "verdict and engine": edit_the_verdict_and_its_engine,
    "engine": lambda line: last(line)["verdicts"][0]["verdict"].update(engine="0.9.0"),
    "rule": lambda line: last(line)["record"]["rules"].update(base_points=50),
    "ruling's points": lambda line: line["disputes"][1]["events"][-1]["ruling"].update(points=[5, 0, 0, 0]),
    "ruling's reason": lambda line: line["disputes"][1]["events"][-1].update(text="Bribed."),
    "ruling dropped": lambda line: line["disputes"][1]["events"].pop(),
    "revision dropped": lambda line: line["game"]["revisions"].pop(),
    "state": lambda line: line["game"].update(state="void"),
    "added member": lambda line: line["game"].update(note="The referee agrees."),
}


@pytest.mark.parametrize("name", EDITS)
def test_an_edit_fails_even_with_its_own_checksum_made_again(case, verify, name):
    lines = parsed(case)
    EDITS[name](lines[-2])
    for data in (json_lines(lines), json_lines(with_new_checksums(lines, and_digest=False))):
        status, answer = verify(data)
        assert (status, answer["status"], answer["digest"]) == (1, "altered", None)
        assert "engine_differs" not in codes(answer)


@pytest.mark.parametrize(("edit", "code"), [(edit_a_tile, "wrong_digest"), (edit_the_verdict, "wrong_verdict")])
def test_replay_catches_what_new_checksums_hide(case, verify, edit, code):
    lines = parsed(case)
    edit(lines[-2])
    assert code in codes(verify(json_lines(with_new_checksums(lines, and_digest=True)))[1])


def test_a_trusted_digest_does_not_cover_another_case_file_put_beside_it(club, viewer, downloaded, verify):
    other = download(viewer, f"games/{stored(club, record(title='Other')).public_id}/case-file/")
    digests = {verify(data)[1]["digest"] for data in (downloaded, other, other + downloaded, downloaded + other)}
    assert len(digests - {None}) == 4


@pytest.mark.parametrize(("member", "value"), [("evidence", "wall"), ("wild", "9p"), ("dealer_bonus", 7)])
def test_replay_checks_every_fact_of_a_verdict(case, verify, member, value):
    lines = parsed(case)
    last(lines[-2])["verdicts"][0]["verdict"]["hands"][0][member] = value
    assert "wrong_verdict" in codes(verify(json_lines(with_new_checksums(lines, and_digest=True)))[1])


def test_a_repeated_key_or_a_missing_end_fails(case, verify):
    assert codes(verify(case.replace(b'"state":', b'"state":"void","state":'))[1]) >= {"duplicate_key"}
    assert codes(verify(case[: case.rindex(b'{"type":"end"')])[1]) == {"cut_short"}


def test_a_newer_engine_is_reported_as_that(case, verify, monkeypatch):
    monkeypatch.setattr(engine, "VERSION", "9.0.0")
    assert verify(case)[0] == 0
    monkeypatch.setattr(engine, "verify", lambda record: engine.rescore(record, {"base_points": 5}))
    status, answer = verify(case)
    assert (status, answer["status"], codes(answer)) == (1, "engine_differs", {"engine_differs"})
    assert "engine 9.0.0 gives" in answer["findings"][0]["message"]


def test_a_later_format_is_unreadable(case, verify):
    status, answer = verify(case.replace(b'"envelope":1', b'"envelope":2'))
    assert (status, answer["status"], answer["errors"][0]["code"]) == (2, "unreadable", "unknown_version")
