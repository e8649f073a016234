from django.urls import path

from games.api.transfer import CaseFile, Export

urlpatterns = [
    path("clubs/<slug:slug>/export/", Export.as_view(), name="export"),
    path("games/<slug:game_id>/case-file/", CaseFile.as_view(), name="case-file"),
]
