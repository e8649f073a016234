"""Store with a ruling's revision what else the ruling did, so that undoing it is exact."""

from contextlib import suppress
from typing import Any

from django.db import migrations, models

from games.archive.old_revisions import trace_side_effects
from games.models.blobs import DamagedBlob

KINDS = ["voided", "restored", "restoring_undone", "ranked", "unranked", "ranking_cleared"]
KINDS += ["sealed_hand_replaced", "sealed_hand_removed", "erased", "seal_passed"]


def note_side_effects(apps: Any, schema_editor: Any) -> None:
    for event in apps.get_model("games", "DisputeEvent").objects.filter(kind="ruled"):
        with suppress(DamagedBlob):
            trace_side_effects(event)


class Migration(migrations.Migration):
    dependencies = [("games", "0025_name_stored_verdicts")]

    operations = [
        migrations.AddField("gameedit", "side_data", models.JSONField(null=True)),
        migrations.AlterField(
            "gameevent",
            "kind",
            models.CharField(choices=[(kind, kind.replace("_", " ").title()) for kind in KINDS], max_length=20),
        ),
        migrations.RunPython(note_side_effects, migrations.RunPython.noop),
    ]
