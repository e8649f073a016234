"""A referee corrects a finished game."""

from functools import partial
from typing import Any

from django import forms
from django.http import HttpResponse
from django.utils.translation import gettext_lazy as _

from games import engine
from games.archive.contents import Content, content_of
from games.archive.edit import edit_game, preview_edits
from games.archive.players import ids_of
from games.archive.storage import require_state
from games.common.problems import BadRequest, Conflict
from games.disputes.assessments import assess
from games.models import Game, Role
from replays.web.base import Visit, index_of, page
from replays.web.disputes.correction_form import (
    CorrectionForm,
    LaterDealsForm,
    SeatsField,
    asks_deals,
    entered_hand,
    hand_from,
)
from replays.web.disputes.exhibits import exhibit_of
from replays.web.forms import ChoosingForm, NameField, PointsField, ReasonField
from replays.web.namesakes import label_of
from replays.web.ranking import evidence_needed
from replays.web.words import SEAT_NAMES


class RevisingForm(ChoosingForm):
    # Required by the service, not the form, so that a correction can be previewed first.
    reason = ReasonField(required=False)
    # The revision that the page showed, so that two referees cannot overwrite each other.
    revision = forms.IntegerField(widget=forms.HiddenInput, min_value=1)

    @property
    def terms(self) -> dict[str, Any]:
        """For `edit_game`."""
        return {"reason": self.cleaned_data["reason"], "base_revision": self.cleaned_data["revision"]}


class HandForm(CorrectionForm, LaterDealsForm, RevisingForm):
    pass


class EditForm(RevisingForm):
    keep_deals = forms.BooleanField(
        label=_("Later hands keep the dealer and streak that they were played with"), required=False
    )

    @property
    def keeps_deals(self) -> bool:
        return bool(self["keep_deals"].value())


class AddHandForm(EditForm):
    place = forms.TypedChoiceField(label=_("Where it goes"), coerce=int)
    correction = forms.ChoiceField(
        label=_("What to add"),
        choices={"hand": _("A hand that was left out"), "figures": _("A payment between players")},
        initial="hand",
        widget=forms.RadioSelect,
    )
    entry = forms.CharField(widget=forms.HiddenInput, required=False)

    def __init__(self, *args: Any, record: engine.Record, **options: Any) -> None:
        super().__init__(*args, **options)
        self.record, count = record, len(record.hands)
        before = [(index, _("Before hand %(number)d") % {"number": index + 1}) for index in range(count)]
        self.offer("place", [(count, _("After the last hand")), *before])
        advice = _("Give a loss a minus sign.")
        self.fields["deltas"] = SeatsField(record.players, label=_("What each seat won or paid"), help_text=advice)

    def hand(self) -> engine.Hand:
        given = self.cleaned_data
        if given["correction"] == "hand":
            return entered_hand(given["entry"], self.record)
        if not any(given["deltas"] or ()):
            raise BadRequest("unreadable", _("Say who paid whom."), pointer="/deltas")
        return hand_from({"claim": {"deltas": given["deltas"]}}, self.record)


class DetailsForm(RevisingForm):
    reason = ReasonField()
    title = forms.CharField(label=_("Title"), required=False)
    played_at = forms.DateTimeField(
        label=_("Played"), widget=forms.DateTimeInput({"type": "datetime-local"}, format="%Y-%m-%dT%H:%M")
    )

    def __init__(self, *args: Any, content: Content) -> None:
        game, totals, order = content.game, content.record.totals, []
        shown = {"title": game.title, "played_at": game.played_at.replace(second=0, microsecond=0)}
        super().__init__(*args)
        self.content, self.initial = content, shown | {"revision": game.revision_number}
        for seat, player in enumerate(content.players):
            number = {"seat": seat + 1}
            label = _("Player %(seat)d") % number if totals else SEAT_NAMES[content.record.seating.wind(seat)]
            self.fields[f"seat{seat}"] = NameField(game.club, label, initial=label_of(player.main))
            if totals:
                self.fields[f"total{seat}"] = PointsField(label=_("Points %(seat)d") % number, initial=totals[seat])
            order += [f"seat{seat}", f"total{seat}"]
        self.order_fields([*order, "title", "played_at", "reason"])

    def edits(self) -> tuple[list[engine.Edit], list[str | None]]:
        """With the id of each seat's player."""
        given, club, names = self.cleaned_data, self.content.game.club, list(self.content.record.players)
        ids: list[str | None] = [player.public_id for player in self.content.players]
        for seat in range(len(names)):
            if f"seat{seat}" in self.changed_data:
                # With no id, the name is looked up among the aliases, and otherwise makes a new player.
                names[seat] = given[f"seat{seat}"]
                [ids[seat]] = ids_of(club, [names[seat]])
        details: dict[str, Any] = {"title": given["title"] or None, "played_at": given["played_at"].isoformat()}
        details = {name: value for name, value in details.items() if name in self.changed_data}
        if self.content.record.totals:
            details["totals"] = [given[f"total{seat}"] for seat in range(len(names))]
        return [engine.SetSeating(names), engine.SetDetails(**details)], ids


