from collections import defaultdict

import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models
from django.db.migrations.state import StateApps

import games.models.ids


def find_makers(apps: StateApps, schema_editor: object) -> None:
    """Release 1.0 kept only a maker's name: that of a member, or of the app's token that was used."""
    for club in apps.get_model("games", "Club").objects.all():
        known: defaultdict[str, set[int]] = defaultdict(set)
        for member in club.memberships.select_related("user"):
            for name in {member.user.username, member.user.display_name} - {""}:
                known[name].add(member.user_id)
        for token in club.tokens.order_by("pk"):
            token.makers.set(known[token.created_by])
            if token.membership_id is None:
                known[token.name] |= known[token.created_by]
        for invitation in club.invitations.select_related("inviter"):
            invitation.makers.set([invitation.inviter.user_id] if invitation.inviter else known[invitation.created_by])


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0002_fewer_game_indexes"),
    ]

    operations = [
        migrations.AddField(
            model_name="invitation",
            name="makers",
            field=models.ManyToManyField(blank=True, related_name="+", to=settings.AUTH_USER_MODEL),
        ),
        migrations.AddField(
            model_name="token",
            name="makers",
            field=models.ManyToManyField(blank=True, related_name="+", to=settings.AUTH_USER_MODEL),
        ),
        migrations.CreateModel(
            name="PasswordReset",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "public_id",
                    games.models.ids.PublicIdField(
                        default=games.models.ids.new_public_id, editable=False, max_length=16, unique=True
                    ),
                ),
                ("secret_hash", models.CharField(max_length=64, unique=True)),
                ("created_by", models.TextField()),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("expires_at", models.DateTimeField(blank=True, null=True)),
                ("revoked_at", models.DateTimeField(blank=True, null=True)),
                ("makers", models.ManyToManyField(blank=True, related_name="+", to=settings.AUTH_USER_MODEL)),
                (
                    "membership",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="password_resets",
                        to="games.membership",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Demotion",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("time", models.DateTimeField()),
                (
                    "club",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="games.club"),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("club", "user"), name="one_demotion_a_club")],
            },
        ),
        migrations.RunPython(find_makers, migrations.RunPython.noop),
        migrations.RemoveField(
            model_name="invitation",
            name="inviter",
        ),
    ]
