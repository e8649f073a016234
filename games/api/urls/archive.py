from django.urls import path

from games.api import changes, game_states, game_views, open_games, players, revisions

urlpatterns = [
    path("clubs/<slug:slug>/games/", game_views.GameList.as_view(), name="games"),
    path("games/<slug:game_id>/", game_views.GameDetail.as_view(), name="game"),
    path("games/<slug:game_id>/hands/", open_games.Hands.as_view(), name="hands"),
    path("games/<slug:game_id>/hands/preview/", open_games.HandPreview.as_view(), name="hand-preview"),
    path("games/<slug:game_id>/hands/<int:hand>/", open_games.LastHand.as_view(), name="hand"),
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
]
