"""Penalties and rankings that release 1.1 stored count as they did."""

import pytest
from django.core.management import call_command

from games.archive.adjustments import adjustment_points, find_adjustments
from games.archive.settings import update_club
from games.clubs.access import Actor
from games.models import Club, Role

pytestmark = [pytest.mark.database, pytest.mark.parametrize("release", ["1.1"], indirect=True)]


def test_a_penalty_on_a_void_game_is_detached_by_the_migration_and_by_an_import(release, upgraded, tmp_path):
    path = tmp_path / "harbour.jsonl"
    path.write_bytes(release.unpacked("harbour.jsonl"))
    call_command("createclub", "copy")
    call_command("importgames", "copy", str(path))
    for club in Club.objects.filter(slug__in=["harbour", "copy"]):
        ties = club.adjustments.values_list("game__title", "detached", "seat", "follows_day")
        assert sorted(ties) == [*[("Stacked rulings", False, 0, True)] * 2, ("Void", True, 0, True)]
        assert sum(adjustment_points(find_adjustments(club, variant="zongyang")).values()) == -30


def test_new_rules_unrank_no_stored_game(release, upgraded):
    club = Club.objects.get(slug="riverside")
    ranked = set(club.games.filter(ranked=True))
    update_club(club, Actor(Role.OWNER, "owner"), house_rules={"zongyang": {"base_points": 9}})
    assert set(club.games.filter(ranked=True)) == ranked != set()
