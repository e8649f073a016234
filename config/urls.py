from django.urls import include, path, re_path

from replays.health import healthz

api = [path("", include("games.api.urls")), path("", include("replays.api.urls"))]

urlpatterns = [
    path("api/v1/", include((api, "api"))),
    re_path(r"^healthz/?$", healthz, name="healthz"),
    path("", include("replays.pages.urls")),
]
