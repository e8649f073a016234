from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("games", "0005_dispute_photos_and_notices")]

    # Existing clubs keep the level that they have always had. Only new ones count everything.
    operations = [
        migrations.AddField("club", "min_evidence", models.CharField(default="showdown", max_length=8)),
        migrations.AlterField("club", "min_evidence", models.CharField(default="totals", max_length=8)),
    ]
