from django.urls import path

from replays.api import frames

HAND = "games/<slug:game_id>/hands/<int:hand>/"

urlpatterns = [
    path(HAND + "frames/", frames.FrameList.as_view(), name="frames"),
    path(HAND + "frames/<int:frame>/", frames.FrameDetail.as_view(), name="frame"),
    path(HAND + "frames/<int:frame>/hints/", frames.FrameHints.as_view(), name="frame-hints"),
    path(HAND + "review/", frames.Review.as_view(), name="hand-review"),
    path(HAND + "explain/", frames.ExplainHand.as_view(), name="hand-explanation"),
]
