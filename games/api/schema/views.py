"""Serving the schema and its browser."""

from functools import cache
from typing import Any

from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.views import SpectacularSwaggerSplitView

from games.api.framework import ApiView, endpoint
from games.api.framework.rendering import FirstRenderer


@cache
def openapi_schema() -> dict[str, Any]:
    """Made once a process, since it only changes with the code."""
    return SchemaGenerator().get_schema(public=True)  # type: ignore[no-any-return, no-untyped-call]


class SchemaView(ApiView):
    authentication_classes = ()

    @endpoint("getSchema")
    def get(self) -> dict[str, Any]:
        """Read this OpenAPI schema."""
        return openapi_schema()


class Docs(SpectacularSwaggerSplitView):
    """Swagger UI from our own static files, with no inline script."""

    authentication_classes = ()
    content_negotiation_class = FirstRenderer
    url_name = "api:schema"
    schema = None
