"""Watching an open game: its totals, and the discards and melds of its last hand."""

import re
from typing import NamedTuple

from django.db import Error, connection
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.utils.translation import get_language_from_request

from games.archive.commitments import commitments_of
from games.archive.contents import content_of
from games.archive.live import watched_frame
from games.archive.players import labels_of
from games.models import Game
from replays.web.base import PUBLIC, Visit, page
from replays.web.middleware import Handler

MOST_SHARED = 500
# Where the middleware leaves the current drawing, for the view to give once it has checked who is asking.
_DRAWN = "zongyang.drawn"
_UPDATE_PATH = re.compile(r"/games/(\w+)/watch/update/")
# Through the ORM, this would cost more than all the rest of a poll.
_STAMP = """
    SELECT version, nonce, is_public FROM games_game JOIN games_club ON games_club.id = club_id WHERE public_id = %s
"""


@page(get=PUBLIC)
def watch(visit: Visit, game: Game) -> HttpResponse:
    if game.state != Game.State.OPEN:
        return redirect("game", game.public_id)
    return _show(visit, "watch/page.html", game)


@page(get=PUBLIC)
def update(visit: Visit, game: Game) -> HttpResponse:
    """The part that the page redraws. It is empty while the game is at the version that the page shows."""
    if visit.GET.get("version") == str(game.version):
        return HttpResponse(status=204)
    if drawn := visit.request.META.get(_DRAWN):
        return HttpResponse(drawn)
    return _show(visit, "watch/table.html", game)


def _show(visit: Visit, template: str, game: Game) -> HttpResponse:
    content = content_of(game)
    hands = content.verdict.hands
    return visit.show(
        template,
        names=labels_of(content.players),
        totals=content.verdict.totals,
        hand=hands[-1] if hands else None,
        side_stakes=lambda: content.record.hands[-1].side_stakes,  # Not decoded for every move.
        hand_number=len(hands),
        commitments=[each for each in commitments_of(game) if each.hand in (None, len(hands) - 1)],
        frame=watched_frame(game),
    )


class _Drawn(NamedTuple):
    stamp: tuple[int, str, bool]
    content: bytes
    headers: dict[str, str]


def shared_views(get_response: Handler) -> Handler:
    """A game looks the same to all who watch it, so each move is drawn once. In a public club, polls stop here."""
    drawn: dict[tuple[str, str, str], _Drawn] = {}

    def middleware(request: HttpRequest) -> HttpResponseBase:
        found = request.method == "GET" and _UPDATE_PATH.fullmatch(request.path_info)
        if not found or not (stamp := _stamp_of(found[1])):
            return get_response(request)
        key = found[1], request.META.get("HTTP_HOST", ""), get_language_from_request(request)
        if (shared := drawn.get(key)) and shared.stamp == stamp:
            version, _, is_public = stamp
            if not is_public:
                request.META[_DRAWN] = shared.content
                return get_response(request)
            if request.GET.get("version") == str(version):
                return HttpResponse(status=204, headers=shared.headers | {"Content-Length": "0"})
            return HttpResponse(shared.content, headers=shared.headers)
        response = get_response(request)
        if isinstance(response, HttpResponse) and response.status_code == 200:
            if len(drawn) >= MOST_SHARED:
                drawn.clear()
            drawn[key] = _Drawn(stamp, response.content, dict(response.headers))
        return response

    return middleware


def _stamp_of(game_id: str) -> tuple[int, str, bool] | None:
    try:
        with connection.cursor() as cursor:
            cursor.execute(_STAMP, [game_id])
            stamp: tuple[int, str, bool] | None = cursor.fetchone()
    except Error:  # The view says what is wrong.
        return None
    return stamp
