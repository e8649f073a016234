import json
from collections import Counter
from contextlib import suppress
from datetime import date

from django.apps.registry import Apps
from django.db import migrations

from games.models.blobs import pack, unpack


def add_hand_points(apps: Apps, _schema_editor: object) -> None:
    """The standings are served, with no ratings, until workers have rebuilt them."""
    for ledger in apps.get_model("replays", "Ledger").objects.filter(method=6):
        points: Counter[tuple[str, int, int]] = Counter()
        for data in (
            apps.get_model("replays", "LedgerEntry").objects.filter(ledger=ledger).values_list("data").iterator()
        ):
            with suppress(ValueError):  # The rebuild replaces a damaged row.
                variant, text, season, _, players, gains, hands, *_ = json.loads(bytes(data[0]))
                day = date.fromisoformat(text)
                for span in {0, 12 * day.year + day.month - 1, -(season or 0)} if hands else ():
                    points.update({(variant, span, player): gain for player, gain in zip(players, gains, strict=True)})
        for pk in list(ledger.totals.values_list("pk", flat=True)):
            row = ledger.totals.get(pk=pk)
            with suppress(ValueError):
                tally, own = json.loads(unpack(row.tally)), points[row.variant, row.span, row.player_id]
                for sums in tally[1].values():
                    sums.append(own)
                row.tally = pack(json.dumps(tally).encode())
                row.figures = json.dumps([*json.loads(bytes(row.figures)), own]).encode()
                row.save(update_fields=["tally", "figures"])
        ledger.method, ledger.settings_version = 7, -1
        ledger.save(update_fields=["method", "settings_version"])


class Migration(migrations.Migration):
    dependencies = [("replays", "0016_stored_boards")]

    operations = [migrations.RunPython(add_hand_points, migrations.RunPython.noop)]
