from django.urls import path

from games.api import (
    accounts,
    adjustments,
    changes,
    clubs,
    disputes,
    engine,
    game_states,
    games,
    hand_corrections,
    hand_edits,
    invitations,
    members,
    moves,
    open_games,
    password_resets,
    players,
    revisions,
    seasons,
    tokens,
)
from games.api.schema.views import Docs, Schema
from games.api.transfer import CaseFile, Export

ADJUSTMENT = "clubs/<slug:slug>/adjustments/<slug:adjustment_id>/"

urlpatterns = [
    # The engine
    path("verify/", engine.Verify.as_view(), name="verify"),
    path("score/", engine.ScoreHand.as_view(), name="score"),
    path("hints/", engine.WinHints.as_view(), name="hints"),
    path("explain/", engine.Explain.as_view(), name="explain"),
    path("position/", engine.Position.as_view(), name="position"),
    path("rules/", engine.RuleList.as_view(), name="rules"),
    # Accounts and clubs
    path("schema/", Schema.as_view(), name="schema"),
    path("docs/", Docs.as_view(), name="docs"),
    path("session/", accounts.Session.as_view(), name="session"),
    path("me/", accounts.Me.as_view(), name="me"),
    path("me/password/", accounts.Password.as_view(), name="password"),
    path("password-reset/", password_resets.UseReset.as_view(), name="password-reset"),
    path("invitations/accept/", invitations.Acceptance.as_view(), name="accept-invitation"),
    path("clubs/", clubs.ClubList.as_view(), name="clubs"),
    path("clubs/<slug:slug>/", clubs.ClubDetail.as_view(), name="club"),
    path("clubs/<slug:slug>/members/", members.MemberList.as_view(), name="members"),
    path("clubs/<slug:slug>/members/<slug:member_id>/", members.MemberDetail.as_view(), name="member"),
    path(
        "clubs/<slug:slug>/members/<slug:member_id>/reset-link/", password_resets.NewReset.as_view(), name="reset-link"
    ),
    path("clubs/<slug:slug>/invitations/", invitations.InvitationList.as_view(), name="invitations"),
    path(
        "clubs/<slug:slug>/invitations/<slug:invitation_id>/", invitations.InvitationDetail.as_view(), name="invitation"
    ),
    path("clubs/<slug:slug>/tokens/", tokens.TokenList.as_view(), name="tokens"),
    path("clubs/<slug:slug>/tokens/<slug:token_id>/", tokens.TokenDetail.as_view(), name="token"),
    path("clubs/<slug:slug>/seasons/", seasons.SeasonList.as_view(), name="seasons"),
    path("clubs/<slug:slug>/seasons/<slug:season_id>/", seasons.SeasonDetail.as_view(), name="season"),
    # The archive
    path("clubs/<slug:slug>/games/", games.GameList.as_view(), name="games"),
    path("games/<slug:game_id>/", games.GameDetail.as_view(), name="game"),
    path("games/<slug:game_id>/hands/", open_games.Hands.as_view(), name="hands"),
    path("games/<slug:game_id>/hands/preview/", open_games.HandPreview.as_view(), name="hand-preview"),
    path("games/<slug:game_id>/hands/<int:hand>/", hand_edits.HandDetail.as_view(), name="hand"),
    path("games/<slug:game_id>/hands/<int:hand>/insert/", hand_edits.InsertHand.as_view(), name="insert-hand"),
    path("games/<slug:game_id>/hands/<int:hand>/remove/", hand_edits.RemoveHand.as_view(), name="remove-hand"),
    path("games/<slug:game_id>/hands/<int:hand>/preview/", hand_edits.EditPreview.as_view(), name="edit-preview"),
    path("games/<slug:game_id>/hands/<int:hand>/correct/", hand_corrections.CorrectHand.as_view(), name="correct-hand"),
    path("games/<slug:game_id>/late-hands/", hand_edits.LateHands.as_view(), name="late-hands"),
    path("games/<slug:game_id>/players/", hand_edits.Reseat.as_view(), name="reseat"),
    path("games/<slug:game_id>/players/preview/", hand_edits.SeatingPreview.as_view(), name="seating-preview"),
    path("games/<slug:game_id>/discard/", hand_edits.Discard.as_view(), name="discard"),
    path("games/<slug:game_id>/hands/<int:hand>/moves/", moves.Moves.as_view(), name="moves"),
    path("games/<slug:game_id>/finish/", open_games.Finish.as_view(), name="finish"),
    path("games/<slug:game_id>/revisions/", revisions.RevisionList.as_view(), name="revisions"),
    path("games/<slug:game_id>/revisions/<int:number>/", revisions.RevisionDetail.as_view(), name="revision"),
    path("games/<slug:game_id>/void/", game_states.Void.as_view(), name="void"),
    path("games/<slug:game_id>/restore/", game_states.Restore.as_view(), name="restore"),
    path("games/<slug:game_id>/ranking/", game_states.Ranking.as_view(), name="ranking"),
    path("games/<slug:game_id>/history/", game_states.History.as_view(), name="history"),
    path("clubs/<slug:slug>/players/", players.PlayerList.as_view(), name="players"),
    path("clubs/<slug:slug>/players/<slug:player_id>/", players.PlayerDetail.as_view(), name="player"),
    path("clubs/<slug:slug>/players/<slug:player_id>/merge/", players.Merge.as_view(), name="merge"),
    path("clubs/<slug:slug>/players/<slug:player_id>/unmerge/", players.Unmerge.as_view(), name="unmerge"),
    path("clubs/<slug:slug>/changes/", changes.ChangeList.as_view(), name="changes"),
    # Adjustments
    path("clubs/<slug:slug>/adjustments/", adjustments.AdjustmentList.as_view(), name="adjustments"),
    path(ADJUSTMENT, adjustments.AdjustmentDetail.as_view(), name="adjustment"),
    path(f"{ADJUSTMENT}cancel/", adjustments.CancelAdjustment.as_view(), name="adjustment-cancel"),
    # Exports
    path("clubs/<slug:slug>/export/", Export.as_view(), name="export"),
    path("games/<slug:game_id>/case-file/", CaseFile.as_view(), name="case-file"),
    # Disputes
    path("clubs/<slug:slug>/disputes/", disputes.ClubDisputes.as_view(), name="disputes"),
    path("games/<slug:game_id>/disputes/", disputes.GameDisputes.as_view(), name="game-disputes"),
    path("games/<slug:game_id>/disputes/preview/", disputes.DisputePreview.as_view(), name="dispute-preview"),
    path("disputes/<slug:dispute_id>/", disputes.DisputeDetail.as_view(), name="dispute"),
    path("disputes/<slug:dispute_id>/history/", disputes.History.as_view(), name="dispute-history"),
    path("disputes/<slug:dispute_id>/comments/", disputes.Comments.as_view(), name="dispute-comments"),
    path("disputes/<slug:dispute_id>/photos/<slug:photo_id>/", disputes.PhotoFile.as_view(), name="dispute-photo"),
    path("disputes/<slug:dispute_id>/ruling/", disputes.Rule.as_view(), name="dispute-ruling"),
    path("disputes/<slug:dispute_id>/withdraw/", disputes.Withdraw.as_view(), name="dispute-withdraw"),
    path("disputes/<slug:dispute_id>/reopen/", disputes.Reopen.as_view(), name="dispute-reopen"),
    path("disputes/<slug:dispute_id>/refresh/", disputes.Refresh.as_view(), name="dispute-refresh"),
]
