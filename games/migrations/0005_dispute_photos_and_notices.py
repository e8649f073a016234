import django.db.models.deletion
from django.db import migrations, models

import games.models.ids


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0004_live_hands_and_seals"),
    ]

    operations = [
        migrations.AddField(
            model_name="dispute",
            name="unread_by_opener",
            field=models.BooleanField(default=False),
        ),
        migrations.CreateModel(
            name="DisputePhoto",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "public_id",
                    games.models.ids.PublicIdField(
                        default=games.models.ids.new_public_id, editable=False, max_length=16, unique=True
                    ),
                ),
                ("width", models.PositiveIntegerField()),
                ("height", models.PositiveIntegerField()),
                ("data", models.BinaryField()),
                (
                    "event",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="photos", to="games.disputeevent"
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
    ]
