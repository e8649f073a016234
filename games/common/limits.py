"""The settings and the active language, in the forms that the engine takes."""

from django.conf import settings
from django.utils.translation import get_language

from games import engine


def record_limits() -> engine.Limits:
    return engine.Limits(
        record_bytes=settings.MAX_RECORD_BYTES,
        hands=settings.MAX_HANDS,
        moves=settings.MAX_MOVES,
        depth=settings.MAX_JSON_DEPTH,
        metadata_bytes=settings.MAX_METADATA_BYTES,
        name_length=settings.MAX_NAME_LENGTH,
        rule_value=settings.MAX_RULE_VALUE,
    )


def engine_language() -> str:
    return "zh" if (get_language() or "").startswith("zh") else "en"
