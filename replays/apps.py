import gc
from functools import partial

from django.apps import AppConfig
from django.conf import settings
from django.db.models.signals import post_delete

# At Python's 700, the collector runs several times for one record, whose objects are about to be freed anyway.
OBJECTS_BETWEEN_COLLECTIONS = 10_000


class ReplaysConfig(AppConfig):
    name = "replays"

    def ready(self) -> None:
        gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
        if settings.STATELESS:  # Nothing will change, and Celery is slow to import.
            return
        from games.clubs.accounts import password_reset
        from games.clubs.changes import club_changed
        from games.clubs.members import owner_leaving
        from games.erasure.erase import player_erased
        from replays.imports.erasure import erase_from_reports
        from replays.restore.withdrawals import KINDS, remember_removal
        from replays.standings.signals import request_refresh
        from replays.webhooks.subscriptions import switch_off_after_reset, switch_off_made_by

        for kind in KINDS:
            if kind.removable:
                post_delete.connect(partial(remember_removal, kind), kind.model, weak=False)
        player_erased.connect(erase_from_reports)
        club_changed.connect(request_refresh)
        owner_leaving.connect(switch_off_made_by)
        password_reset.connect(switch_off_after_reset)
