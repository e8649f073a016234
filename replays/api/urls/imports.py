from django.urls import path

from replays.api.imports import ImportCancel, ImportDetail, ImportList, ImportResults

urlpatterns = [
    path("clubs/<slug:slug>/imports/", ImportList.as_view(), name="imports"),
    path("clubs/<slug:slug>/imports/<slug:import_id>/", ImportDetail.as_view(), name="import"),
    path("clubs/<slug:slug>/imports/<slug:import_id>/results/", ImportResults.as_view(), name="import-results"),
    path("clubs/<slug:slug>/imports/<slug:import_id>/cancel/", ImportCancel.as_view(), name="import-cancel"),
]
