from django.db import migrations, models

import games.models.games


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0015_erasure_events_and_answer_paths"),
    ]

    operations = [
        migrations.AddField(
            model_name="game",
            name="nonce",
            field=models.CharField(default=games.models.games.new_nonce, max_length=12),
        ),
    ]
