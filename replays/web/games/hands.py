"""A referee adds a hand to a finished game, or removes one."""

from typing import Any

from django import forms
from django.http import HttpResponse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from games import engine
from games.archive.hand_edits import HandEdit, preview_of
from games.common.limits import record_limits
from games.common.problems import BadRequest, Conflict, NotFound
from replays.web.disputes.correction_form import SeatsField
from replays.web.games.corrections import CorrectionPage, RevisingForm
from replays.web.ranking import evidence_needed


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
        self.variant, count = record.variant, len(record.hands)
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
            return engine.read_hand(given["entry"].encode(), self.variant, record_limits())
        if not any(given["deltas"] or ()):
            raise BadRequest("unreadable", _("Say who paid whom."), pointer="/deltas")
        return engine.read_hand({"claim": {"deltas": given["deltas"]}}, self.variant, record_limits())


class EditPage(CorrectionPage):
    def form_options(self) -> dict[str, Any]:
        return {"initial": {"revision": self.game.revision_number}}

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(names=self.content.record.players, **kwargs)

    def apply(self, form: EditForm, edit: HandEdit) -> HttpResponse:
        preview = preview_of(self.content.record, self.content.verdict, edit)
        needed = evidence_needed(self.game, edit.hand.evidence) if edit.hand else None
        if "preview" in self.request.POST:
            return self.show(form, preview=preview, needed_evidence=needed)
        return self.correct(form, preview.record)


class AddHand(EditPage):
    template_name = "games/add_hand.html"
    form_class = AddHandForm

    def form_options(self) -> dict[str, Any]:
        if self.content.record.totals:
            raise Conflict("totals_only", gettext("This game has only totals, so it has no hands to change."))
        return super().form_options() | {"record": self.content.record}

    def save(self, form: AddHandForm) -> HttpResponse:
        given = form.cleaned_data
        return self.apply(form, HandEdit("insert", given["place"], form.hand(), given["keep_deals"]))


class RemoveHand(EditPage):
    template_name = "games/remove_hand.html"
    form_class = EditForm

    def edit(self, keep_deals: bool) -> HandEdit:
        if not 1 <= self.kwargs["number"] <= len(self.content.record.hands):
            raise NotFound()
        return HandEdit("remove", self.kwargs["number"] - 1, keep_deals=keep_deals)

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        edit = self.edit(bool(kwargs["form"]["keep_deals"].value()))
        kwargs["preview"] = preview_of(self.content.record, self.content.verdict, edit)
        return super().get_context_data(hand=self.content.verdict.hands[edit.index], **kwargs)

    def save(self, form: EditForm) -> HttpResponse:
        edit = self.edit(form.cleaned_data["keep_deals"])
        if len(self.content.record.hands) == 1:
            raise Conflict("no_hands", gettext("This is the game's only hand. Void the game instead."))
        return self.apply(form, edit)
