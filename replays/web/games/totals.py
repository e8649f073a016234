"""Entering a finished game as its players' totals."""

from secrets import token_hex
from typing import Any

from django import forms
from django.db import transaction
from django.http import HttpResponse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from games import engine
from games.archive.identity import games_alike
from games.archive.players import Roster, ids_of
from games.archive.submit import submit
from games.clubs.changes import lock_club
from games.common.limits import record_limits
from games.models import Club, Role
from replays.standings.counting import is_enough, least_evidence
from replays.web.base import Visit, page
from replays.web.forms import VARIANTS, DayField, MeetField, NameField, PointsField
from replays.web.ranking import season_today, usual_variant

FEWEST_PLAYERS, USUAL_PLAYERS = 2, 4


class TotalsForm(forms.Form):
    day = DayField(label=_("Played"))
    variant = forms.ChoiceField(label=_("Variant"), choices=VARIANTS)
    title = forms.CharField(label=_("Title"), required=False, max_length=200)
    # The sum that the page warned of. Sending the same sum again stores the figures as they are.
    accepted_sum = forms.IntegerField(required=False)
    # Likewise the latest game with these figures that the page asked about.
    other_than = forms.CharField(required=False)

    def __init__(self, *args: Any, club: Club, meet: str = "") -> None:
        super().__init__(*args)
        self.fields["meet"] = MeetField(club, self.data.get("meet", meet))
        self.initial = {"day": timezone.localdate(), "variant": usual_variant(club)}
        for row in range(engine.MOST_PLAYERS):
            number = {"seat": row + 1}
            self.fields[f"name{row}"] = NameField(club, _("Player %(seat)d") % number, required=False)
            self.fields[f"total{row}"] = PointsField(label=_("Points %(seat)d") % number, required=False)

    @property
    def rows(self) -> list[tuple[forms.BoundField, forms.BoundField]]:
        return [(self[f"name{row}"], self[f"total{row}"]) for row in range(engine.MOST_PLAYERS)]

    @property
    def has_further_rows(self) -> bool:
        return any(field.value() for row in self.rows[USUAL_PLAYERS:] for field in row)

    def clean(self) -> None:
        self.results: list[tuple[str, int]] = []
        for row in range(engine.MOST_PLAYERS):
            name, total = self.cleaned_data.get(f"name{row}"), self.cleaned_data.get(f"total{row}")
            if name and total is not None:
                self.results.append((name, total))
            elif name and f"total{row}" not in self.errors:
                self.add_error(f"total{row}", _("Give this player's total."))
            elif total is not None and f"name{row}" not in self.errors:
                self.add_error(f"name{row}", _("Say whose total this is."))
        if not self.errors and len(self.results) < FEWEST_PLAYERS:
            self.add_error(None, _("Give the totals of at least two players."))


@page(get=Role.RECORDER, post=Role.RECORDER)
def enter_totals(visit: Visit) -> HttpResponse:
    club = visit.club
    if visit.accepts(form := visit.form(TotalsForm, club=club, meet=visit.GET.get("meet", ""))):
        with visit.saving(form), transaction.atomic():
            given = form.cleaned_data
            names, totals = zip(*form.results, strict=True)
            body = {"played_at": given["day"].isoformat(), "rules": {"variant": given["variant"]}}
            body |= {"players": list(names), "totals": list(totals)} | (
                {"title": given["title"]} if given["title"] else {}
            )
            record, ids = engine.read_record(body, record_limits()), ids_of(club, names)
            # Locked, so that of two people who enter one game at once, the second is asked.
            lock_club(club)
            players, _new = Roster(club, [(names, ids)]).seat(names, ids)
            twin = next(reversed(games_alike(club, given["day"], players, totals)), None)
            if sum(totals) in (0, given["accepted_sum"]) and (twin is None or twin.public_id == given["other_than"]):
                stored = submit(club, record, visit.actor, player_ids=ids, meet=given["meet"], request_key=token_hex())
                return visit.done(_("The game is saved."), "game", stored.game.public_id)
            visit.context |= {"imbalance": sum(totals), "twin": twin}
    least = least_evidence(club, season_today(club))
    return visit.show("games/totals.html", form=form, needed_evidence=None if is_enough("totals", least) else least)
