"""Django REST framework, the OpenAPI schema and CORS."""

from corsheaders.defaults import default_headers

from .environment import env

REST_FRAMEWORK = {
    "EXCEPTION_HANDLER": "config.errors.handle_exception",
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "games.api.authentication.BearerAuthentication",
        "games.api.authentication.CookieAuthentication",
    ],
    "DEFAULT_RENDERER_CLASSES": ["games.api.rendering.StructRenderer"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "games.api.rendering.FirstRenderer",
    "DEFAULT_PARSER_CLASSES": [],
    "DEFAULT_METADATA_CLASS": None,
    "TEST_REQUEST_DEFAULT_FORMAT": "json",
}

_origins = env.list("ZONGYANG_CORS_ORIGINS", default=[])
CORS_ALLOW_ALL_ORIGINS = "*" in _origins
CORS_ALLOWED_ORIGINS = [origin.rstrip("/") for origin in _origins if origin != "*"]
CORS_URLS_REGEX = r"^/api/"
CORS_ALLOW_HEADERS = [*default_headers, "idempotency-key", "if-match", "if-none-match"]
CORS_EXPOSE_HEADERS = ["content-disposition", "etag", "idempotent-replayed", "location", "retry-after"]
