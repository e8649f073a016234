"""Store with a ruling's revision what else the ruling did, so that undoing it is exact."""

import json
from typing import Any

from django.db import migrations, models

from games.models.blobs import DamagedBlob, unpack

# The reason with which a ruling cancels an adjustment, in each language.
REPLACED = ["Replaced by a later ruling.", "已被后来的裁定取代。"]
KINDS = ["voided", "restored", "restoring_undone", "ranked", "unranked", "ranking_cleared"]
KINDS += ["sealed_hand_replaced", "sealed_hand_removed", "erased", "seal_passed"]


def side_effects(event: Any, ruling: dict[str, Any]) -> dict[str, Any]:
    """A ruling was one transaction under the club's lock, so its steps lie between the event before it and its own."""
    game = event.dispute.game
    earlier = type(event).objects.filter(dispute__game=game, created_at__lt=event.created_at)
    during = max(earlier.values_list("created_at", flat=True), default=event.created_at), event.created_at
    cancelled = game.adjustments.filter(cancelled_at__range=during, cancel_reason__in=REPLACED)
    restored = game.events.filter(kind="restored", created_at__range=during, author=event.author, reason=event.text)
    return {
        "cancelled": list(cancelled.values_list("public_id", flat=True)),
        "added": list(event.adjustments.values_list("public_id", flat=True)),
        "state": "finished" if restored.exists() and ruling["outcome"] != "voided" else None,
    }


def note_side_effects(apps: Any, schema_editor: Any) -> None:
    for event in apps.get_model("games", "DisputeEvent").objects.filter(kind="ruled"):
        try:
            ruling = json.loads(unpack(event.data))
        except DamagedBlob:
            continue
        if not (ruling.get("new_revision") and ruling.get("replaces_earlier")):
            continue
        edits = event.dispute.game.edits.filter(revision_number=ruling["new_revision"])
        edits.filter(source__startswith="overruling:").update(source=f"ruling:{event.dispute.public_id}")
        effects, last = side_effects(event, ruling), edits.order_by("number").last()
        if last and any(effects.values()):
            edits.filter(pk=last.pk).update(side_data=effects)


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
