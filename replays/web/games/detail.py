"""One game, hand by hand or as text, and the decisions to void, restore, rank or pass it on."""

from typing import Annotated, Any, Literal

from django import forms
from django.http import HttpResponse
from django.utils.translation import gettext_lazy as _
from msgspec import Meta, Struct

from games import engine
from games.archive.adjustments import adjustments_lost_with
from games.archive.commitments import commitments_of
from games.archive.contents import Content, content_of
from games.archive.decisions import opener_label, pass_game, possible_openers, restore_game, set_ranked, void_game
from games.archive.players import labels_of
from games.archive.storage import require_state
from games.common.limits import engine_language
from games.models import Game, Role
from games.transfer.downloads import game_text
from replays.web.base import PUBLIC, Visit, damage_reported, page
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


class TextQuery(Struct):
    language: Literal["en", "zh"] | None = None
    hand: Annotated[int, Meta(ge=1)] | None = None  # from 1, as on every page
    revision: Annotated[int, Meta(ge=1, le=1_000_000)] | None = None


@page(get=PUBLIC)
def one_game(visit: Visit, game: Game) -> HttpResponse:
    with damage_reported():
        content = content_of(game, visit.query(ShownRevision).revision, reader=visit.actor)
        record, verdict = content.record, content.verdict
    lucks, players = engine.luck(record, verdict), [player.main for player in content.players]
    names, is_live = labels_of(players), content.is_current and game.state == Game.State.FINISHED
    return visit.show(
        "games/game.html",
        content=content,
        players=players,
        names=names,
        hands=list(
            zip(record.hands, verdict.hands, _explanations(content), evidence_lacking(game, verdict), strict=True)
        ),
        rules=rules_in_words(record.rules),
        is_current=content.is_current,
        lucks=[(name, luck.messages) for name, luck in zip(names, lucks, strict=True)],
        hands_seen=lucks[0].hands,
        commitments=[each for each in commitments_of(game) if content.is_current and each.state != "held"],
        can_dispute=is_live and visit.actor.is_member,
        can_correct=is_live and visit.actor.can(Role.REFEREE),
        adjustments=game.adjustments.select_related("player__counts_as").order_by("pk"),
    )


@page(get=PUBLIC)
def as_text(visit: Visit, game: Game) -> HttpResponse:
    query = visit.query(TextQuery)
    language, index = query.language or engine_language(), query.hand and query.hand - 1
    with damage_reported():
        text = game_text(game, visit.actor, language, revision=query.revision, hand=index)
    # The header states every rule, so that the text means the same in any club. It would fill a phone's screen.
    header, _blank, hands = text.partition("\n\n")
    return visit.show(
        "games/text.html", text=text, header=header, hands=hands, text_language=language, query=query, index=index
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


@page(get=Role.REFEREE, post=Role.REFEREE)
def manage(visit: Visit, game: Game) -> HttpResponse:
    if visit.accepts(form := visit.form(DecisionForm, game=game)):
        with visit.saving(form):
            decision, reason = form.cleaned_data["decision"], form.cleaned_data["reason"]
            if decision in RANKINGS:
                set_ranked(game, RANKINGS[decision], visit.actor, reason=reason)
            elif decision == "void":
                void_game(game, visit.actor, reason=reason, keep_adjustments=form.cleaned_data["keep_adjustments"])
            else:
                restore_game(game, visit.actor, reason=reason)
            return visit.done(_("Your decision is on record."), "game", game.public_id)
    return visit.show("games/manage.html", form=form)


class OpenerForm(ChoosingForm):
    opener = forms.ChoiceField(label=_("New opener"))
    reason = ReasonField(required=False)


@page(get=Role.OWNER, post=Role.OWNER)
def pass_on(visit: Visit, game: Game) -> HttpResponse:
    require_state(game, Game.State.OPEN)
    form = visit.form(OpenerForm)
    form.offer("opener", [(key, opener_label(opener)) for key, opener in possible_openers(game.club).items()])
    if visit.accepts(form):
        with visit.saving(form):
            pass_game(game, form.cleaned_data["opener"], visit.actor, reason=form.cleaned_data["reason"])
            return visit.done(_("Your decision is on record."), "game", game.public_id)
    return visit.show("games/opener.html", form=form)


def _explanations(content: Content) -> list[engine.HandExplanation | None]:
    """Only for the hands that went wrong, so a clean game is not replayed at all."""
    wrong = [bool(hand.mismatch or hand.error) for hand in content.verdict.hands]
    if not any(wrong):
        return [None] * len(wrong)
    found = engine.explain_record(content.record).hands
    return [explanation if is_wrong else None for explanation, is_wrong in zip(found, wrong, strict=True)]
