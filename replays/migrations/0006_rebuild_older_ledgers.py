from django.db import migrations
from django.db.migrations.state import StateApps


def mark_for_rebuild(apps: StateApps, schema_editor: object) -> None:
    """Methods 2 and 3 stored their rows as 4 does, so they are served until workers have rebuilt them."""
    apps.get_model("replays", "Ledger").objects.filter(method__in=[2, 3]).update(method=4, settings_version=-1)


class Migration(migrations.Migration):
    dependencies = [("replays", "0005_plain_blobs")]

    operations = [migrations.RunPython(mark_for_rebuild, migrations.RunPython.noop)]
