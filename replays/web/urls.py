from django.urls import include, path
from django.views.i18n import set_language

from replays.web.accounts import home, links, sessions
from replays.web.audits import detail as audit
from replays.web.audits import listing as audits
from replays.web.disputes import detail as dispute
from replays.web.disputes import listing as disputes
from replays.web.disputes import opening
from replays.web.games import corrections, history, notation, totals, uploads
from replays.web.games import detail as game
from replays.web.games import listing as games
from replays.web.meets import games as meet_games
from replays.web.meets import pages as meets
from replays.web.recorder import pages as recorder
from replays.web.recorder.screen import RecorderScreen
from replays.web.results import pages as results
from replays.web.results import shared
from replays.web.settings import club, credentials, house_rules, members, seasons, webhooks
from replays.web.standings import adjustments, leaderboard, own, players
from replays.web.table import calculator, replay, rules, seating, sheet, watch

AUDIT = "audits/<slug:audit_id>/"
MEET = "meets/<slug:meet_id>/"
SHARED_GAME = "shared/<slug:secret>/games/<slug:game_id>/"
PLAYER = "players/<slug:player_id>/"
SEASON = "seasons/<slug:season_id>/"
MEMBER = "members/<slug:member_id>/"
of_club = [
    path("", games.Games.as_view(), name="club"),
    path("totals/", totals.EnterTotals.as_view(), name="enter-totals"),
    path("uploads/", uploads.Uploads.as_view(), name="uploads"),
    path("uploads/<slug:job_id>/", uploads.UploadReport.as_view(), name="upload"),
    path("uploads/<slug:job_id>/cancel/", uploads.CancelUpload.as_view(), name="cancel-upload"),
    path("uploads/<slug:job_id>/undo/", uploads.UndoUpload.as_view(), name="undo-upload"),
    path("meets/", meets.Meets.as_view(), name="meets"),
    path(MEET, meets.MeetDetailPage.as_view(), name="meet"),
    path(MEET + "edit/", meets.EditMeet.as_view(), name="edit-meet"),
    path(MEET + "delete/", meets.DeleteMeet.as_view(), name="delete-meet"),
    path(MEET + "result/", results.MeetCard.as_view(), name="meet-result"),
    path("shared/", results.ShareLinks.as_view(), name="share-links"),
    path("leaderboard/", leaderboard.LeaderboardPage.as_view(), name="leaderboard"),
    path("leaderboard/count-everything/", leaderboard.CountEverything.as_view(), name="count-everything"),
    path("adjustments/", adjustments.Adjustments.as_view(), name="adjustments"),
    path(
        "adjustments/<slug:adjustment_id>/cancel/",
        adjustments.CancelAdjustmentAction.as_view(),
        name="cancel-adjustment",
    ),
    path("me/", own.SetPlayer.as_view(), name="set-player"),
    path("players/", players.Players.as_view(), name="players"),
    path("suggest-players/", players.SuggestPlayersPage.as_view(), name="suggest-players"),
    path(PLAYER, players.PlayerDetailPage.as_view(), name="player"),
    path(PLAYER + "edit/", players.EditPlayer.as_view(), name="edit-player"),
    path(PLAYER + "merge/", players.MergePlayer.as_view(), name="merge-player"),
    path(PLAYER + "unmerge/", players.UndoMerge.as_view(), name="unmerge-player"),
    path(PLAYER + "hide/", players.HidePlayer.as_view(), name="hide-player"),
    path(PLAYER + "delete/", players.DeletePlayer.as_view(), name="delete-player"),
    path(PLAYER + "erase/", players.ErasePlayer.as_view(), name="erase-player"),
    path("audits/", audits.Audits.as_view(), name="audits"),
    path("audits/schedule/", audits.Schedule.as_view(), name="audit-schedule"),
    path("what-if/<slug:variant>/", audits.WhatIfPage.as_view(), name="what-if"),
    path(AUDIT, audit.AuditDetailPage.as_view(), name="audit"),
    path(AUDIT + "cancel/", audit.CancelAudit.as_view(), name="cancel-audit"),
    path(AUDIT + "adopt/", audit.AdoptRulesAction.as_view(), name="adopt-rules"),
    path(AUDIT + "apply/", audit.ApplyFindings.as_view(), name="apply-findings"),
    path(AUDIT + "findings/<slug:finding_id>/apply/", audit.ApplyFinding.as_view(), name="apply-finding"),
    path("settings/", club.ClubSettingsPage.as_view(), name="club-settings"),
    path("remove-demo/", club.RemoveDemo.as_view(), name="remove-demo"),
    path("rules/<slug:variant>/", house_rules.HouseRules.as_view(), name="house-rules"),
    path("seasons/", seasons.Seasons.as_view(), name="seasons"),
    path("seasons/new/", seasons.NewSeason.as_view(), name="new-season"),
    path(SEASON, seasons.EditSeason.as_view(), name="season"),
    path(SEASON + "rules/<slug:variant>/", house_rules.SeasonRules.as_view(), name="season-rules"),
    path(SEASON + "delete/", seasons.DeleteSeason.as_view(), name="delete-season"),
    path("members/", members.Members.as_view(), name="members"),
    path(MEMBER, members.MemberDetailPage.as_view(), name="member"),
    path(MEMBER + "reset-link/", members.MakeResetLink.as_view(), name="make-reset-link"),
    path(MEMBER + "role/", members.ChangeRole.as_view(), name="change-role"),
    path(MEMBER + "remove/", members.RemoveMember.as_view(), name="remove-member"),
    path("invitations/", credentials.Invitations.as_view(), name="invitations"),
    path("invitations/<slug:invitation_id>/revoke/", credentials.RevokeInvitation.as_view(), name="revoke-invitation"),
    path("tokens/", credentials.Tokens.as_view(), name="tokens"),
    path("tokens/<slug:token_id>/revoke/", credentials.RevokeToken.as_view(), name="revoke-token"),
    path("webhooks/", webhooks.Webhooks.as_view(), name="webhooks"),
    path("webhooks/<slug:webhook_id>/", webhooks.WebhookDetailPage.as_view(), name="webhook"),
    path("webhooks/<slug:webhook_id>/test/", webhooks.SendTest.as_view(), name="test-webhook"),
    path("webhooks/<slug:webhook_id>/switch/", webhooks.SwitchWebhook.as_view(), name="switch-webhook"),
    path("webhooks/<slug:webhook_id>/delete/", webhooks.DeleteWebhook.as_view(), name="delete-webhook"),
]
of_game = [
    path("", game.GameDetailPage.as_view(), name="game"),
    path("text/", notation.GameTextDownload.as_view(), name="game-text"),
    path("history/", history.HistoryPage.as_view(), name="game-history"),
    path("history/<int:number>/undo/", corrections.UndoEdit.as_view(), name="undo-edit"),
    path("correct/", corrections.CorrectDetails.as_view(), name="correct-game"),
    path("hands/<int:number>/correct/", corrections.CorrectHandPage.as_view(), name="correct-hand"),
    path("hands/new/", corrections.AddHand.as_view(), name="add-hand"),
    path("hands/<int:number>/remove/", corrections.RemoveHandPage.as_view(), name="remove-hand"),
    path("meet/", meet_games.MoveGame.as_view(), name="move-game"),
    path("swap/", meet_games.SwapPage.as_view(), name="swap"),
    path("result/", results.GameCard.as_view(), name="game-result"),
    path("opener/", game.PassGame.as_view(), name="pass-game"),
    path("manage/", game.ManageGame.as_view(), name="manage-game"),
]

