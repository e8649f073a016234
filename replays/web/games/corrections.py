"""A referee corrects a finished game, and a recorder or referee undoes a change."""

from typing import Any

from django import forms
from django.conf import settings
from django.http import HttpResponse
from django.utils.functional import cached_property
from django.utils.translation import gettext_lazy as _

from games import engine
from games.archive.contents import Content, content_of
from games.archive.edit import Edited, edit_game, preview_edits
from games.archive.storage import require_state
from games.archive.undo import undo_edit
from games.common.limits import record_limits
from games.common.problems import BadRequest, Conflict, NotFound
from games.disputes.assessments import assess
from games.models import Game, Role
from replays.web.base import FormPage, GamePage
from replays.web.disputes.correction_form import CorrectionForm, LaterDealsForm, SeatsField, asks_deals
from replays.web.disputes.exhibits import exhibit_of
from replays.web.forms import ChoosingForm, PlayerInput, PointsField, ReasonField
from replays.web.games.history import entries_of
from replays.web.namesakes import ids_by_label, player_labels
from replays.web.ranking import evidence_needed
from replays.web.words import SEAT_NAMES


class RevisingForm(ChoosingForm):
    # Required by the service, not the form, so that a correction can be previewed first.
    reason = ReasonField(required=False)
    # The revision that the page showed, so that two referees cannot overwrite each other.
    revision = forms.IntegerField(widget=forms.HiddenInput, min_value=1)


class HandForm(CorrectionForm, LaterDealsForm, RevisingForm):
    pass


class EditForm(RevisingForm):
    keep_deals = forms.BooleanField(
        label=_("Later hands keep the dealer and streak that they were played with"), required=False
    )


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
        self.fields["deltas"] = SeatsField(
            record.players, label=_("What each seat won or paid"), help_text=_("Give a loss a minus sign.")
        )

    def hand(self) -> engine.Hand:
        given = self.cleaned_data
        if given["correction"] == "hand":
            if not given["entry"]:
                raise BadRequest("unreadable", _("Finish entering the hand first."), pointer="/correction")
            return engine.read_hand(given["entry"].encode(), self.record.rules, record_limits(), self.record.seating)
        if not any(given["deltas"] or ()):
            raise BadRequest("unreadable", _("Say who paid whom."), pointer="/deltas")
        return engine.read_hand(
            {"claim": {"deltas": given["deltas"]}}, self.record.rules, record_limits(), self.record.seating
        )


class DetailsForm(RevisingForm):
    reason = ReasonField()
    title = forms.CharField(label=_("Title"), required=False)
    played_at = forms.DateTimeField(
        label=_("Played"), widget=forms.DateTimeInput({"type": "datetime-local"}, format="%Y-%m-%dT%H:%M")
    )

    def __init__(self, *args: Any, content: Content) -> None:
        game, labels = content.game, player_labels(content.game.club, [player.main.name for player in content.players])
        shown = {"title": game.title, "played_at": game.played_at.replace(second=0, microsecond=0)}
        super().__init__(*args)
        self.initial = shown | {"revision": game.revision_number}
        totals, order = content.record.totals, []
        self.seats = [f"seat{seat}" for seat in range(len(content.players))]
        for seat, (name, player) in enumerate(zip(self.seats, content.players, strict=True)):
            label = (
                _("Player %(seat)d") % {"seat": seat + 1} if totals else SEAT_NAMES[content.record.seating.wind(seat)]
            )
            self.fields[name] = forms.CharField(
                label=label,
                initial=labels.get(player.main.public_id, player.main.name),
                max_length=settings.MAX_NAME_LENGTH,
                widget=PlayerInput(game.club),
            )
            if totals:
                label = _("Points %(seat)d") % {"seat": seat + 1}
                self.fields[f"total{seat}"] = PointsField(label=label, initial=totals[seat])
            order += [name, f"total{seat}"]
        self.order_fields([*order, "title", "played_at", "reason"])


class UndoEditForm(forms.Form):
    reason = ReasonField(required=False)
    version = forms.IntegerField(min_value=1)


class CorrectionPage(GamePage, FormPage):
    role = Role.REFEREE

    @cached_property
    def content(self) -> Content:
        require_state(self.game, Game.State.FINISHED)
        return content_of(self.game)

    @cached_property
    def index(self) -> int:
        number: int = self.kwargs["number"]
        if not 1 <= number <= len(self.content.hand_ids):
            raise NotFound()
        return number - 1

    def form_options(self) -> dict[str, Any]:
        return {"initial": {"revision": self.game.revision_number}}

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(names=self.content.names, **kwargs)

    def edit(self, form: RevisingForm, edits: list[engine.Edit], **options: Any) -> Edited:
        reason, revision = form.cleaned_data["reason"], form.cleaned_data["revision"]
        return edit_game(self.game, edits, self.actor, reason=reason, base_revision=revision, **options)

    def correct(self, form: RevisingForm, edits: list[engine.Edit], **options: Any) -> HttpResponse:
        self.edit(form, edits, **options)
        return self.done(_("The game is corrected. The earlier revision is kept."), "game", self.game.public_id)

    def correct_hand(self, form: RevisingForm, edit: engine.Edit, index: int, keep_deals: bool) -> HttpResponse:
        """What this does to the payments of other hands is shown before it can be saved."""
        edited = self.edit(form, [edit], keep_deals=keep_deals, preview=True)
        context, is_asked = self.preview_of(edited, index), "preview" in self.request.POST
        others = [each for each in edited.effect.hands if each.hand != index or isinstance(edit, engine.RemoveHand)]
        moves_others = any(each.before and each.after and each.before.deltas != each.after.deltas for each in others)
        if is_asked or (
            (moves_others or edited.next_game) and self.request.POST.get("reviewed") != context["reviewed"]
        ):
            return self.show(form, must_review=not is_asked, **context)
        return self.correct(form, [edit], keep_deals=keep_deals)

    def preview_of(self, edited: Edited, index: int) -> dict[str, Any]:
        context = {"edited": edited, "reviewed": edited.digest}
        if isinstance(edit := edited.edits[0], engine.RemoveHand):
            return context
        hand, was = edited.after.record.hands[index], edited.before.record.hands
        return context | {
            "new_hand": hand,
            "new_verdict": edited.after.verdict.hands[index],
            "drops_log": isinstance(edit, engine.ReplaceHand) and bool(was[index].moves) and hand.moves is None,
            "needed_evidence": evidence_needed(self.game, hand.evidence),
        }


