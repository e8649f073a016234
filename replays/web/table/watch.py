"""Watching an open game: its totals, and the discards and melds of its last hand."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from games.archive.commitments import commitments_of
from games.archive.contents import content_of
from games.archive.live import watched_frame
from games.archive.players import labels_of
from games.models import Game
from replays.web.base import GamePage


class Watch(GamePage):
    template_name = "watch/page.html"

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if self.game.state != Game.State.OPEN:
            return redirect("game", self.game.public_id)
        return super().get(request, *args, **kwargs)

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        content = content_of(self.game)
        hands = content.verdict.hands
        return super().get_context_data(
            names=labels_of(content.players),
            totals=content.verdict.totals,
            hand=hands[-1] if hands else None,
            hand_number=len(hands),
            commitments=[each for each in commitments_of(self.game) if each.hand in (None, len(hands) - 1)],
            frame=watched_frame(self.game),
            **kwargs,
        )


class WatchUpdate(Watch):
    """The part that the page redraws. It is empty while the game is at the version that the page shows."""

    template_name = "watch/table.html"

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if request.GET.get("version") == str(self.game.version):
            return HttpResponse(status=204)
        return self.render_to_response(self.get_context_data())
