"""The score sheet. These views only draw it: its script writes through the API, as any other client does."""

from collections import Counter
from typing import Any

import msgspec
from django.conf import settings
from django.db.models import F, OuterRef, Subquery
from django.http import HttpRequest, HttpResponse

from games import engine
from games.archive.contents import content_of, seated_players
from games.archive.open_games import preview_hand
from games.common.limits import record_limits
from games.models import Club, Game, Role, Seat
from replays.web.base import ClubPage, GamePage
from replays.web.ranking import evidence_lacking, usual_variant

# Anyone else is found by typing their name.
PLAYERS_OFFERED = 500
OPEN_GAMES_SHOWN = 20


class NewSheet(ClubPage):
    template_name = "sheet/new.html"
    role = Role.RECORDER
    section = "sheet"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        games = list(Game.objects.filter(club=self.club, state=Game.State.OPEN).order_by("-pk")[:OPEN_GAMES_SHOWN])
        seated = seated_players(games)
        return super().get_context_data(
            open_games=[(game, seated[game.pk]) for game in games],
            players=_regulars(self.club),
            variants=engine.VARIANTS,
            usual_variant=usual_variant(self.club),
            seats=range(4),
            name_length=settings.MAX_NAME_LENGTH,
            **kwargs,
        )


def _regulars(club: Club) -> list[tuple[str, str]]:
    """Ids and names, whoever played last first. Namesakes are told apart, since a record needs four different names."""
    last_played = Seat.objects.filter(player=OuterRef("pk")).order_by("-played_at").values("played_at")[:1]
    players = club.players.filter(merged_into=None).alias(last_played=Subquery(last_played))
    rows = players.order_by(F("last_played").desc(nulls_last=True), "pk").values_list("public_id", "name")
    offered = list(rows[:PLAYERS_OFFERED])
    bearers = Counter(name for _id, name in offered)
    return [(key, name if bearers[name] == 1 else f"{name} #{key[:4]}") for key, name in offered]


class Sheet(GamePage):
    template_name = "sheet/page.html"
    role = Role.RECORDER
    section = "sheet"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        content = content_of(self.game, reader=self.actor)
        hands = content.record.hands
        return super().get_context_data(
            layout=engine.layout_of(self.game.variant),
            names=content.record.players,
            verdict=content.verdict,
            last_hand=msgspec.json.encode(hands[-1]).decode() if hands and hands[-1].moves is None else "{}",
            **kwargs,
        )


class SheetStanding(Sheet):
    """The totals and hands so far, or nothing if they are still those that the page has `seen`."""

    template_name = "sheet/standing.html"

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if request.GET.get("seen") == self.game.etag:
            return HttpResponse()
        return super().get(request, *args, **kwargs)


class SheetPreview(GamePage):
    template_name = "sheet/preview.html"
    role = Role.RECORDER
    http_method_names = ["post"]

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        try:
            content = preview_hand(self.game, engine.read_hand(request.body, self.game.variant, record_limits()))
        except engine.Unreadable as error:
            return self.render_to_response({"faults": error.faults})
        record, hand = content.record, content.verdict.hands[-1]
        explanation = engine.explain_hand(record, len(record.hands) - 1) if hand.mismatch else None
        context = {"hand": hand, "names": record.players, "claim": record.hands[-1].claim, "explanation": explanation}
        return self.render_to_response(context | {"needed_evidence": evidence_lacking(self.game, content.verdict)[-1]})
