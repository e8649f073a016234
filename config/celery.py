"""Where `celery -A config worker` and `celery -A config beat` find the app."""

import os

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")

from replays.celery import app

__all__ = ["app"]
