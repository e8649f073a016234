from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("games", "0016_game_nonce")]

    operations = [
        migrations.AddField(
            model_name="disputeevent",
            name="unread_by",
            field=models.ManyToManyField(blank=True, related_name="unread_dispute_events", to=settings.AUTH_USER_MODEL),
        )
    ]
