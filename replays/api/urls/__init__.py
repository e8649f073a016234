from django.urls import include, path

AREAS = [
    "frames",
    "jobs",
    "standings",
    "imports",
]

urlpatterns = [path("", include(f"{__name__}.{area}")) for area in AREAS]
