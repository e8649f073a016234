from django.urls import include, path

AREAS = [
    "table",
    "club",
]

urlpatterns = [path("", include(f"{__name__}.{area}")) for area in AREAS]
