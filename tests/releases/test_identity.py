"""Games that a release stored are recognised as today's are."""

import io

import pytest
from django.apps import apps
from django.core.management import call_command

from games.models import Game

pytestmark = pytest.mark.database


def test_undated_games_are_recognised_in_an_edited_file(release, upgraded, tmp_path):
    twin = release.known["undated_file"].splitlines()[0]
    path = tmp_path / "edited.jsonl"
    path.write_text(f"{twin}\n" * 3)
    before = Game.objects.count()
    call_command("importgames", "riverside", str(path), stdout=io.StringIO(), stderr=io.StringIO())
    assert Game.objects.count() == before + 1


def test_no_value_is_left_in_the_old_encoding(upgraded):
    for model in apps.get_models():
        for field in model._meta.fields:
            if field.get_internal_type() == "BinaryField":
                values = model.objects.values_list(field.name, flat=True)
                assert not any(bytes(value or b"").startswith(b"\x02\x78") for value in values), field
