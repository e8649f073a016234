"""Undated games that release 1.0 imported. It knew them only by their place in a file, which an edit changes."""

from collections import Counter

from django.db import transaction
from django.db.models import Count, Q

from games import engine
from games.archive.identity import ORIGIN, copy_keys, counts_copies, play_digest
from games.clubs.changes import lock_club
from games.models import Club, GameKey, Revision
from games.models.blobs import DamagedBlob, unpack


def add_copy_keys(club: Club) -> None:
    """Gives each such game the key that an import would give it today. They also arrive in restored exports."""
    undated = club.games.filter(stated_time="", external_id="", evidence__in=("showdown", "reported"))
    with_one_key = undated.annotate(own=Count("keys", filter=~Q(keys__key__startswith=ORIGIN))).filter(own=1)
    copies: Counter[str] = Counter()
    for game_id in list(with_one_key.order_by("pk").values_list("pk", flat=True)):
        revision = Revision.objects.filter(game=game_id, number=1).first()
        try:
            record = engine.load_record(unpack(revision.data)) if revision else None
        except DamagedBlob:
            continue
        if record is None or record.played_at or not counts_copies(record):
            continue
        digest, holder = play_digest(record), None
        with transaction.atomic():
            lock_club(club)
            while holder != game_id:
                copies[digest] += 1
                [key] = copy_keys([record], copies[digest])
                holder = GameKey.objects.get_or_create(club=club, key=key, defaults={"game_id": game_id})[0].game_id
