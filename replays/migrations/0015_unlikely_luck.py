import json
from contextlib import suppress

from django.apps.registry import Apps
from django.db import migrations, models

from games.models.blobs import pack, unpack


def make_room_for_luck(apps: Apps, schema_editor: object) -> None:
    """The standings are served with no luck until workers have rebuilt them."""
    totals = apps.get_model("replays", "PlayerTotal").objects
    for pk in list(totals.filter(ledger__method=5).values_list("pk", flat=True)):
        with suppress(ValueError):  # The rebuild replaces a damaged row.
            *profile, days = json.loads(unpack(totals.get(pk=pk).tally))
            totals.filter(pk=pk).update(tally=pack(json.dumps([*profile, {}, days]).encode()))
    apps.get_model("replays", "Ledger").objects.filter(method=5).update(method=6, settings_version=-1)


class Migration(migrations.Migration):
    dependencies = [
        ("replays", "0014_earlier_players_and_tokens"),
    ]

    operations = [
        migrations.AddField(
            model_name="auditpart",
            name="luck",
            field=models.JSONField(default=dict),
        ),
        migrations.AlterField(
            model_name="finding",
            name="kind",
            field=models.CharField(
                choices=[
                    ("illegal_move", "Illegal move"),
                    ("false_win", "False win"),
                    ("wrong_score", "Wrong score"),
                    ("incomplete_hand", "Incomplete hand"),
                    ("digest_mismatch", "Altered record"),
                    ("broken_chain", "Broken chain of revisions"),
                    ("verdict_changed", "Changed verdict"),
                    ("duplicate_deal", "Repeated wall or deal"),
                    ("unreadable", "Unreadable data"),
                    ("score_changed", "Changed score"),
                    ("unlikely_luck", "Unlikely luck"),
                ],
                max_length=20,
            ),
        ),
        migrations.RunPython(make_room_for_luck, migrations.RunPython.noop),
    ]
