from importlib import import_module
from typing import Any

from django.db import migrations


def rewrite_tallies(apps: Any, schema_editor: Any) -> None:
    decoder = import_module("games.migrations.0009_plain_blobs_and_copy_keys")
    decoder.rewrite_column(apps.get_model("replays", "PlayerTotal"), "tally")


class Migration(migrations.Migration):
    dependencies = [("games", "0009_plain_blobs_and_copy_keys"), ("replays", "0004_ratings")]

    operations = [migrations.RunPython(rewrite_tallies, migrations.RunPython.noop)]
