"""Asking first, when a change of settings would take games off the leaderboard."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db import transaction
from django.db.models.functions import Coalesce
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse

from games.clubs.changes import lock_club
from games.models import Club, Game
from replays.standings.counting import is_enough
from replays.web.base import ClubPage

ACCEPTED = "accepted_loss"


class _NotAccepted(Exception):
    def __init__(self, unranked: int, weakened: int) -> None:
        self.context = {"unranked": unranked, "weakened": weakened, "loss": f"{unranked} {weakened}"}


class AsksBeforeUnranking(ClubPage):
    """Goes before FormPage or Action among a page's bases. The page makes its change inside `asking_first`."""

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        try:
            response: HttpResponse = super().post(request, *args, **kwargs)  # type: ignore[misc]
        except _NotAccepted as question:
            self.club.refresh_from_db()
            sent = [(name, value) for name, values in request.POST.lists() for value in values if name != ACCEPTED]
            context = ClubPage.get_context_data(self, sent=sent, **question.context)
            return TemplateResponse(request, "settings/unranking.html", context)
        return response

    @contextmanager
    def asking_first(self) -> Iterator[None]:
        """Undo the change if it costs games, unless the owner has accepted exactly that number."""
        with transaction.atomic():
            lock_club(self.club)
            before = _ranked_games(self.club)
            yield
            after = _ranked_games(self.club)
            unranked = len(before.keys() - after.keys())
            weakened = sum(is_whole and after.get(game) is False for game, is_whole in before.items())
            question = _NotAccepted(unranked, weakened)
            if (unranked or weakened) and self.request.POST.get(ACCEPTED) != question.context["loss"]:
                raise question


def _ranked_games(club: Club) -> dict[int, bool]:
    """Each ranked game, and whether all of it has enough evidence to count."""
    games = Game.objects.filter(club=club, state=Game.State.FINISHED, ranked=True)
    rows = games.values_list("pk", "evidence", Coalesce("season__min_evidence", "club__min_evidence"))
    return {pk: is_enough(evidence, least) for pk, evidence, least in rows}
