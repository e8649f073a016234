from django.urls import include, path

AREAS = ["frames", "audits", "standings", "imports"]

urlpatterns = [path("", include(f"{__name__}.{area}")) for area in AREAS]
