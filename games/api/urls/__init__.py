from django.urls import include, path

AREAS = ["open", "clubs", "archive", "adjustments", "transfer", "disputes"]

urlpatterns = [path("", include(f"{__name__}.{area}")) for area in AREAS]
