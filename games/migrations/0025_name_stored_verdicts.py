from django.db import migrations


class Migration(migrations.Migration):
    """Only the model's name changes. Its table stays as it is."""

    dependencies = [("games", "0024_players_by_name")]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.AlterModelTable("Verdict", "games_verdict"),
                migrations.RenameModel("Verdict", "StoredVerdict"),
            ]
        )
    ]
