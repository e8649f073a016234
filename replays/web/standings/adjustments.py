"""Penalties and bonuses."""

from datetime import date
from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from games.archive.adjustments import MAX_POINTS, ORDER, cancel_adjustment, find_adjustments, make_adjustment
from games.archive.meets import find_meet
from games.models import Club, Role
from replays.standings.scope import Scope
from replays.web.base import Action, ClubPage, FormPage, paged
from replays.web.forms import VARIANTS, ChoosingForm, DayField, PlayerField, ReasonField
from replays.web.meets.choices import MeetField
from replays.web.standings.scopes import ScopeForm


class AdjustmentForm(ChoosingForm):
    # Separate from the points, because a phone's number pad may have no minus sign.
    sign = forms.TypedChoiceField(label=_("Kind"), choices=[(-1, _("Penalty")), (1, _("Bonus"))], coerce=int)
    points = forms.IntegerField(label=_("Points"), min_value=1, max_value=MAX_POINTS)
    variant = forms.ChoiceField(label=_("Variant"), choices=VARIANTS)
    day = DayField(label=_("Day"), required=False, help_text=_("If left empty: the meet's day, or today."))
    reason = ReasonField()

    def __init__(self, *args: Any, club: Club, board: Scope | None) -> None:
        """It starts with a variant and a day that count on `board`, the leaderboard that it was opened from."""
        super().__init__(*args)
        self.fields["meet"] = MeetField(club, initial=board.meet.public_id if board and board.meet else "")
        if board:
            today = timezone.localdate()
            nearest = min(max(today, board.first or today), board.last or date.max)
            self.initial = {"variant": board.variant, "day": None if nearest == today else nearest}
        self.fields["player"] = PlayerField(club)
        self.order_fields(["player"])


class Adjustments(ClubPage, FormPage):
    template_name = "standings/adjustments.html"
    section = "leaderboard"
    write_role = Role.REFEREE
    form_class = AdjustmentForm

    def form_options(self) -> dict[str, Any]:
        return {"club": self.club, "board": ScopeForm(self.request.GET, self.club).scope()}

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(page=paged(self.request, find_adjustments(self.club), ORDER), **kwargs)

    def save(self, form: AdjustmentForm) -> HttpResponse:
        given = form.given
        player = self.club.players.get(public_id=given.pop("player"))
        meet = find_meet(self.club, given.pop("meet")) if "meet" in given else None
        points = given.pop("sign") * given.pop("points")
        make_adjustment(self.club, self.actor, player=player, points=points, meet=meet, **given)
        return self.done(_("The adjustment is made, and counts at once."), self.request.get_full_path())


class CancelAdjustmentAction(Action):
    role = Role.REFEREE
    back_to = "adjustments"

    def act(self) -> str:
        adjustment = get_object_or_404(self.club.adjustments, public_id=self.kwargs["adjustment_id"])
        cancel_adjustment(adjustment, self.actor, reason=self.request.POST.get("reason", ""))
        return str(_("The adjustment is cancelled."))
