from django.db import migrations
from django.db.migrations.state import StateApps


def move_notices(apps: StateApps, schema_editor: object) -> None:
    users = apps.get_model("games", "User").objects
    for dispute in apps.get_model("games", "Dispute").objects.filter(unread_by_opener=True, opener__startswith="user:"):
        opener = users.filter(pk=int(dispute.opener.removeprefix("user:")))
        dispute.events.exclude(kind="commented").latest("pk").unread_by.add(*opener)


class Migration(migrations.Migration):
    dependencies = [("games", "0017_unread_dispute_events")]

    operations = [migrations.RunPython(move_notices)]
