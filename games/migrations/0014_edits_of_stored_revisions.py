"""Give the hands of corrected games their ids, and each correction its edit."""

from typing import Any

from django.db import migrations

from games import engine
from games.archive.old_revisions import trace
from games.models.blobs import unpack


def trace_games(apps: Any, schema_editor: Any) -> None:
    game_edit, revision, verdict = (apps.get_model("games", name) for name in ("GameEdit", "Revision", "Verdict"))
    for game_id in list(revision.objects.filter(number=2).values_list("game", flat=True)):
        accepted = verdict.objects.filter(revision__game=game_id, accepted=True).select_related("revision")
        verdicts = list(accepted.order_by("revision__number"))
        revisions = [each.revision for each in verdicts]
        try:
            edits = list(trace(revisions, [engine.load_verdict(unpack(each.data)).totals for each in verdicts]))
        except ValueError:
            continue  # A damaged game stays as it is, for an audit to report.
        revision.objects.bulk_update(revisions, ["tracking"])
        game_edit.objects.bulk_create(game_edit(game_id=game_id, **fields) for fields in edits)


class Migration(migrations.Migration):
    dependencies = [("games", "0013_hand_ids_and_edits")]

    operations = [migrations.RunPython(trace_games, migrations.RunPython.noop)]
