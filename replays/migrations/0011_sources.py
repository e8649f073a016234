from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("replays", "0010_totals_by_table_size"),
    ]

    operations = [
        migrations.AddField(
            model_name="importresult",
            name="trace",
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name="upload",
            name="excerpts",
            field=models.JSONField(default=list),
        ),
        migrations.AlterField(
            model_name="importresult",
            name="status",
            field=models.CharField(
                choices=[
                    ("created", "Added"),
                    ("existing", "Already there"),
                    ("refused", "Refused"),
                    ("skipped", "Skipped"),
                    ("corrected", "Corrected"),
                    ("gone", "Gone from the sheet"),
                ],
                max_length=10,
            ),
        ),
    ]
