"""Release 1.1's club with twin rows and an undone sheet behaves as one made today."""

import json

import pytest

from games.models import Game
from tests.releases.pinned import RELEASES
from tests.releases.test_upgrade import run

pytestmark = [pytest.mark.database, pytest.mark.parametrize("release", [RELEASES["1.1"]], ids=["1.1"], scope="session")]


def games(slug):
    rows = Game.objects.filter(club__slug=slug).values_list("revisions__digest", "state", "totals", "ranked")
    return sorted(rows, key=repr)


def points(board):
    return {row["player"]["name"]: (row["net_points"], row["games"]) for row in board["results"]}


def test_its_export_gives_the_same_club_once(release, call, tmp_path):
    path = tmp_path / "harbour.jsonl"
    path.write_bytes(release.unpacked("harbour.jsonl"))
    token = json.loads(run("createclub", "copy", "--json"))["token"]
    for _ in range(2):
        run("importgames", "copy", str(path))
        assert games("copy") == games("harbour")
    run("rebuildstandings", "copy")
    board = call("/api/v1/clubs/copy/leaderboard/", None, None, {"Authorization": f"Bearer {token}"}).json()
    assert points(board) == points(release.answer_to("/api/v1/clubs/harbour/leaderboard/")) != {}


def test_its_sheets_add_nothing_when_uploaded_again(release, upgraded, tmp_path):
    before = games("harbour")
    for name, text in release.known["sheets"].items():
        (tmp_path / name).write_text(text)
        run("importgames", "harbour", str(tmp_path / name))
    assert games("harbour") == before


def test_a_fixed_row_corrects_the_game_that_it_stored(release, upgraded, tmp_path):
    counted = Game.objects.filter(club__slug="harbour", state="finished")
    before = set(counted.values_list("pk", flat=True))
    (tmp_path / "may.csv").write_text(release.known["sheets"]["may.csv"].replace("-2,6", "-3,7"))
    run("importgames", "harbour", str(tmp_path / "may.csv"))
    assert (set(counted.values_list("pk", flat=True)), counted.get(day="2026-05-08").totals) == (
        before,
        [-2, -2, -3, 7],
    )