@page(get=Role.REFEREE, post=Role.REFEREE)
def correct_hand(visit: Visit, game: Game, number: int) -> HttpResponse:
    content = _finished(game)
    record, index = content.shown_record, index_of(number, len(content.hand_ids))
    fault = content.verdict.hands[index].error
    move = fault.move if fault and (fault.move or 0) < len(record.hands[index].moves or ()) else None
    initial = {"revision": game.revision_number, "correction": "figures" if move is None else "move"}
    if visit.accepts(form := visit.form(HandForm, record=record, index=index, move=move, initial=initial)):
        with visit.saving(form):
            if not isinstance(hand := form.corrected_hand(), engine.Hand):
                raise BadRequest("correction_required", _("Choose what to correct."), pointer="/correction")
            if saved := _save_or_preview(visit, game, form, content.edit_at("replace", index, hand), index):
                return saved
    return visit.show(
        "games/correct_hand.html",
        form=form,
        names=content.names,
        record=record,
        exhibit=exhibit_of(record, index),
        assessment=assess(content, index),
        asks_deals=asks_deals(content, index),
    )


@page(get=Role.REFEREE, post=Role.REFEREE)
def add_hand(visit: Visit, game: Game) -> HttpResponse:
    content = _finished(game)
    if content.record.totals:
        raise Conflict("totals_only", _("This game has only totals, so it has no hands to change."))
    form = visit.form(AddHandForm, record=content.shown_record, initial={"revision": game.revision_number})
    if visit.accepts(form):
        with visit.saving(form):
            index = form.cleaned_data["place"]
            if saved := _save_or_preview(visit, game, form, content.edit_at("insert", index, form.hand()), index):
                return saved
    return visit.show("games/add_hand.html", form=form, names=content.names)


@page(get=Role.REFEREE, post=Role.REFEREE)
def remove_hand(visit: Visit, game: Game, number: int) -> HttpResponse:
    content = _finished(game)
    index = index_of(number, len(content.hand_ids))
    form, edit = visit.form(EditForm, initial={"revision": game.revision_number}), content.edit_at("remove", index)
    edited = preview_edits(content, [edit], keep_deals=form.keeps_deals)
    visit.context |= {"edited": edited, "reviewed": edited.digest}
    if visit.accepts(form):
        with visit.saving(form):
            if saved := _save_or_preview(visit, game, form, edit, None):
                return saved
    return visit.show("games/remove_hand.html", form=form, names=content.names, hand=content.verdict.hands[index])


@page(get=Role.REFEREE, post=Role.REFEREE)
def correct_details(visit: Visit, game: Game) -> HttpResponse:
    if visit.accepts(form := visit.form(DetailsForm, content=_finished(game))):
        with visit.saving(form):
            edits, player_ids = form.edits()
            edit_game(game, edits, visit.actor, player_ids=player_ids, **form.terms)
            return _corrected(visit, game)
    return visit.show("games/correct_details.html", form=form)


def _finished(game: Game) -> Content:
    require_state(game, Game.State.FINISHED)
    return content_of(game)


def _save_or_preview(
    visit: Visit, game: Game, form: HandForm | EditForm, edit: engine.Edit, index: int | None
) -> HttpResponse | None:
    """What an edit does to the payments of other hands is shown before it can be saved. `index` is the new hand's."""
    apply = partial(edit_game, game, [edit], visit.actor, keep_deals=form.keeps_deals, **form.terms)
    edited, is_asked = apply(preview=True), "preview" in visit.POST
    others = [each for each in edited.effect.hands if each.hand != index]
    moves_others = any(each.before and each.after and each.before.deltas != each.after.deltas for each in others)
    if not is_asked and (visit.POST.get("reviewed") == edited.digest or not (moves_others or edited.next_game)):
        apply()
        return _corrected(visit, game)
    visit.context |= {"edited": edited, "reviewed": edited.digest, "must_review": not is_asked}
    if index is not None:
        hand, was = edited.after.record.hands[index], edited.before.record.hands
        visit.context |= {
            "new_hand": hand,
            "new_verdict": edited.after.verdict.hands[index],
            "drops_log": isinstance(edit, engine.ReplaceHand) and bool(was[index].moves) and hand.moves is None,
            "needed_evidence": evidence_needed(game, hand.evidence),
        }
    return None


def _corrected(visit: Visit, game: Game) -> HttpResponse:
    return visit.done(_("The game is corrected. The earlier revision is kept."), "game", game.public_id)
