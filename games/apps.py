from django.apps import AppConfig


class GamesConfig(AppConfig):
    """What was played, and who may see it."""

    name = "games"
