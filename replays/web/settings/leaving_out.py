"""Asking first, when the least evidence would take games off the leaderboard."""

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
    def __init__(self, loss: int) -> None:
        self.loss = loss


class AsksBeforeLeavingOut(ClubPage):
    """Goes before FormPage or Action among a page's bases. The page makes its change inside `asking_first`."""

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        try:
            response: HttpResponse = super().post(request, *args, **kwargs)  # type: ignore[misc]
        except _NotAccepted as question:
            self.club.refresh_from_db()
            sent = [(name, value) for name, values in request.POST.lists() for value in values if name != ACCEPTED]
            context = ClubPage.get_context_data(self, sent=sent, loss=question.loss)
            return TemplateResponse(request, "settings/leaving_out.html", context)
        return response

    @contextmanager
    def asking_first(self) -> Iterator[None]:
        """Undo the change if it costs games, unless the owner has accepted exactly that number."""
        with transaction.atomic():
            lock_club(self.club)
            before = _games_counted_whole(self.club)
            yield
            loss = len(before - _games_counted_whole(self.club))
            if loss and self.request.POST.get(ACCEPTED) != str(loss):
                raise _NotAccepted(loss)


def _games_counted_whole(club: Club) -> set[int]:
    games = Game.objects.filter(club=club, state=Game.State.FINISHED, ranked=True)
    rows = games.values_list("pk", "evidence", Coalesce("season__min_evidence", "club__min_evidence"))
    return {pk for pk, evidence, least in rows if is_enough(evidence, least)}
