"""A referee voids, restores or ranks a game."""

from typing import Any

from django import forms
from django.http import HttpResponse
from django.utils.translation import gettext_lazy as _

from games.models import Game, Role
from games.services.states import restore_game, set_ranked, void_game
from replays.pages.base import GamePage
from replays.pages.club.fields import ChoosingForm, ReasonField
from replays.pages.posting import FormPage

RANKINGS = {"rank": True, "unrank": False, "by-rules": None}
DECISIONS = {
    "void": _("Void the game. It stays on record, and can be restored."),
    "restore": _("Restore the game."),
    "rank": _("Count it on the leaderboard, whatever its rules."),
    "unrank": _("Leave it off the leaderboard."),
    "by-rules": _("Count it only if its rules are the club's or season's."),
}


class DecisionForm(ChoosingForm):
    decision = forms.ChoiceField(label=_("Decision"), widget=forms.RadioSelect)
    reason = ReasonField()

    def __init__(self, *args: Any, game: Game) -> None:
        super().__init__(*args)
        rankings = [name for name, ranked in RANKINGS.items() if ranked is not game.ranked_override]
        offered = ["restore"] if game.state == Game.State.VOID else ["void", *rankings]
        self.offer("decision", [(name, DECISIONS[name]) for name in offered])


class ManageGame(GamePage, FormPage):
    template_name = "games/manage.html"
    role = Role.REFEREE
    form_class = DecisionForm

    def form_options(self) -> dict[str, Any]:
        return {"game": self.game}

    def save(self, form: DecisionForm) -> HttpResponse:
        decision, reason = form.cleaned_data["decision"], form.cleaned_data["reason"]
        if decision in RANKINGS:
            set_ranked(self.game, RANKINGS[decision], self.actor, reason=reason)
        else:
            (void_game if decision == "void" else restore_game)(self.game, self.actor, reason=reason)
        return self.done(_("Your decision is on record."), "game", self.game.public_id)
