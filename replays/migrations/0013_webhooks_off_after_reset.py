from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("replays", "0012_sources_of_earlier_imports"),
    ]

    operations = [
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
                        "It was switched off because someone who set it up is no longer an owner. They may still know its secret.",
                    ),
                    ("token_ended", "It was switched off because a token that set it up has expired or been revoked."),
                    ("password_reset", "It was switched off because someone who set it up had their password reset."),
                ],
                max_length=20,
            ),
        ),
    ]
