from django.urls import include, path, re_path

from config import errors

api = [path("", include("games.api.urls")), path("", include("replays.api.urls"))]

urlpatterns = [
    path("api/v1/", include((api, "api"))),
    re_path(r"^api/", errors.unknown_api_path),
    path("", include("replays.web.urls")),
]

handler400 = errors.bad_request
handler500 = errors.server_error
