import csv
import hashlib
import io
import json
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

import openpyxl
import pytest
import rfc8785
from django.core.management import CommandError, call_command
from django.db import connection

from games.archive.adjustments import make_adjustment
from games.archive.decisions import void_game
from games.models import Club, Revision
from games.transfer.export import export_club
from tests.games.api.helpers import refusal
from tests.records import EXHAUSTED, record, won
from tests.transfers import REFEREE, download, fill, parsed, stored

EXPORT = "clubs/riverside/export/"


def test_checksums_are_as_the_manual_says(club, viewer):
    fill(club)
    *lines, end = parsed(download(viewer, EXPORT))
    checksums = [line.pop("checksum") for line in lines]
    for line, checksum in zip(lines, checksums, strict=True):
        for revision in line.get("game", {}).get("revisions", []):
            assert hashlib.sha256(rfc8785.dumps(revision.pop("record"))).hexdigest() == revision["digest"]
        assert hashlib.sha256(rfc8785.dumps(line)).hexdigest() == checksum
    assert end == {"type": "end", "lines": 15, "digest": hashlib.sha256("".join(checksums).encode()).hexdigest()}


def test_a_visitor_gets_no_metadata_members_or_disputes(public_club, anonymous, client_for):
    fill(public_club)
    disputed = public_club.disputes.first().game
    for path in ("clubs/teahouse/export/", f"games/{disputed.public_id}/case-file/"):
        whole, redacted = (download(client, path) for client in (client_for(public_club, "viewer"), anonymous))
        for private in (b"secret", b"metadata", b"Referee Wu", b'"ruling"'):
            assert (private in whole, private in redacted) == (True, False)
    sheets = (download(anonymous, f"clubs/teahouse/export/?format=csv&table={table}") for table in ("games", "hands"))
    assert not any(b"secret" in sheet or b"Referee" in sheet for sheet in sheets)


def elsewhere(write):
    def run():
        try:
            write()
        finally:
            connection.close()

    with ThreadPoolExecutor() as pool:
        pool.submit(run).result()


@pytest.mark.django_db(transaction=True)
def test_an_export_is_of_one_moment_and_holds_up_no_writer(club, monkeypatch):
    monkeypatch.setattr("games.transfer.export.BATCH_GAMES", 1)
    games = [stored(club, record(won(seat))) for seat in range(3)]
    before = b"".join(export_club(club, REFEREE))

    def write():
        void_game(games[2], REFEREE, reason="Practice.")
        stored(club, record(players=["w", "x", "y", "z"]))
        make_adjustment(club, REFEREE, player=club.players.get(name="z"), points=1, reason="New.")

    export = export_club(Club.objects.get(), REFEREE)
    next(export)
    elsewhere(write)
    assert list(export)[:-1] == before.splitlines(keepends=True)[1:-1]
    assert club.games.count() == 4


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("form", ["jsonl", "csv"])
def test_an_abandoned_download_ends_its_transaction(club, viewer, monkeypatch, form):
    monkeypatch.setattr("games.common.spreadsheets.CHUNK_BYTES", 1)
    stored(club, record())
    response = viewer.get(f"/api/v1/{EXPORT}?format={form}")
    next(iter(response)), next(iter(response))
    response.close()
    elsewhere(lambda: stored(club, record(won(1))))
    assert club.games.count() == 2


def test_a_damaged_game_is_named_and_the_rest_are_exported(club, viewer):
    damaged, _ = stored(club, record()), stored(club, record(won(1)))
    Revision.objects.filter(game=damaged).update(data=b"\x01junk")
    lines = parsed(download(viewer, EXPORT))
    assert [line["type"] for line in lines] == ["header", "players", "damaged", "game", "end"]
    assert lines[2]["game_id"] == damaged.public_id


def test_queries_do_not_grow_with_the_games(club, viewer, django_assert_max_num_queries):
    for number in range(30):
        stored(club, record(title=str(number)))
    for query in ("", "?format=csv", "?format=csv&table=hands"):
        with django_assert_max_num_queries(20):
            download(viewer, EXPORT + query)


@pytest.fixture
def game(club):
    return stored(club, record(won(), EXHAUSTED, players=["=1+1", "张三", "Cai", "Dan"], title="周六"))


def test_games_as_csv(viewer, game):
    data = download(viewer, f"{EXPORT}?format=csv")
    [row] = csv.DictReader(io.StringIO(data.decode("utf-8-sig")))
    assert data.startswith(b"\xef\xbb\xbf")
    assert (row["Game"], row["Played at"], row["Title"]) == (game.public_id, "2026-03-14 19:30:00", "周六")
    assert (row["Player 1"], row["Player 2"], row["Digest"]) == ("'=1+1", "张三", game.revisions.get().digest)
    assert [int(row[f"Points {seat}"]) for seat in range(1, 5)] == game.totals


def test_hands_as_xlsx(club, viewer, game):
    stored(club, {"players": ["a", "b", "c", "d"]})
    sheet = openpyxl.load_workbook(io.BytesIO(download(viewer, f"{EXPORT}?format=xlsx&table=hands"))).active
    first, second = (dict(zip((cell.value for cell in sheet[1]), row, strict=True)) for row in sheet.iter_rows(2))
    assert (first["Winner"].value, first["Winner"].data_type, second["Winner"].value) == ("=1+1", "s", None)
    assert (first["Played at"].value, second["Hand number"].value) == (datetime(2026, 3, 14, 19, 30), 2)
    assert [first[f"Points {seat}"].value for seat in range(1, 5)] == game.totals
    assert "Straight" in first["Scoring items"].value


def test_the_download_is_streamed_and_named(viewer):
    response = viewer.get(f"/api/v1/{EXPORT}")
    assert response.streaming
    assert response["Content-Disposition"].startswith('attachment; filename="riverside-20')
    assert json.loads(response.getvalue().splitlines()[-1])["lines"] == 2
    assert viewer.get(f"/api/v1/{EXPORT}?format=pdf").status_code == 400


@pytest.mark.parametrize("query", ["table=hands", "table=games", "format=jsonl&table=hands"])
def test_a_table_needs_a_spreadsheet_format(viewer, query):
    assert refusal(viewer.get(f"/api/v1/{EXPORT}?{query}")) == (400, "table_needs_spreadsheet", "/table")


def test_the_command_writes_a_table_only_as_a_spreadsheet(game, tmp_path):
    with pytest.raises(CommandError, match="csv or xlsx"):
        call_command("exportgames", "riverside", str(tmp_path / "hands.txt"), "--table", "hands")
    call_command("exportgames", "riverside", str(tmp_path / "hands.csv"), "--table", "hands")
    assert [len(path.read_bytes().splitlines()) for path in tmp_path.iterdir()] == [3]
