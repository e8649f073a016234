from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("replays", "0018_find_totals_by_player")]

    operations = [migrations.RenameModel("PlayerTotal", "LedgerTotal")]
