"""Watching an open game: its totals, and the discards and melds of its last hand."""

from functools import lru_cache
from hashlib import sha256
from typing import Any, NamedTuple, Self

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


class WatchState(NamedTuple):
    """All that the drawing of a game depends on. Renaming or merging a player does not write to the game."""

    stamp: str
    names: tuple[str, ...]
    language: str

    @classmethod
    def of(cls, game: Game) -> Self:
        return cls(game.stamp, tuple(labels_of(seated_players([game])[game.pk])), get_language())

    @property
    def version(self) -> str:
        return sha256(repr(self).encode()).hexdigest()[:16]


@page(get=PUBLIC)
def watch(visit: Visit, game: Game) -> HttpResponse:
    if game.state != Game.State.OPEN:
        return redirect("game", game.public_id)
    return visit.show("watch/page.html", **_table(game, WatchState.of(game)))


@page(get=PUBLIC, polled=True)
def update(visit: Visit, game: Game) -> HttpResponse:
    """The part that the page redraws. It is empty while the game is at the version that the page shows."""
    shown = WatchState.of(game)
    if visit.GET.get("version") == shown.version:
        return HttpResponse(status=204)
    return HttpResponse(_drawn(game, shown))


@lru_cache(maxsize=256)
def _drawn(game: Game, shown: WatchState) -> str:
    """A game looks the same to all who may watch it, so each move is drawn once."""
    return render_to_string("watch/table.html", {"game": game, **_table(game, shown)})


def _table(game: Game, shown: WatchState) -> dict[str, Any]:
    content = content_of(game)
    hands = content.verdict.hands
    return {
        "version": shown.version,
        "names": shown.names,
        "totals": content.verdict.totals,
        "hand": hands[-1] if hands else None,
        "side_stakes": lambda: content.record.hands[-1].side_stakes,  # Not decoded for every move.
        "hand_number": len(hands),
        "commitments": [each for each in commitments_of(game) if each.hand in (None, len(hands) - 1)],
        "frame": watched_frame(game),
    }
