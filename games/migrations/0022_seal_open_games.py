"""Seal the games that are open. Of whoever opened one, or dealt its hand, only the name was kept."""

from typing import Any

from django.db import migrations
from django.db.models import Q
from django.utils import timezone

from games import engine
from games.archive.contents import Content
from games.archive.storage import draft_columns
from games.models.blobs import unpack
from games.models.revisions import LiveHand

RECORDERS = ["recorder", "referee", "owner"]


def credentials_named(club: Any, name: str) -> list[str]:
    """A member's session comes first, and the newest token last. There are none if two parties have the name."""
    members = club.memberships.filter(Q(user__display_name=name) | Q(user__display_name="", user__username=name))
    tokens = club.tokens.filter(Q(membership__in=members) | Q(membership=None, name=name), role__in=RECORDERS)
    tokens = tokens.filter(Q(expires_at=None) | Q(expires_at__gt=timezone.now()), revoked_at=None)
    if members.count() + tokens.filter(membership=None).count() != 1:
        return []
    return [
        *(f"user:{member.user_id}" for member in members),
        *(f"token:{token.pk}" for token in tokens.order_by("pk")),
    ]


def seal(draft: Any) -> None:
    game = draft.game
    dealing = game.changes.filter(action__in=["hand_added", "hand_replaced"]).order_by("number").last()
    openers = credentials_named(game.club, draft.author)
    dealers = credentials_named(game.club, dealing.author) if dealing else []
    draft.sealed_by = openers[0] if openers else "nobody"
    record = engine.load_record(unpack(draft.data))
    if draft.live_data:
        record.hands[-1] = engine.load(unpack(draft.live_data), LiveHand).log.hand
    # Programs send hands in progress, so the dealer is a token if the name has one.
    content = Content(
        game=game,
        revision=None,
        canonical=engine.canonical_json(record),
        verdict=engine.verify(record),
        player_ids=draft.player_ids,
        sealed_by=draft.sealed_by,
        reader=dealers[-1] if dealers else "",
    )
    if (columns := draft_columns(content))["live_data"]:
        draft.data, draft.verdict_data, draft.live_data = columns["data"], columns["verdict_data"], columns["live_data"]
    draft.save()


def seal_games(apps: Any, schema_editor: Any) -> None:
    for draft in apps.get_model("games", "Draft").objects.filter(sealed_by=""):
        try:
            seal(draft)
        except ValueError:
            continue  # A damaged game stays as it is, for an audit to report.


class Migration(migrations.Migration):
    dependencies = [("games", "0021_side_stakes_and_abandoned_hands")]

    operations = [migrations.RunPython(seal_games, migrations.RunPython.noop)]
