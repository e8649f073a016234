from django.urls import path

from replays.pages.disputes import acting, listing, opening, reading

urlpatterns = [
    path("clubs/<slug:slug>/disputes/", listing.DisputeList.as_view(), name="club-disputes"),
    path("games/<slug:game_id>/disputes/new/", opening.NewDispute.as_view(), name="new-dispute"),
    path("disputes/<slug:dispute_id>/", acting.DisputeDetail.as_view(), name="dispute"),
    path("disputes/<slug:dispute_id>/verdict/", reading.PrintedVerdict.as_view(), name="dispute-verdict"),
]
