"""Release 1.1's club with twin rows and an undone sheet behaves as one made today."""

import json
from importlib import import_module

import pytest
from django.apps import apps

from games.clubs.credentials import revoke
from games.models import Game, Player, Token
from replays.models.imports import ImportResult
from replays.models.jobs import Job
from tests.records import answer
from tests.releases.pinned import RELEASES
from tests.releases.test_upgrade import run

pytestmark = [pytest.mark.database, pytest.mark.parametrize("release", [RELEASES["1.1"]], ids=["1.1"], scope="session")]

HARBOUR = "/api/v1/clubs/harbour/"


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


def test_a_hand_in_progress_is_sealed_and_its_token_plays_on(call):
    game = f"/api/v1/games/{Game.objects.get(title='Sealed: False').public_id}/"
    secret = answer(call(HARBOUR + "tokens/", '{"name": "Other", "role": "owner"}', "harbour"), 201)["token"]
    other = answer(call(game, None, None, {"Authorization": f"Bearer {secret}"}), 200)
    own = answer(call(game, caller="harbour"), 200)
    assert ["1m" in str(each["record"]["hands"][1]) for each in (own, other)] == [True, False]
    assert [len(each["record"]["hands"][1]["moves"]) for each in (own, other)] == [1, 1]
    moves = {"after": 1, "moves": [{"type": "draw", "seat": 1, "tile": "?"}]}
    assert call(game + "hands/1/moves/", json.dumps(moves), "harbour").status_code == 201


def test_undoing_an_earlier_import_hides_the_players_that_only_it_created(upgraded, tmp_path):
    (tmp_path / "june.csv").write_text("日期,张伟,王芳,Ann,Newcomer\n2026-06-01,3,-1,-1,-1\n")
    run("importgames", "harbour", str(tmp_path / "june.csv"))
    # The release's own imports created nobody, so this one is put as the release would have left it.
    ImportResult.objects.update(new_player_ids=[])
    import_module("replays.migrations.0014_earlier_players_and_tokens").find_new_players(apps, None)
    run("voidimport", "harbour", Job.objects.filter(kind="import").latest("pk").public_id)
    assert [player.name for player in Player.objects.filter(is_hidden=True)] == ["Newcomer"]


def test_an_earlier_webhook_ends_with_its_token(call):
    secret = answer(call(HARBOUR + "tokens/", '{"name": "Other", "role": "owner"}', "harbour"), 201)["token"]

    def enabled():
        found = call(HARBOUR + "webhooks/", None, None, {"Authorization": f"Bearer {secret}"}).json()["results"]
        return {each["url"] for each in found if each["enabled"]}

    assert enabled() == {"https://app.example/hook", "https://club.example/hook"}
    revoke(Token.objects.get(club__slug="harbour", name="operator"))
    assert enabled() == {"https://club.example/hook"}
