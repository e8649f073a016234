from django.urls import path

from replays.api.standings import ChartView, LeaderboardView, StatisticsView

urlpatterns = [
    path("clubs/<slug:slug>/leaderboard/", LeaderboardView.as_view(), name="leaderboard"),
    path("clubs/<slug:slug>/leaderboard/chart/", ChartView.as_view(), name="leaderboard-chart"),
    path("clubs/<slug:slug>/players/<slug:player_id>/statistics/", StatisticsView.as_view(), name="player-statistics"),
]
