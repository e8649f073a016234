from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("games", "0018_move_dispute_notices")]

    operations = [migrations.RemoveField(model_name="dispute", name="unread_by_opener")]