class CorrectHandPage(CorrectionPage):
    template_name = "games/correct_hand.html"
    form_class = HandForm

    def form_options(self) -> dict[str, Any]:
        index, record = self.index, self.content.shown_record
        fault = self.content.verdict.hands[index].error
        move = fault.move if fault and (fault.move or 0) < len(record.hands[index].moves or ()) else None
        initial = {"revision": self.game.revision_number, "correction": "figures" if move is None else "move"}
        return {"record": record, "index": index, "move": move, "initial": initial}

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        record = self.content.record
        exhibit, assessment = exhibit_of(record, self.index, None), assess(self.content, self.index)
        asks = asks_deals(self.content, self.index)
        return super().get_context_data(
            record=record, exhibit=exhibit, assessment=assessment, asks_deals=asks, **kwargs
        )

    def save(self, form: HandForm) -> HttpResponse:
        hand = form.corrected_hand()
        if not isinstance(hand, engine.Hand):
            raise BadRequest("correction_required", _("Choose what to correct."), pointer="/correction")
        return self.correct_hand(form, self.content.edit_at("replace", self.index, hand), self.index, form.keep_deals)


class AddHand(CorrectionPage):
    template_name = "games/add_hand.html"
    form_class = AddHandForm

    def form_options(self) -> dict[str, Any]:
        if self.content.record.totals:
            raise Conflict("totals_only", _("This game has only totals, so it has no hands to change."))
        return super().form_options() | {"record": self.content.shown_record}

    def save(self, form: AddHandForm) -> HttpResponse:
        index, keep_deals = form.cleaned_data["place"], form.cleaned_data["keep_deals"]
        return self.correct_hand(form, self.content.edit_at("insert", index, form.hand()), index, keep_deals)


class RemoveHandPage(CorrectionPage):
    template_name = "games/remove_hand.html"
    form_class = EditForm

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        edit, keep_deals = self.content.edit_at("remove", self.index), bool(kwargs["form"]["keep_deals"].value())
        preview = self.preview_of(preview_edits(self.content, [edit], keep_deals=keep_deals), self.index)
        return super().get_context_data(hand=self.content.verdict.hands[self.index], **preview | kwargs)

    def save(self, form: EditForm) -> HttpResponse:
        edit = self.content.edit_at("remove", self.index)
        return self.correct_hand(form, edit, self.index, form.cleaned_data["keep_deals"])


class CorrectDetails(CorrectionPage):
    template_name = "games/correct_details.html"
    form_class = DetailsForm

    def form_options(self) -> dict[str, Any]:
        return {"content": self.content}

    def save(self, form: DetailsForm) -> HttpResponse:
        given, before = form.cleaned_data, self.content.record
        names: list[str] = list(before.players)
        player_ids: list[str | None] = [player.public_id for player in self.content.players]
        for seat, field in enumerate(form.seats):
            if field in form.changed_data:
                # With no id, the name is looked up among the aliases, and otherwise makes a new player.
                names[seat], player_ids[seat] = given[field], ids_by_label(self.club, [given[field]]).get(given[field])
        details: dict[str, Any] = {}
        if before.totals:
            details["totals"] = [given[f"total{seat}"] for seat in range(len(names))]
        if "title" in form.changed_data:
            details["title"] = given["title"] or None
        if "played_at" in form.changed_data:
            details["played_at"] = given["played_at"].isoformat()
        return self.correct(form, [engine.SetSeating(names), engine.SetDetails(**details)], player_ids=player_ids)


class UndoEdit(GamePage, FormPage):
    template_name = "games/undo.html"
    role = Role.RECORDER
    form_class = UndoEditForm

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        self.actor.require(Role.REFEREE if self.game.revision_number else Role.RECORDER)
        number = self.kwargs["number"]
        try:
            kwargs["edited"] = undo_edit(self.game, self.actor, number, preview=True)
        except Conflict as problem:
            kwargs["refusal"] = problem.detail
        entries = entries_of(list(self.game.edits.filter(number=number)), with_metadata=True)
        return super().get_context_data(entry=entries[0], **kwargs)

    def save(self, form: UndoEditForm) -> HttpResponse:
        undo_edit(self.game, self.actor, self.kwargs["number"], **form.cleaned_data)
        where = "game" if self.game.revision_number else "sheet"
        return self.done(_("The change is undone."), where, self.game.public_id)
