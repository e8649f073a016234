import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0009_plain_blobs_and_copy_keys"),
    ]

    operations = [
        migrations.RemoveField(
            model_name="game",
            name="club_rules",
        ),
        migrations.AddField(
            model_name="adjustment",
            name="detached",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="adjustment",
            name="follows_day",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="adjustment",
            name="follows_variant",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="adjustment",
            name="meet",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="adjustments",
                to="games.meet",
            ),
        ),
        migrations.AddField(
            model_name="adjustment",
            name="seat",
            field=models.PositiveSmallIntegerField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="game",
            name="ranked_rules",
            field=models.JSONField(default=list),
        ),
    ]
