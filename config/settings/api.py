"""Django REST framework, the OpenAPI schema and CORS."""

from corsheaders.defaults import default_headers

from .environment import env

REST_FRAMEWORK = {
    "EXCEPTION_HANDLER": "config.errors.handle_exception",
    "DEFAULT_SCHEMA_CLASS": "games.api.schema.operations.EndpointSchema",
    "TEST_REQUEST_DEFAULT_FORMAT": "json",
}

SPECTACULAR_SETTINGS = {
    "TITLE": "Zongyang Records",
    "DESCRIPTION": "Stores mahjong move logs, replays them by the rules, and works out scores and leaderboards. "
    "Messages follow `Accept-Language` (en, zh); codes and ids never vary. Hands and moves count from 0.",
    "VERSION": "1",
    "OAS_VERSION": "3.1.0",
    "POSTPROCESSING_HOOKS": ["games.api.schema.operations.fill_in_types"],
    "APPEND_COMPONENTS": {
        "securitySchemes": {
            "token": {"type": "http", "scheme": "bearer"},
            "session": {"type": "apiKey", "in": "cookie", "name": "sessionid"},
        }
    },
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
}

_origins = env.list("ZONGYANG_CORS_ORIGINS", default=[])
CORS_ALLOW_ALL_ORIGINS = "*" in _origins
CORS_ALLOWED_ORIGINS = [origin.rstrip("/") for origin in _origins if origin != "*"]
CORS_URLS_REGEX = r"^/api/"
CORS_ALLOW_HEADERS = [*default_headers, "idempotency-key", "if-match", "if-none-match", "x-http-method-override"]
CORS_EXPOSE_HEADERS = ["content-disposition", "etag", "idempotent-replayed", "location", "retry-after"]
