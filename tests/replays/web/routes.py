"""Every page's method and path, and who may use it. Placeholders are those of the API's table."""

from typing import NamedTuple

from games.models import Role
from tests.permissions.table import ANYONE, PUBLIC, SIGNED_IN

VIEWER, RECORDER, REFEREE, OWNER = Role
CLUB, GAME = "/clubs/{slug}/", "/games/{game_id}/"
AUDIT, SEASON = CLUB + "audits/{audit_id}/", CLUB + "seasons/{season_id}/"
MEET, SHARED_GAME = CLUB + "meets/{meet_id}/", "/shared/{share_secret}/games/{game_id}/"


class Route(NamedTuple):
    """Who may GET and who may POST; None where the page has no such method."""

    path: str
    get: Role | str | None
    post: Role | str | None = None
    # What someone who is let in gets, where the table's club has no such thing.
    status: int | None = None
    # Members who are refused get this.
    refusal: int = 403


ROUTES = [
    Route("/", ANYONE),
    Route("/language/", ANYONE, ANYONE),
    Route("/sign-in/", ANYONE, ANYONE),
    Route("/sign-out/", None, ANYONE),
    Route("/join/{invitation_secret}/", ANYONE, ANYONE),
    Route("/reset/{reset_secret}/", ANYONE, ANYONE),
    Route("/first-run/abc/", ANYONE, ANYONE, status=410),
    Route("/account/", SIGNED_IN, SIGNED_IN),
    Route("/account/password/", SIGNED_IN, SIGNED_IN),
    Route("/new-club/", SIGNED_IN, SIGNED_IN),
    Route("/calculator/", ANYONE),
    Route("/calculator/result/", ANYONE),
    Route("/calculator/tiles/", ANYONE),
    Route("/rules/", ANYONE),
    Route("/recorder/", ANYONE),
    Route("/recorder/screen/", None, ANYONE),
    Route("/recorder/replay/", ANYONE, status=400),
    Route("/recorder/replay/hints/?move=0", ANYONE, status=400),
    Route(GAME + "hands/1/record/", VIEWER),
    Route("/games/{open_game_id}/hands/1/record/", VIEWER),
    Route("/disputes/{dispute_id}/record/", VIEWER),
    Route(CLUB, PUBLIC),
    Route(CLUB + "sheet/", RECORDER),
    Route(CLUB + "uploads/", RECORDER, RECORDER),
    # Someone else's preview: only its uploader or an owner can go on with it.
    Route(CLUB + "uploads/{import_id}/", RECORDER, OWNER),
    Route(CLUB + "uploads/{import_id}/undo/", REFEREE, REFEREE),
    # Someone else's upload: a recorder can cancel only their own.
    Route(CLUB + "uploads/{import_id}/cancel/", None, REFEREE),
    Route(CLUB + "totals/", RECORDER, RECORDER),
    Route(CLUB + "meets/", PUBLIC, RECORDER),
    Route(MEET, PUBLIC),
    Route(MEET + "edit/", RECORDER, RECORDER),
    Route(MEET + "delete/", None, REFEREE),
    Route(MEET + "result/", PUBLIC, RECORDER),
    Route(CLUB + "shared/", VIEWER),
    Route(CLUB + "leaderboard/", PUBLIC),
    Route(CLUB + "leaderboard/count-everything/", None, OWNER),
    Route(CLUB + "adjustments/", PUBLIC, REFEREE),
    Route(CLUB + "adjustments/{adjustment_id}/cancel/", None, REFEREE),
    Route(CLUB + "players/", PUBLIC, RECORDER),
    Route(CLUB + "suggest-players/", PUBLIC),
    Route(CLUB + "players/{player_id}/", PUBLIC),
    Route(CLUB + "players/{player_id}/edit/", REFEREE, REFEREE),
    Route(CLUB + "players/{spare_player_id}/merge/", None, REFEREE),
    Route(CLUB + "players/{merged_player_id}/unmerge/", None, REFEREE),
    Route(CLUB + "players/{player_id}/hide/", None, REFEREE),
    Route(CLUB + "players/{spare_player_id}/delete/", None, REFEREE),
    Route(CLUB + "players/{player_id}/erase/", OWNER, OWNER),
    Route(CLUB + "audits/", VIEWER, REFEREE),
    Route(CLUB + "audits/schedule/", OWNER, OWNER),
    Route(CLUB + "what-if/zongyang/", REFEREE, REFEREE),
    Route(AUDIT, VIEWER),
    Route(AUDIT + "cancel/", None, REFEREE),
    Route(AUDIT + "adopt/", None, OWNER),
    Route(AUDIT + "apply/", None, REFEREE),
    Route(AUDIT + "findings/{finding_id}/apply/", None, REFEREE),
    Route(CLUB + "settings/", PUBLIC, OWNER),
    Route(CLUB + "remove-demo/", None, OWNER, status=404),
    Route(CLUB + "rules/zongyang/", PUBLIC, OWNER),
    Route(CLUB + "seasons/", PUBLIC),
    Route(CLUB + "seasons/new/", OWNER, OWNER),
    Route(SEASON, OWNER, OWNER),
    Route(SEASON + "rules/hongzhong/", PUBLIC, OWNER),
    Route(SEASON + "delete/", None, OWNER),
    Route(CLUB + "members/", VIEWER),
    Route(CLUB + "me/", None, VIEWER),
    Route(CLUB + "members/{member_id}/", OWNER),
    Route(CLUB + "members/{member_id}/reset-link/", None, OWNER),
    Route(CLUB + "members/{member_id}/role/", None, OWNER),
    Route(CLUB + "members/{member_id}/remove/", None, OWNER),
    Route(CLUB + "invitations/", OWNER, OWNER),
    Route(CLUB + "invitations/{invitation_id}/revoke/", None, OWNER),
    Route(CLUB + "webhooks/", OWNER, OWNER),
    Route(CLUB + "webhooks/{webhook_id}/", OWNER, OWNER),
    Route(CLUB + "webhooks/{webhook_id}/test/", None, OWNER),
    Route(CLUB + "webhooks/{webhook_id}/switch/", None, OWNER),
    Route(CLUB + "webhooks/{webhook_id}/delete/", None, OWNER),
    Route(CLUB + "tokens/", VIEWER, VIEWER),
    Route(CLUB + "tokens/{token_id}/revoke/", None, OWNER, refusal=404),
    Route(CLUB + "disputes/", VIEWER),
    Route(GAME, PUBLIC),
    Route(GAME + "history/", PUBLIC),
    Route("/games/{open_game_id}/history/1/undo/", RECORDER, RECORDER),
    Route(GAME + "text/", PUBLIC),
    Route(GAME + "result/", PUBLIC, RECORDER),
    Route(GAME + "meet/", RECORDER, RECORDER),
    Route("/games/{open_game_id}/swap/", RECORDER, RECORDER),
    Route("/shared/{share_secret}/", ANYONE),
    Route(SHARED_GAME, ANYONE),
    Route(SHARED_GAME + "hands/1/", ANYONE),
    Route(SHARED_GAME + "hands/1/hints/?move=1", ANYONE),
    Route("/games/{sealed_game_id}/opener/", OWNER, OWNER),
    Route(GAME + "manage/", REFEREE, REFEREE),
    Route(GAME + "correct/", REFEREE, REFEREE),
    Route(GAME + "hands/1/correct/", REFEREE, REFEREE),
    Route(GAME + "hands/new/", REFEREE, REFEREE),
    Route(GAME + "hands/1/remove/", REFEREE, REFEREE),
    Route(GAME + "hands/1/", PUBLIC),
    Route(GAME + "hands/1/hints/?move=1", PUBLIC),
    Route(GAME + "disputes/new/?hand=1", VIEWER, VIEWER),
    Route("/games/{live_game_id}/watch/", PUBLIC),
    Route("/games/{live_game_id}/watch/update/", PUBLIC),
    Route("/games/{open_game_id}/sheet/", RECORDER),
    Route("/games/{open_game_id}/sheet/standing/", RECORDER),
    Route("/games/{open_game_id}/sheet/preview/", None, RECORDER),
    Route("/games/{open_game_id}/sheet/review/", None, RECORDER),
    Route("/games/{open_game_id}/sheet/seats/", RECORDER, RECORDER),
    Route("/disputes/{dispute_id}/", VIEWER, VIEWER),
    Route("/disputes/{dispute_id}/photos/{photo_id}/", VIEWER, REFEREE),
    Route("/disputes/{dispute_id}/verdict/", VIEWER),
]


def requests():
    """Each method and route, with who may use it."""
    return [(method, route, who) for route in ROUTES for method in ("get", "post") if (who := getattr(route, method))]
