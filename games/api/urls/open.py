from django.urls import path

from games.api import open_views

urlpatterns = [
    path("verify/", open_views.Verify.as_view(), name="verify"),
    path("score/", open_views.ScoreHand.as_view(), name="score"),
    path("hints/", open_views.WinHints.as_view(), name="hints"),
    path("explain/", open_views.Explain.as_view(), name="explain"),
    path("rules/", open_views.RuleList.as_view(), name="rules"),
]
