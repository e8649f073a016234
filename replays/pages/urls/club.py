from django.urls import include, path

from replays.pages.club import (
    adjustments,
    audit,
    audit_starting,
    correcting,
    credentials,
    game,
    games,
    history,
    house_rules,
    leaderboard,
    managing,
    members,
    player_editing,
    players,
    seasons,
    settings,
    uploads,
)

AUDIT = "audits/<slug:audit_id>/"
PLAYER = "players/<slug:player_id>/"
SEASON = "seasons/<slug:season_id>/"
MEMBER = "members/<slug:member_id>/"

of_club = [
    path("", games.Games.as_view(), name="club"),
    path("uploads/", uploads.Uploads.as_view(), name="uploads"),
    path("uploads/<slug:job_id>/", uploads.UploadReport.as_view(), name="upload"),
    path("uploads/<slug:job_id>/cancel/", uploads.CancelUpload.as_view(), name="cancel-upload"),
    path("leaderboard/", leaderboard.Leaderboard.as_view(), name="leaderboard"),
    path("adjustments/", adjustments.Adjustments.as_view(), name="adjustments"),
    path("adjustments/<slug:adjustment_id>/cancel/", adjustments.CancelAdjustment.as_view(), name="cancel-adjustment"),
    path("players/", players.Players.as_view(), name="players"),
    path(PLAYER, players.PlayerDetail.as_view(), name="player"),
    path(PLAYER + "edit/", player_editing.EditPlayer.as_view(), name="edit-player"),
    path(PLAYER + "merge/", player_editing.MergePlayer.as_view(), name="merge-player"),
    path(PLAYER + "unmerge/", player_editing.UndoMerge.as_view(), name="unmerge-player"),
    path("audits/", audit_starting.Audits.as_view(), name="audits"),
    path("audits/schedule/", audit_starting.Schedule.as_view(), name="audit-schedule"),
    path("what-if/<slug:variant>/", audit_starting.WhatIf.as_view(), name="what-if"),
    path(AUDIT, audit.AuditDetail.as_view(), name="audit"),
    path(AUDIT + "cancel/", audit.CancelAudit.as_view(), name="cancel-audit"),
    path(AUDIT + "apply/", audit.ApplyFindings.as_view(), name="apply-findings"),
    path(AUDIT + "findings/<slug:finding_id>/apply/", audit.ApplyFinding.as_view(), name="apply-finding"),
    path("settings/", settings.ClubSettings.as_view(), name="club-settings"),
    path("remove-demo/", settings.RemoveDemo.as_view(), name="remove-demo"),
    path("rules/<slug:variant>/", house_rules.HouseRules.as_view(), name="house-rules"),
    path("seasons/", seasons.Seasons.as_view(), name="seasons"),
    path("seasons/new/", seasons.NewSeason.as_view(), name="new-season"),
    path(SEASON, seasons.EditSeason.as_view(), name="season"),
    path(SEASON + "rules/<slug:variant>/", house_rules.SeasonRules.as_view(), name="season-rules"),
    path(SEASON + "delete/", seasons.DeleteSeason.as_view(), name="delete-season"),
    path("members/", members.Members.as_view(), name="members"),
    path(MEMBER + "role/", members.ChangeRole.as_view(), name="change-role"),
    path(MEMBER + "remove/", members.RemoveMember.as_view(), name="remove-member"),
    path("invitations/", credentials.Invitations.as_view(), name="invitations"),
    path("invitations/<slug:invitation_id>/revoke/", credentials.RevokeInvitation.as_view(), name="revoke-invitation"),
    path("tokens/", credentials.Tokens.as_view(), name="tokens"),
    path("tokens/<slug:token_id>/revoke/", credentials.RevokeToken.as_view(), name="revoke-token"),
]

of_game = [
    path("", game.GameDetail.as_view(), name="game"),
    path("history/", history.History.as_view(), name="game-history"),
    path("correct/", correcting.CorrectDetails.as_view(), name="correct-game"),
    path("hands/<int:number>/correct/", correcting.CorrectHand.as_view(), name="correct-hand"),
    path("manage/", managing.ManageGame.as_view(), name="manage-game"),
]

urlpatterns = [
    path("", include("replays.pages.urls.accounts")),
    path("clubs/<slug:slug>/", include(of_club)),
    path("games/<slug:game_id>/", include(of_game)),
]
