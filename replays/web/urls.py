"""The site's addresses."""

from django.urls import include, path
from django.views.i18n import set_language

from replays.web import accounts, audits, meets, results
from replays.web.disputes import pages as disputes
from replays.web.games import corrections, detail, history, listing, totals, uploads
from replays.web.recorder import pages as recorder
from replays.web.settings import club, house_rules, members, webhooks
from replays.web.standings import leaderboard, players
from replays.web.table import calculator, replay, sheet, watch

AUDIT = "audits/<slug:audit_id>/"
MEET = "meets/<slug:meet_id>/"
SHARED_GAME = "shared/<slug:secret>/games/<slug:game_id>/"
PLAYER = "players/<slug:player_id>/"
SEASON = "seasons/<slug:season_id>/"
MEMBER = "members/<slug:member_id>/"
of_club = [
    path("", listing.club_games, name="club"),
    path("totals/", totals.enter_totals, name="enter-totals"),
    path("uploads/", uploads.club_uploads, name="uploads"),
    path("uploads/<slug:job_id>/", uploads.one_upload, name="upload"),
    path("uploads/<slug:job_id>/cancel/", uploads.cancel, name="cancel-upload"),
    path("uploads/<slug:job_id>/undo/", uploads.undo, name="undo-upload"),
    path("meets/", meets.club_meets, name="meets"),
    path(MEET, meets.one_meet, name="meet"),
    path(MEET + "edit/", meets.rename, name="edit-meet"),
    path(MEET + "delete/", meets.delete, name="delete-meet"),
    path(MEET + "result/", results.meet_card, name="meet-result"),
    path("shared/", results.share_links, name="share-links"),
    path("leaderboard/", leaderboard.leaderboard, name="leaderboard"),
    path("leaderboard/count-everything/", leaderboard.count_all, name="count-everything"),
    path("adjustments/", leaderboard.adjustments, name="adjustments"),
    path("adjustments/<slug:adjustment_id>/cancel/", leaderboard.cancel, name="cancel-adjustment"),
    path("me/", members.plays_as, name="set-player"),
    path("players/", players.club_players, name="players"),
    path("suggest-players/", players.suggest, name="suggest-players"),
    path(PLAYER, players.one_player, name="player"),
    path(PLAYER + "edit/", players.edit, name="edit-player"),
    path(PLAYER + "merge/", players.merge, name="merge-player"),
    path(PLAYER + "unmerge/", players.unmerge, name="unmerge-player"),
    path(PLAYER + "hide/", players.hide, name="hide-player"),
    path(PLAYER + "delete/", players.delete, name="delete-player"),
    path(PLAYER + "erase/", players.erasure, name="erase-player"),
    path("audits/", audits.audits, name="audits"),
    path("audits/schedule/", audits.set_schedule, name="audit-schedule"),
    path("what-if/<slug:variant>/", audits.what_if, name="what-if"),
    path(AUDIT, audits.audit, name="audit"),
    path(AUDIT + "cancel/", audits.cancel, name="cancel-audit"),
    path(AUDIT + "adopt/", audits.adopt_rules, name="adopt-rules"),
    path(AUDIT + "apply/", audits.apply_findings, name="apply-findings"),
    path(AUDIT + "findings/<slug:finding_id>/apply/", audits.apply_finding, name="apply-finding"),
    path("settings/", club.club_settings, name="club-settings"),
    path("remove-demo/", club.remove_demo_club, name="remove-demo"),
    path("rules/<slug:variant>/", house_rules.house_rules, name="house-rules"),
    path("seasons/", club.club_seasons, name="seasons"),
    path("seasons/new/", club.edit_season, name="new-season"),
    path(SEASON, club.edit_season, name="season"),
    path(SEASON + "rules/<slug:variant>/", house_rules.house_rules, name="season-rules"),
    path(SEASON + "delete/", club.delete_season, name="delete-season"),
    path("members/", members.club_members, name="members"),
    path(MEMBER, members.one_member, name="member"),
    path(MEMBER + "reset-link/", members.make_reset_link, name="make-reset-link"),
    path(MEMBER + "role/", members.set_role, name="change-role"),
    path(MEMBER + "remove/", members.remove, name="remove-member"),
    path("invitations/", members.invitations, name="invitations"),
    path("invitations/<slug:invitation_id>/revoke/", members.withdraw_invitation, name="revoke-invitation"),
    path("tokens/", members.tokens, name="tokens"),
    path("tokens/<slug:token_id>/revoke/", members.withdraw_token, name="revoke-token"),
    path("webhooks/", webhooks.club_webhooks, name="webhooks"),
    path("webhooks/<slug:webhook_id>/", webhooks.one_webhook, name="webhook"),
    path("webhooks/<slug:webhook_id>/test/", webhooks.send_test, name="test-webhook"),
    path("webhooks/<slug:webhook_id>/switch/", webhooks.switch, name="switch-webhook"),
    path("webhooks/<slug:webhook_id>/delete/", webhooks.delete, name="delete-webhook"),
]
of_game = [
    path("", detail.one_game, name="game"),
    path("text/", detail.as_text, name="game-text"),
    path("history/", history.history, name="game-history"),
    path("history/<int:number>/undo/", history.undo, name="undo-edit"),
    path("correct/", corrections.correct_details, name="correct-game"),
    path("hands/<int:number>/correct/", corrections.correct_hand, name="correct-hand"),
    path("hands/new/", corrections.add_hand, name="add-hand"),
    path("hands/<int:number>/remove/", corrections.remove_hand, name="remove-hand"),
    path("meet/", meets.move, name="move-game"),
    path("swap/", meets.swap, name="swap"),
    path("result/", results.game_card, name="game-result"),
    path("opener/", detail.pass_on, name="pass-game"),
    path("manage/", detail.manage, name="manage-game"),
]

