"""Rendering Structs as JSON."""

from collections.abc import Iterable, Mapping
from typing import Any

from rest_framework.negotiation import BaseContentNegotiation
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request

from games import engine
from games.common.limits import engine_language


class StructRenderer(BaseRenderer):
    """JSON from Structs, with the engine's messages in the request's language."""

    media_type = "application/json"
    format = "json"
    charset = None

    def render(
        self, data: Any, accepted_media_type: str | None = None, renderer_context: Mapping[str, Any] | None = None
    ) -> bytes:
        return b"" if data is None else engine.to_json(data, engine_language())


class FirstRenderer(BaseContentNegotiation):
    """Never a 406. A view that offers other formats reads `?format=` itself."""

    def select_renderer(
        self, request: Request, renderers: Iterable[BaseRenderer], format_suffix: str | None = None
    ) -> tuple[BaseRenderer, str]:
        renderer = next(iter(renderers))
        return renderer, renderer.media_type
