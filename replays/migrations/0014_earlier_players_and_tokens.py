"""Find, from the names that were kept, the players that each import created and the token that made each webhook."""

from collections import defaultdict
from typing import Any

from django.db import migrations
from django.db.models import Q
from django.utils import timezone

from games.archive.players import name_key


def find_new_players(apps: Any, schema_editor: Any) -> None:
    """The change log says who was created while an import ran. A player who was renamed has the old name as an alias."""
    names = apps.get_model("games", "PlayerName").objects
    for job in apps.get_model("replays", "Job").objects.filter(kind="import"):
        created = job.club.changes.filter(
            kind="player",
            action__in=["created", "imported"],
            created_at__range=(job.created_at, job.finished_at or timezone.now()),
        )
        by_key = defaultdict(list)
        for name in names.filter(player__public_id__in=created.values("subject")).select_related("player"):
            by_key[name.key].append(name.player.public_id)
        for result in job.import_results.filter(new_player_ids=[]).exclude(new_players=[]):
            result.new_player_ids = [public_id for name in result.new_players for public_id in by_key[name_key(name)]]
            result.save(update_fields=["new_player_ids"])


def find_tokens(apps: Any, schema_editor: Any) -> None:
    """Only a live token, so that the upgrade stops no webhook, and only if nobody else had its name."""
    for webhook in apps.get_model("replays", "Webhook").objects.all():
        club, name = webhook.club, webhook.created_by
        tokens = club.tokens.filter(membership=None, name=name, role="owner", created_at__lte=webhook.created_at)
        members = club.memberships.filter(Q(user__display_name=name) | Q(user__username=name))
        if tokens.count() == 1 and not members.exists():
            webhook.tokens.add(*tokens.filter(Q(expires_at=None) | Q(expires_at__gt=timezone.now()), revoked_at=None))


class Migration(migrations.Migration):
    dependencies = [("replays", "0013_webhooks_off_after_reset")]

    operations = [
        migrations.RunPython(find_new_players, migrations.RunPython.noop),
        migrations.RunPython(find_tokens, migrations.RunPython.noop),
    ]
