from django.apps import AppConfig
from django.db.backends.signals import connection_created

from games.common.database_lock import mark_in_use


class GamesConfig(AppConfig):
    """What was played, and who may see it."""

    name = "games"

    def ready(self) -> None:
        connection_created.connect(mark_in_use)
