"""Serving the schema and its browser."""

from functools import cache
from typing import Any

from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.views import SpectacularSwaggerSplitView
from rest_framework.request import Request

from games.api.core.endpoints import endpoint
from games.api.core.views import ApiView


@cache
def openapi_schema() -> dict[str, Any]:
    """Made once a process, since it only changes with the code."""
    return SchemaGenerator().get_schema(public=True)  # type: ignore[no-any-return, no-untyped-call]


class Schema(ApiView):
    authentication_classes = ()

    @endpoint("getSchema", returns=dict[str, Any])
    def get(self, request: Request) -> dict[str, Any]:
        """Read this OpenAPI schema."""
        return openapi_schema()


class Docs(SpectacularSwaggerSplitView):
    """Swagger UI from our own static files, with no inline script."""

    authentication_classes = ()
    url_name = "api:schema"
    schema = None
