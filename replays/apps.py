from django.apps import AppConfig
from django.conf import settings


class ReplaysConfig(AppConfig):
    name = "replays"

    def ready(self) -> None:
        if settings.STATELESS:  # Nothing will change, and Celery is slow to import.
            return
        from games.clubs.changes import club_changed
        from replays.standings.signals import request_refresh

        club_changed.connect(request_refresh)