urlpatterns = [
    # Accounts
    path("", home.Home.as_view(), name="home"),
    path("sign-in/", sessions.SignIn.as_view(), name="sign-in"),
    path("sign-out/", sessions.SignOut.as_view(), name="sign-out"),
    path("account/", sessions.Account.as_view(), name="account"),
    path("account/password/", sessions.PasswordPage.as_view(), name="password"),
    path("join/<slug:secret>/", links.Join.as_view(), name="join"),
    path("reset/<slug:secret>/", links.ResetPassword.as_view(), name="reset-password"),
    path("first-run/<slug:secret>/", links.FirstRun.as_view(), name="first-run"),
    path("new-club/", home.NewClub.as_view(), name="new-club"),
    # At the table
    path("language/", set_language, name="language"),
    path("calculator/", calculator.Calculator.as_view(), name="calculator"),
    path("calculator/result/", calculator.CalculatorResult.as_view(), name="calculator-result"),
    path("calculator/tiles/", calculator.spell_tiles, name="spell-tiles"),
    path("rules/", rules.Rules.as_view(), name="rules"),
    path("clubs/<slug:slug>/sheet/", seating.NewSheet.as_view(), name="new-sheet"),
    path("games/<slug:game_id>/watch/", watch.Watch.as_view(), name="watch"),
    path("games/<slug:game_id>/watch/update/", watch.WatchUpdate.as_view(), name="watch-update"),
    path("games/<slug:game_id>/sheet/", sheet.ScoreSheetPage.as_view(), name="sheet"),
    path("games/<slug:game_id>/sheet/standing/", sheet.SheetStanding.as_view(), name="sheet-standing"),
    path("games/<slug:game_id>/sheet/preview/", sheet.SheetPreview.as_view(), name="sheet-preview"),
    path("games/<slug:game_id>/sheet/review/", sheet.SheetReview.as_view(), name="sheet-review"),
    path("games/<slug:game_id>/sheet/seats/", seating.ReseatPage.as_view(), name="sheet-seats"),
    path("games/<slug:game_id>/hands/<int:number>/", replay.ReplayPage.as_view(), name="replay"),
    path("games/<slug:game_id>/hands/<int:number>/hints/", replay.ReplayHints.as_view(), name="replay-hints"),
    # The recorder
    path("recorder/", recorder.Recorder.as_view(), name="recorder"),
    path("recorder/screen/", RecorderScreen.as_view(), name="recorder-screen"),
    path("recorder/replay/", recorder.LinkedReplay.as_view(), name="recorder-replay"),
    path("recorder/replay/hints/", recorder.LinkedHints.as_view(), name="recorder-hints"),
    path("games/<slug:game_id>/hands/<int:number>/record/", recorder.GameRecorder.as_view(), name="record-hand"),
    path("disputes/<slug:dispute_id>/record/", recorder.DisputeRecorder.as_view(), name="record-for-dispute"),
    # Clubs and games
    path("clubs/<slug:slug>/", include(of_club)),
    path("games/<slug:game_id>/", include(of_game)),
    # Share links
    path("shared/<slug:secret>/", shared.SharedResult.as_view(), name="shared"),
    path(SHARED_GAME, shared.SharedResult.as_view(), name="shared-game"),
    path(SHARED_GAME + "hands/<int:number>/", shared.SharedReplay.as_view(), name="shared-replay"),
    path(SHARED_GAME + "hands/<int:number>/hints/", shared.SharedHints.as_view(), name="shared-hints"),
    # Disputes
    path("clubs/<slug:slug>/disputes/", disputes.DisputeList.as_view(), name="club-disputes"),
    path("games/<slug:game_id>/disputes/new/", opening.NewDispute.as_view(), name="new-dispute"),
    path("disputes/<slug:dispute_id>/", dispute.DisputeDetailPage.as_view(), name="dispute"),
    path("disputes/<slug:dispute_id>/photos/<slug:photo_id>/", dispute.PhotoDownload.as_view(), name="dispute-photo"),
    path("disputes/<slug:dispute_id>/verdict/", dispute.PrintedVerdict.as_view(), name="dispute-verdict"),
]
