from django.urls import include, path

AREAS = ["table", "club", "disputes"]

urlpatterns = [path("", include(f"{__name__}.{area}")) for area in AREAS]
