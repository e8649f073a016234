"""Submitting, finding and reading games."""

import re
from dataclasses import replace

from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404
from django.urls import reverse
from drf_spectacular.utils import OpenApiParameter
from rest_framework.request import Request
from rest_framework.response import Response

from games import engine
from games.api.base import ClubView
from games.api.endpoints import endpoint
from games.api.game_shapes import GameOut, GameSummary, present_game
from games.api.pagination import Page
from games.models import Club, Game, Role
from games.services.contents import Content, content_of, seated_players
from games.services.policy import Policy
from games.services.preparation import Prepared, prepare
from games.services.reading import FourPlayerIds, read_submission
from games.services.search import GameQuery, page_of_games
from games.services.submission import submit_prepared

IF_MATCH = OpenApiParameter(
    "If-Match", str, OpenApiParameter.HEADER, description="The game's `ETag` as last seen. If it has changed: 412."
)
HAND_EXAMPLE = {
    "showdown": {"seat": 0, "indicator": "3s", "tiles": "123m456m789m 111p 4s5p", "winning_tile": "5p"},
}
RECORD_EXAMPLE = {
    "played_at": "2026-03-14T19:30:00+08:00",
    "players": ["Player A", "Player B", "Player C", "Player D"],
    "hands": [HAND_EXAMPLE],
}


class GameIn(engine.Record, kw_only=True):
    """A record. With `hands` empty or left out, it opens a game to which hands are then added one at a time."""

    hands: list[engine.Hand] = []
    player_ids: FourPlayerIds | None = None


class GameView(ClubView):
    """Under `games/{game_id}/`."""

    game: Game

    def find_club(self) -> Club:
        games = Game.objects.select_related("club", "season")
        self.game = get_object_or_404(games, public_id=self.kwargs["game_id"])
        return self.game.club

    @property
    def version_seen(self) -> int | None:
        """What `If-Match` asks for. A proxy may have marked the tag weak; one that is not ours matches nothing."""
        header = self.request.headers.get("If-Match", "").strip()
        if header in ("", "*"):
            return None
        versions = [int(tag) for tag in re.findall(r'(?:^|,)\s*(?:W/)?"?([0-9]{1,18})"?\s*(?=,|$)', header)]
        return self.game.version if self.game.version in versions else max(versions, default=0)

    def answer(self, content: Content, status: int = 200) -> Response:
        return Response(present_game(content, self.actor), status, headers={"ETag": content.game.etag})


class GameList(ClubView):
    @endpoint("listGames", role=Role.VIEWER, public=True, query=GameQuery, returns=Page[GameSummary])
    def get(self, request: Request) -> Page[GameSummary]:
        """Find a club's games, latest played first."""
        found = page_of_games(self.club, self.read_query(GameQuery), *self.page_request())
        players = seated_players(found.rows)
        return self.page([GameSummary.of(game, players[game.pk]) for game in found.rows], found.next, found.previous)

    @endpoint(
        "submitGame",
        role=Role.RECORDER,
        body=GameIn,
        returns={201: GameOut, 200: GameOut},
        problems=(409,),
        example=RECORD_EXAMPLE,
        calls_once=True,
    )
    def post(self, request: Request) -> HttpResponseBase:
        """Verify and store a game, or open one.

        A record that can be read is stored, however illegal its play. One that the club already has answers 200.
        """
        record, player_ids = read_submission(self.body)
        entry = prepare(record, Policy.of(self.club), player_ids=player_ids)
        return self.once(self.body, lambda: self._submit(entry))

    def _submit(self, entry: Prepared) -> Response:
        stored = submit_prepared(self.club, entry, self.actor)
        content = replace(stored.content, new_players=stored.new_players) if stored.content else content_of(stored.game)
        headers = {"ETag": stored.game.etag, "Location": reverse("api:game", args=[stored.game.public_id])}
        return Response(
            present_game(content, self.actor, stored.players), 201 if stored.created else 200, headers=headers
        )


class GameDetail(GameView):
    @endpoint("getGame", role=Role.VIEWER, public=True, returns=GameOut)
    def get(self, request: Request) -> Response:
        """Read a game with its current record and verdict."""
        return self.answer(content_of(self.game))
