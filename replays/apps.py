from django.apps import AppConfig


class ReplaysConfig(AppConfig):
    name = "replays"

    def ready(self) -> None:
        from games.services.changes import club_changed
        from replays.services.standings.upkeep import nudge

        club_changed.connect(nudge)