urlpatterns = [
    # Accounts
    path("", accounts.home, name="home"),
    path("sign-in/", accounts.sign_in, name="sign-in"),
    path("sign-out/", accounts.sign_out, name="sign-out"),
    path("account/", accounts.account, name="account"),
    path("account/password/", accounts.change_password, name="password"),
    path("join/<slug:secret>/", accounts.join, name="join"),
    path("reset/<slug:secret>/", accounts.reset_password, name="reset-password"),
    path("first-run/<slug:secret>/", accounts.first_run, name="first-run"),
    path("new-club/", accounts.new_club, name="new-club"),
    # At the table
    path("language/", set_language, name="language"),
    path("calculator/", calculator.calculator, name="calculator"),
    path("calculator/result/", calculator.result, name="calculator-result"),
    path("calculator/tiles/", calculator.spell_tiles, name="spell-tiles"),
    path("rules/", calculator.rules, name="rules"),
    path("clubs/<slug:slug>/sheet/", sheet.new_sheet, name="new-sheet"),
    path("games/<slug:game_id>/watch/", watch.watch, name="watch"),
    path("games/<slug:game_id>/watch/update/", watch.update, name="watch-update"),
    path("games/<slug:game_id>/sheet/", sheet.sheet, name="sheet"),
    path("games/<slug:game_id>/sheet/standing/", sheet.standing, name="sheet-standing"),
    path(
        "games/<slug:game_id>/sheet/preview/", sheet.preview, {"template": "sheet/preview.html"}, name="sheet-preview"
    ),
    path("games/<slug:game_id>/sheet/review/", sheet.preview, {"template": "sheet/review.html"}, name="sheet-review"),
    path("games/<slug:game_id>/sheet/seats/", sheet.reseat, name="sheet-seats"),
    path("games/<slug:game_id>/hands/<int:number>/", replay.replay, name="replay"),
    path("games/<slug:game_id>/hands/<int:number>/hints/", replay.hints, name="replay-hints"),
    # The recorder
    path("recorder/", recorder.recorder, name="recorder"),
    path("recorder/screen/", recorder.screen, name="recorder-screen"),
    path("recorder/replay/", recorder.replay, name="recorder-replay"),
    path("recorder/replay/hints/", recorder.hints, name="recorder-hints"),
    path("games/<slug:game_id>/hands/<int:number>/record/", recorder.for_game, name="record-hand"),
    path("disputes/<slug:dispute_id>/record/", recorder.for_dispute, name="record-for-dispute"),
    # Clubs and games
    path("clubs/<slug:slug>/", include(of_club)),
    path("games/<slug:game_id>/", include(of_game)),
    # Share links
    path("shared/<slug:secret>/", results.shared_result, name="shared"),
    path(SHARED_GAME, results.shared_result, name="shared-game"),
    path(SHARED_GAME + "hands/<int:number>/", results.shared_replay, name="shared-replay"),
    path(SHARED_GAME + "hands/<int:number>/hints/", results.shared_hints, name="shared-hints"),
    # Disputes
    path("clubs/<slug:slug>/disputes/", disputes.club_disputes, name="club-disputes"),
    path("games/<slug:game_id>/disputes/new/", disputes.new_dispute, name="new-dispute"),
    path("disputes/<slug:dispute_id>/", disputes.one_dispute, name="dispute"),
    path("disputes/<slug:dispute_id>/photos/<slug:photo_id>/", disputes.photo, name="dispute-photo"),
    path("disputes/<slug:dispute_id>/verdict/", disputes.printed_verdict, name="dispute-verdict"),
]
