"""What a share link opens. These pages ask nobody's role, so their templates are given no club and no actor."""

from typing import Any

from django.http import HttpRequest, HttpResponseBase
from django.urls import reverse
from django.utils.cache import patch_cache_control
from django.utils.decorators import method_decorator
from django.utils.functional import cached_property
from django.views.decorators.gzip import gzip_page

from games import engine
from games.archive.contents import Content, content_of
from games.archive.players import labels_of
from games.archive.sharing import find_link, shared_games
from games.common.problems import NotFound
from games.models import Game, ShareLink
from replays.web.base import SitePage
from replays.web.games.detail import damage_reported
from replays.web.results.cards import Card
from replays.web.table.replay import HandPage, HintsPage, commitments_to


class SharedPage(SitePage):
    link: ShareLink

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        self.link = find_link(self.kwargs["secret"])
        with damage_reported():
            response = super().dispatch(request, *args, **kwargs)
        # No copy may outlive the link.
        patch_cache_control(response, private=True, no_store=True)
        response["X-Robots-Tag"] = "noindex, nofollow"
        return response

    @cached_property
    def game(self) -> Game:
        games = shared_games(self.link)
        if game := (games.filter(public_id=self.kwargs["game_id"]) if "game_id" in self.kwargs else games).first():
            return game
        raise NotFound()

    @cached_property
    def content(self) -> Content:
        """The current revision. Earlier ones would show what was corrected."""
        return content_of(self.game)


class SharedResult(SharedPage):
    """The link's own result, or that of one game of its meet."""

    template_name = "results/shared.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        url = self.request.build_absolute_uri(self.request.path)
        if self.link.meet and "game_id" not in self.kwargs:
            return super().get_context_data(card=Card(self.link.meet, url), **kwargs)
        return super().get_context_data(
            card=Card(self.game, url),
            shared_id=self.game.public_id,
            hands=self.content.verdict.hands,
            names=labels_of(self.content.players),
            meet_name=self.link.meet and self.link.meet.name,
            **kwargs,
        )


class SharedHandPage(SharedPage, HandPage):
    @cached_property
    def record(self) -> engine.Record:  # type: ignore[override]
        return engine.without_metadata(self.content.shown_record)


@method_decorator(gzip_page, name="dispatch")
class SharedReplay(SharedHandPage):
    template_name = "results/replay.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(
            **self.viewer_context(self.content.verdict.hands[self.index]),
            commitments=commitments_to(self.game, self.index),
            hints_url=reverse("shared-hints", kwargs=self.kwargs),
            hand_count=len(self.record.hands),
            showdown=self.record.hands[self.index].showdown,
            **kwargs,
        )


class SharedHints(SharedHandPage, HintsPage):
    pass
