"""Bring rows that release 1.0 wrote into today's form."""

import json
import zlib
from collections import defaultdict
from contextlib import suppress
from hashlib import sha256
from typing import Any

import rfc8785
from django.db import migrations
from django.db.models import BinaryField, Value
from django.db.models.functions import Substr

from games.archive.players import name_key

BLOBS = {
    "Revision": ["data"],
    "Verdict": ["data"],
    "Draft": ["data", "verdict_data"],
    "DisputeEvent": ["data"],
    "StoredAnswer": ["compressed_body"],
}
# Encoding 2 replaced these phrases with single bytes before compressing.
ABBREVIATIONS = {
    b"\x01": b'","type":"discard"},{"seat":',
    b"\x02": b'","type":"draw"},{"seat":',
    b"\x03": b',"tile":"',
}


def rewrite_column(model: Any, column: str) -> None:
    """From encoding 2 to encoding 1. A damaged value stays as it is, for an audit to report."""
    rows = model.objects.alias(encoding=Substr(column, 1, 1, output_field=BinaryField()))
    for pk in list(rows.filter(encoding=Value(b"\x02")).values_list("pk", flat=True)):
        row = model.objects.filter(pk=pk)
        with suppress(zlib.error):
            data = zlib.decompress(row.values_list(column, flat=True).get()[1:])
            for sign, phrase in ABBREVIATIONS.items():
                data = data.replace(sign, phrase)
            row.update(**{column: b"\x01" + zlib.compress(data)})


def rewrite_blobs(apps: Any, schema_editor: Any) -> None:
    for name, columns in BLOBS.items():
        for column in columns:
            rewrite_column(apps.get_model("games", name), column)


def number_undated_games(apps: Any, schema_editor: Any) -> None:
    """Give each undated game with no log or external id the key by which its record is recognised today."""
    keys = apps.get_model("games", "GameKey").objects
    # A void game with no keys belongs to an import that was undone, and must not be recognised.
    undone = set(apps.get_model("games", "Game").objects.filter(state="void", keys=None).values_list("pk", flat=True))
    firsts = apps.get_model("games", "Revision").objects.filter(number=1, game__stated_time="", game__external_id="")
    twins: defaultdict[tuple[int, str], list[int]] = defaultdict(list)
    for game, club, data in firsts.order_by("game").values_list("game", "game__club", "data").iterator():
        if form := form_of(data):
            twins[club, form].append(game)
    for (club, form), games in twins.items():
        copies = [sha256(f"copy:{place + 1}:{form}".encode()).hexdigest() for place in range(len(games))]
        holders = dict(keys.filter(club=club, key__in=copies).values_list("key", "game"))
        free = [key for key in copies if key not in holders]
        waiting = sorted(set(games) - undone - set(holders.values()))
        for key, game in zip(free, waiting, strict=False):
            keys.create(club_id=club, game_id=game, key=key)


def form_of(data: bytes) -> str | None:
    try:
        record = json.loads(zlib.decompress(data[1:]))
    except (zlib.error, ValueError):
        return None
    if "played_at" in record or "external_id" in record or any(hand.get("moves") for hand in record["hands"]):
        return None
    rules = json.dumps(record.pop("rules"), sort_keys=True, separators=(",", ":"))
    play = {name: value for name, value in record.items() if value or name not in ("title", "metadata")}
    play["players"] = [name_key(name) for name in record["players"]]
    return f"{sha256(rfc8785.dumps(play)).hexdigest()}:{rules}"


class Migration(migrations.Migration):
    dependencies = [("games", "0008_meets_and_share_links")]

    operations = [
        migrations.RunPython(rewrite_blobs, migrations.RunPython.noop),
        migrations.RunPython(number_undated_games, migrations.RunPython.noop),
    ]
