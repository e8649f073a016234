"""Corrections that a release stored are edits now, with the deals that they kept."""

import json

import pytest

from games.models import Game, GameEdit, Revision
from tests.records import answer, reported
from tests.releases.pinned import RELEASES

pytestmark = pytest.mark.database


def test_every_correction_has_its_edit(upgraded):
    corrections = Revision.objects.filter(number__gt=1).values_list("game", "number", "author", "reason")
    assert set(GameEdit.objects.values_list("game", "revision_number", "author", "reason")) == set(corrections) != set()


@pytest.mark.parametrize("release", [RELEASES["1.1"]], ids=["1.1"], scope="session")
def test_a_deal_that_a_correction_kept_is_released_and_undone(release, call):
    path = f"/api/v1/games/{release.known['kept_deals']}/"
    first = answer(call(path + "revisions/1/", caller="harbour"), 200)
    body = json.dumps({"correction": reported(2, 6), "reason": "丙"})
    assert answer(call(path + "hands/1/correct/", body, "harbour"), 201)["totals"] == [-9, -15, 40, -16]
    for number in (2, 1):
        answer(call(path + "undo/", json.dumps({"edit": number, "reason": "甲"}), "harbour"), 200)
    assert Game.objects.get(public_id=release.known["kept_deals"]).revisions.latest("number").digest == first["digest"]
