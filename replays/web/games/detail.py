"""One game, hand by hand, and a referee's decision to void, restore or rank it."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any

from django import forms
from django.http import HttpResponse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from msgspec import Meta, MsgspecError, Struct

from games import engine
from games.api.framework.requests import read_query
from games.archive.adjustments import adjustments_lost_with
from games.archive.commitments import commitments_of
from games.archive.contents import Content, content_of
from games.archive.decisions import opener_label, pass_game, possible_openers, restore_game, set_ranked, void_game
from games.archive.players import labels_of
from games.archive.storage import require_state
from games.common.problems import Conflict
from games.models import Game, Role, Verdict
from games.models.blobs import DamagedBlob
from replays.web.base import FormPage, GamePage
from replays.web.forms import ChoosingForm, ReasonField
from replays.web.ranking import evidence_lacking
from replays.web.words import rules_in_words

RANKINGS = {"rank": True, "unrank": False, "by-rules": None}
DECISIONS = {
    "void": _("Void the game. It stays on record, and can be restored."),
    "restore": _("Restore the game."),
    "rank": _("Count it on the leaderboard, whatever its rules."),
    "unrank": _("Leave it off the leaderboard."),
    "by-rules": _("Count it only if its rules are the club's or season's."),
}


class ShownRevision(Struct):
    revision: Annotated[int, Meta(ge=1)] | None = None


class GameDetailPage(GamePage):
    template_name = "games/game.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        with damage_reported():
            content = content_of(self.game, read_query(self.request.GET, ShownRevision).revision, reader=self.actor)
            record = content.record
        lucks = engine.luck(record, content.verdict)
        players = [player.main for player in content.players]
        names = labels_of(players)
        is_current = content.revision is None or content.revision.number == self.game.revision_number
        is_live = is_current and self.game.state == Game.State.FINISHED
        lacking = evidence_lacking(self.game, content.verdict)
        return super().get_context_data(
            content=content,
            players=players,
            names=names,
            hands=list(zip(record.hands, content.verdict.hands, _explanations(content), lacking, strict=True)),
            rules=rules_in_words(record.rules),
            is_current=is_current,
            lucks=[(name, luck.messages) for name, luck in zip(names, lucks, strict=True)],
            hands_seen=lucks[0].hands,
            commitments=[each for each in commitments_of(self.game) if is_current and each.state != "held"],
            can_dispute=is_live and self.actor.is_member,
            can_correct=is_live and self.actor.can(Role.REFEREE),
            adjustments=self.game.adjustments.select_related("player__counts_as").order_by("pk"),
            **kwargs,
        )


class DecisionForm(ChoosingForm):
    decision = forms.ChoiceField(label=_("Decision"), widget=forms.RadioSelect)
    keep_adjustments = forms.MultipleChoiceField(
        label=_("Bonuses and penalties to keep"),
        help_text=_("The others stop counting while the game is void."),
        widget=forms.CheckboxSelectMultiple,
        required=False,
    )
    reason = ReasonField()

    def __init__(self, *args: Any, game: Game) -> None:
        super().__init__(*args)
        rankings = [name for name, ranked in RANKINGS.items() if ranked is not game.ranked_override]
        offered = ["restore"] if game.state == Game.State.VOID else ["void", *rankings]
        self.offer("decision", [(name, DECISIONS[name]) for name in offered])
        at_stake = adjustments_lost_with(game) if "void" in offered else ()
        labels = [(each.public_id, f"{each.player.main.name} {each.points:+} · {each.reason}") for each in at_stake]
        self.offer("keep_adjustments", labels)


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
        elif decision == "void":
            void_game(self.game, self.actor, reason=reason, keep_adjustments=form.cleaned_data["keep_adjustments"])
        else:
            restore_game(self.game, self.actor, reason=reason)
        return self.done(gettext("Your decision is on record."), "game", self.game.public_id)


class OpenerForm(ChoosingForm):
    opener = forms.ChoiceField(label=_("New opener"))
    reason = ReasonField(required=False)

    def __init__(self, *args: Any, game: Game) -> None:
        super().__init__(*args)
        self.offer("opener", [(key, opener_label(opener)) for key, opener in possible_openers(game.club).items()])


class PassGame(GamePage, FormPage):
    template_name = "games/opener.html"
    role = Role.OWNER
    form_class = OpenerForm

    def form_options(self) -> dict[str, Any]:
        require_state(self.game, Game.State.OPEN)
        return {"game": self.game}

    def save(self, form: OpenerForm) -> HttpResponse:
        pass_game(self.game, form.cleaned_data["opener"], self.actor, reason=form.cleaned_data["reason"])
        return self.done(gettext("Your decision is on record."), "game", self.game.public_id)


@contextmanager
def damage_reported() -> Iterator[None]:
    """Report damaged stored data as a Conflict. Audits link to such games, so their pages must explain."""
    try:
        yield
    except (DamagedBlob, MsgspecError, Verdict.DoesNotExist):
        detail = gettext(
            "What is stored of this game is damaged. Ask whoever runs this server to restore it from a backup."
        )
        raise Conflict("damaged_game", detail) from None


def _explanations(content: Content) -> list[engine.HandExplanation | None]:
    """Only for the hands that went wrong, so a clean game is not replayed at all."""
    wrong = [bool(hand.mismatch or hand.error) for hand in content.verdict.hands]
    if not any(wrong):
        return [None] * len(wrong)
    found = engine.explain_record(content.record).hands
    return [explanation if is_wrong else None for explanation, is_wrong in zip(found, wrong, strict=True)]
