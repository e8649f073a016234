"""Watching an open game: its totals, and the discards and melds of its last hand."""

from functools import lru_cache
from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.utils.translation import get_language

from games.archive.commitments import commitments_of
from games.archive.contents import content_of, seated_players
from games.archive.live import watched_frame
from games.archive.players import labels_of
from games.models import Game
from replays.web.base import PUBLIC, Visit, page


@page(get=PUBLIC)
def watch(visit: Visit, game: Game) -> HttpResponse:
    if game.state != Game.State.OPEN:
        return redirect("game", game.public_id)
    return visit.show("watch/page.html", **_table(game))


@page(get=PUBLIC, polled=True)
def update(visit: Visit, game: Game) -> HttpResponse:
    """The part that the page redraws. It is empty while the game is at the version that the page shows."""
    if visit.GET.get("version") == str(game.version):
        return HttpResponse(status=204)
    return HttpResponse(_drawn(game, game.stamp, get_language()))


@lru_cache(maxsize=256)
def _drawn(game: Game, _stamp: str, _language: str) -> str:
    """A game looks the same to all who may watch it, so each move is drawn once."""
    return render_to_string("watch/table.html", {"game": game, **_table(game)})


def _table(game: Game) -> dict[str, Any]:
    content = content_of(game)
    hands = content.verdict.hands
    return {
        "names": labels_of(seated_players([game])[game.pk]),
        "totals": content.verdict.totals,
        "hand": hands[-1] if hands else None,
        "side_stakes": lambda: content.record.hands[-1].side_stakes,  # Not decoded for every move.
        "hand_number": len(hands),
        "commitments": [each for each in commitments_of(game) if each.hand in (None, len(hands) - 1)],
        "frame": watched_frame(game),
    }
