from django.urls import path

from replays.api import audits, frames, webhooks
from replays.api.imports import (
    ImportCancel,
    ImportDetail,
    ImportGames,
    ImportList,
    ImportResults,
    ImportSummary,
    ImportVoid,
)
from replays.api.standings import ChartView, LeaderboardView, StatisticsView

HAND = "games/<slug:game_id>/hands/<int:hand>/"
AUDITS = "clubs/<slug:slug>/audits/"
AUDIT = AUDITS + "<slug:audit_id>/"
WEBHOOKS = "clubs/<slug:slug>/webhooks/"
WEBHOOK = WEBHOOKS + "<slug:webhook_id>/"

urlpatterns = [
    # Replays
    path(HAND + "frames/", frames.FrameList.as_view(), name="frames"),
    path(HAND + "frames/<int:frame>/", frames.FrameDetail.as_view(), name="frame"),
    path(HAND + "frames/<int:frame>/hints/", frames.FrameHints.as_view(), name="frame-hints"),
    path("games/<slug:game_id>/review/", frames.ReviewGame.as_view(), name="game-review"),
    path("games/<slug:game_id>/luck/", frames.GameLuckView.as_view(), name="game-luck"),
    path(HAND + "review/", frames.Review.as_view(), name="hand-review"),
    path(HAND + "explain/", frames.ExplainHand.as_view(), name="hand-explanation"),
    # Standings
    path("clubs/<slug:slug>/leaderboard/", LeaderboardView.as_view(), name="leaderboard"),
    path("clubs/<slug:slug>/leaderboard/chart/", ChartView.as_view(), name="leaderboard-chart"),
    path("clubs/<slug:slug>/players/<slug:player_id>/statistics/", StatisticsView.as_view(), name="player-statistics"),
    # Audits
    path(AUDITS, audits.AuditList.as_view(), name="audits"),
    path(AUDITS + "schedule/", audits.AuditScheduleView.as_view(), name="audit-schedule"),
    path(AUDIT, audits.AuditDetail.as_view(), name="audit"),
    path(AUDIT + "cancel/", audits.AuditCancel.as_view(), name="audit-cancel"),
    path(AUDIT + "adopt/", audits.AdoptRules.as_view(), name="audit-adopt"),
    path(AUDIT + "apply/", audits.ApplyAll.as_view(), name="audit-apply"),
    path(AUDIT + "findings/", audits.FindingList.as_view(), name="findings"),
    path(AUDIT + "findings/<slug:finding_id>/apply/", audits.ApplyOne.as_view(), name="finding-apply"),
    # Webhooks
    path(WEBHOOKS, webhooks.WebhookList.as_view(), name="webhooks"),
    path(WEBHOOK, webhooks.WebhookDetail.as_view(), name="webhook"),
    path(WEBHOOK + "test/", webhooks.WebhookTest.as_view(), name="webhook-test"),
    path(WEBHOOK + "deliveries/", webhooks.DeliveryList.as_view(), name="webhook-deliveries"),
    # Imports
    path("clubs/<slug:slug>/imports/", ImportList.as_view(), name="imports"),
    path("clubs/<slug:slug>/imports/<slug:import_id>/", ImportDetail.as_view(), name="import"),
    path("clubs/<slug:slug>/imports/<slug:import_id>/results/", ImportResults.as_view(), name="import-results"),
    path("clubs/<slug:slug>/imports/<slug:import_id>/cancel/", ImportCancel.as_view(), name="import-cancel"),
    path("clubs/<slug:slug>/imports/<slug:import_id>/summary/", ImportSummary.as_view(), name="import-summary"),
    path("clubs/<slug:slug>/imports/<slug:import_id>/games/", ImportGames.as_view(), name="import-games"),
    path("clubs/<slug:slug>/imports/<slug:import_id>/void/", ImportVoid.as_view(), name="import-void"),
]
