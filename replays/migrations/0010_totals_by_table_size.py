from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def mark_for_rebuild(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """The rows are served as those of four-seat tables until workers have rebuilt them."""
    apps.get_model("replays", "Ledger").objects.filter(method=4).update(method=5, settings_version=-1)


def by_size(model: str, constraint: str, seats: int, *more: str) -> list[migrations.operations.base.Operation]:
    fields = ("ledger", "variant", "span", "seats", *more)
    return [
        migrations.RemoveConstraint(model, constraint),
        migrations.AddField(model, "seats", models.PositiveSmallIntegerField(default=seats), preserve_default=False),
        migrations.AddConstraint(model, models.UniqueConstraint(fields=fields, name=constraint)),
    ]


class Migration(migrations.Migration):
    dependencies = [("replays", "0009_new_player_ids")]

    operations = [
        *by_size("playertotal", "player_total_once", 4, "player_id"),
        *by_size("leftouttotal", "left_out_total_once", 4),
        *by_size("ratingtotal", "rating_total_once", 0),
        migrations.RunPython(mark_for_rebuild, migrations.RunPython.noop),
    ]
