from django.urls import path

from games.api.disputes import lists, steps

urlpatterns = [
    path("clubs/<slug:slug>/disputes/", lists.ClubDisputes.as_view(), name="disputes"),
    path("games/<slug:game_id>/disputes/", lists.GameDisputes.as_view(), name="game-disputes"),
    path("games/<slug:game_id>/disputes/preview/", lists.DisputePreview.as_view(), name="dispute-preview"),
    path("disputes/<slug:dispute_id>/", steps.DisputeDetail.as_view(), name="dispute"),
    path("disputes/<slug:dispute_id>/history/", steps.History.as_view(), name="dispute-history"),
    path("disputes/<slug:dispute_id>/comments/", steps.Comments.as_view(), name="dispute-comments"),
    path("disputes/<slug:dispute_id>/ruling/", steps.Rule.as_view(), name="dispute-ruling"),
    path("disputes/<slug:dispute_id>/withdraw/", steps.Withdraw.as_view(), name="dispute-withdraw"),
    path("disputes/<slug:dispute_id>/reopen/", steps.Reopen.as_view(), name="dispute-reopen"),
    path("disputes/<slug:dispute_id>/refresh/", steps.Refresh.as_view(), name="dispute-refresh"),
]
