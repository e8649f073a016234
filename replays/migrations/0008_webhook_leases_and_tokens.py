from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0008_meets_and_share_links"),
        ("replays", "0007_withdrawals"),
    ]

    operations = [
        migrations.RenameField(model_name="webhook", old_name="attempted_at", new_name="free_at"),
        migrations.AddField(
            model_name="webhook",
            name="tokens",
            field=models.ManyToManyField(blank=True, related_name="+", to="games.token"),
        ),
        migrations.AlterField(
            model_name="webhook",
            name="disabled_reason",
            field=models.CharField(
                blank=True,
                choices=[
                    ("owner", "An owner switched it off."),
                    ("failing", "It was switched off because its deliveries kept failing."),
                    ("gone", "It was switched off because the receiver answered 410 Gone."),
                    (
                        "maker_removed",
                        "It was switched off because someone who set it up is no longer an owner. "
                        "They may still know its secret.",
                    ),
                    ("token_ended", "It was switched off because a token that set it up has expired or been revoked."),
                ],
                max_length=20,
            ),
        ),
    ]
