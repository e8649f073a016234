from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0006_club_min_evidence"),
    ]

    operations = [
        migrations.AddField(
            model_name="player",
            name="external_id",
            field=models.TextField(blank=True, default=""),
        ),
        migrations.AlterField(
            model_name="change",
            name="kind",
            field=models.CharField(
                choices=[
                    ("game", "Game"),
                    ("player", "Player"),
                    ("season", "Season"),
                    ("club", "Club"),
                    ("adjustment", "Adjustment"),
                    ("dispute", "Dispute"),
                    ("audit", "Audit"),
                    ("import", "Import"),
                ],
                max_length=20,
            ),
        ),
        migrations.AddConstraint(
            model_name="player",
            constraint=models.UniqueConstraint(
                condition=models.Q(("external_id", ""), _negated=True),
                fields=("club", "external_id"),
                name="player_external_id_once",
            ),
        ),
    ]
