from django.db import migrations, models


class Migration(migrations.Migration):
    """Only the model's names change. Its table stays as it is."""

    dependencies = [("replays", "0019_ledger_totals")]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.AlterModelTable("RehearsedKey", "replays_rehearsedkey"),
                migrations.RenameModel("RehearsedKey", "DryRunKey"),
                migrations.AlterField(
                    "DryRunKey",
                    "job",
                    models.ForeignKey("replays.job", models.CASCADE, related_name="dry_run_keys", db_index=False),
                ),
            ]
        )
    ]
