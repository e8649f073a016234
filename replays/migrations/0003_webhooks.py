import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import games.models.ids
import replays.models.webhooks


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0007_player_external_ids_and_job_changes"),
        ("replays", "0002_spreadsheet_imports"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Webhook",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "public_id",
                    games.models.ids.PublicIdField(
                        default=games.models.ids.new_public_id, editable=False, max_length=16, unique=True
                    ),
                ),
                ("url", models.TextField()),
                ("secret", models.CharField(default=replays.models.webhooks.new_signing_secret, max_length=64)),
                ("created_by", models.TextField()),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "disabled_reason",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("owner", "An owner switched it off."),
                            ("failing", "It was switched off because its deliveries kept failing."),
                            ("gone", "It was switched off because the receiver answered 410 Gone."),
                            (
                                "maker_removed",
                                "It was switched off because someone who set it up is no longer an owner. They may still know its secret.",
                            ),
                        ],
                        max_length=20,
                    ),
                ),
                ("position", models.BigIntegerField()),
                ("sending_to", models.BigIntegerField(default=0)),
                ("failures", models.PositiveIntegerField(default=0)),
                ("retry_at", models.DateTimeField(null=True)),
                ("lease", models.UUIDField(null=True)),
                ("attempted_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "club",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="webhooks", to="games.club"
                    ),
                ),
                ("makers", models.ManyToManyField(blank=True, related_name="+", to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name="Delivery",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "public_id",
                    games.models.ids.PublicIdField(
                        default=games.models.ids.new_public_id, editable=False, max_length=16, unique=True
                    ),
                ),
                ("first_change", models.BigIntegerField(null=True)),
                ("last_change", models.BigIntegerField(null=True)),
                (
                    "outcome",
                    models.CharField(
                        choices=[
                            ("pending", "Waiting to be sent"),
                            ("delivered", "Delivered"),
                            ("refused", "The receiver answered with an error"),
                            ("redirected", "The receiver redirected; give the final address"),
                            ("timed_out", "The receiver took too long"),
                            ("unreachable", "The connection failed"),
                            ("unknown_host", "The host name was not found"),
                            ("tls_failed", "HTTPS failed; check the receiver's certificate"),
                            ("private_address", "Not sent: the host has a private address"),
                        ],
                        default="pending",
                        max_length=20,
                    ),
                ),
                ("http_status", models.PositiveSmallIntegerField(null=True)),
                ("milliseconds", models.PositiveIntegerField(null=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "webhook",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="deliveries", to="replays.webhook"
                    ),
                ),
            ],
        ),
    ]
