import gzip
import io
import sys

import pytest
from django.core.management import call_command

from tests.records import record, won
from tests.transfers import fill, json_lines, parsed


def run(capsys, *arguments):
    try:
        call_command("importgames", *map(str, arguments))
        status = 0
    except SystemExit as stop:
        status = stop.code
    return status, *capsys.readouterr()


def test_a_report_for_people(club, tmp_path, capsys):
    path = tmp_path / "三月 #1.jsonl"
    path.write_bytes(json_lines([record(), record(won(7))]))
    status, out, _ = run(capsys, "riverside", path, "--dry-run")
    assert (status, club.games.count()) == (1, 0)
    assert f"{path}:2: Refused: hand 1, winning hand, seat: " in out
    assert "1 added, 0 already there, 1 refused" in out


def test_standard_input_and_json(club, capsys, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(gzip.compress(json_lines([record()])))))
    status, out, _ = run(capsys, "riverside", "-", "--json")
    assert (status, [result["game_id"] for result in parsed(out)]) == (0, [club.games.get().public_id])


def test_a_file_that_is_refused_does_not_stop_the_next(club, tmp_path, capsys):
    (tmp_path / "short.gz").write_bytes(gzip.compress(json_lines([record(won(1))]))[:-3])
    (tmp_path / "good.json").write_bytes(json_lines([record()]))
    status, _, err = run(capsys, "riverside", *(tmp_path / name for name in ("missing", "short.gz", "good.json")))
    assert (status, club.games.count()) == (2, 1)
    assert "No such file" in err
    assert "cut short" in err


@pytest.mark.parametrize("name", ["club.jsonl", "club.jsonl.gz"])
def test_what_one_command_writes_the_other_reads(club, other_club, tmp_path, capsys, name):
    fill(club)
    call_command("exportgames", "riverside", str(tmp_path / name))
    assert (run(capsys, "hilltop", tmp_path / name)[0], other_club.games.count()) == (0, 10)
    assert [path.name for path in tmp_path.iterdir()] == [name]
