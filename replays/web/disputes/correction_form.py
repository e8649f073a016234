"""The form for a correction: changed figures, a changed move, a replacement hand, or a recorded log."""

from collections.abc import Sequence
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _
from msgspec.structs import replace

from games import engine
from games.archive.adjustments import MAX_POINTS
from games.archive.contents import Content
from games.common.limits import engine_language, record_limits
from games.common.problems import BadRequest
from games.disputes.assessments import Correction, disputable_hands, without_unused_kongs
from replays.web import words
from replays.web.disputes.exhibits import action_name, move_choices
from replays.web.forms import ChoosingForm, PointsField, SignedInput

CORRECTIONS = {
    "figures": _("The table's figures were written down wrongly"),
    "move": _("A move was written down wrongly"),
    "hand": _("The winner or the tiles were different"),
    "log": _("The move log that I entered in the recorder"),
}
EDITS = {
    "replace": _("Replace it"),
    "insert": _("Insert a move before it"),
    "append": _("Insert a move after it"),
    "remove": _("Remove it"),
}
ACTIONS = ("draw", "discard", "pung", "kong", "bonus", "win")
# The fields of each kind of correction. Values left in the other kinds' fields are ignored.
_FIELDS = {
    "figures": ("claimed", "deltas"),
    "move": ("edit", "seat", "action", "tile"),
    "hand": ("entry",),
    "log": ("log",),
}


class SeatsWidget(forms.MultiWidget):
    template_name = "disputes/seats_widget.html"

    def __init__(self, names: Sequence[str]) -> None:
        super().__init__([SignedInput] * len(names))
        self.names = names

    def decompress(self, value: Any) -> list[int | None]:
        return [None] * len(self.names)

    def get_context(self, name: str, value: Any, attrs: dict[str, Any] | None) -> dict[str, Any]:
        return super().get_context(name, value, attrs) | {"names": self.names}


class SeatsField(forms.MultiValueField):
    """A blank seat counts as 0. With all blank, the value is None."""

    def __init__(self, names: Sequence[str], **options: Any) -> None:
        seat = PointsField(error_messages={"invalid": _("Enter whole numbers.")})
        super().__init__([seat] * len(names), widget=SeatsWidget(names), required=False, **options)

    def compress(self, data_list: list[int | None]) -> list[int] | None:
        return [figure or 0 for figure in data_list] or None


class CorrectionForm(ChoosingForm):
    """`correction` names one of CORRECTIONS, or is "none"."""

    correction = forms.ChoiceField(label=_("Correction"), widget=forms.RadioSelect, required=False)
    claimed = forms.IntegerField(label=_("The hand's points"), min_value=0, max_value=MAX_POINTS, required=False)
    move = forms.TypedChoiceField(label=_("Which move"), coerce=int, empty_value=None, required=False)
    edit = forms.ChoiceField(label=_("What to do with that move"), choices=EDITS, required=False)
    seat = forms.TypedChoiceField(label=_("Who moved"), coerce=int, empty_value=None, required=False)
    action = forms.ChoiceField(label=_("What they did"), required=False)
    tile = forms.ChoiceField(label=_("Which tile"), required=False)
    entry = forms.CharField(widget=forms.HiddenInput, required=False)
    log = forms.CharField(widget=forms.HiddenInput, required=False)

    def __init__(self, *args: Any, record: engine.Record, index: int, move: int | None, **options: Any) -> None:
        """`index` and `move` count from 0."""
        super().__init__(*args, **options)
        self.hand, self.record, self.totals = disputable_hands(record)[index], record, record.totals
        label = _("Each player's total") if self.totals else _("What each seat won or paid")
        advice = _("Give a loss a minus sign.") if self.totals else _("Optional. Give a payment a minus sign.")
        self.fields["deltas"] = SeatsField(record.players, label=label, help_text=advice, initial=self.totals)
        possible = {"move": bool(self.hand.moves), "log": bool(self["log"].value())}
        kinds = ["figures"] if self.totals else [kind for kind in CORRECTIONS if possible.get(kind, True)]
        winds = [] if self.totals else record.seating.names(engine_language())
        self.offer("correction", [(kind, CORRECTIONS[kind]) for kind in kinds])
        self.offer("move", [("", _("The hand as a whole")), *move_choices(self.hand, record.seating)])
        self.offer("seat", enumerate(map(" · ".join, zip(winds, record.players, strict=False))))
        self.offer("action", [(kind, action_name(kind)) for kind in ACTIONS])
        self.offer("tile", [(name, words.tile_name(name)) for name in engine.TILE_NAMES])
        if claim := self.hand.claim:
            self.initial.update(claimed=claim.points, deltas=claim.deltas)
        if self.hand.moves and move is not None:
            made = self.hand.moves[move]
            self.initial.update(move=move + 1, seat=made.seat, action=made.type, tile=made.tile)

    def offer_no_correction(self, label: object) -> None:
        self.offer("correction", [("none", label), *self.fields["correction"].choices])  # type: ignore[attr-defined]
        self.initial["correction"] = "none"

    def clean(self) -> None:
        for kind, names in _FIELDS.items():
            if kind != self.cleaned_data.get("correction"):
                for name in names:
                    self.errors.pop(name, None)

    @property
    def editor_hand(self) -> engine.Hand | str:
        """What the hand editor starts from. Of a move log, it can show only what the table agreed."""
        agreed = engine.Hand(side_stakes=self.hand.side_stakes, declared=self.hand.declared)
        return self["entry"].value() or (self.hand if self.hand.moves is None else agreed)

    @property
    def chosen_move(self) -> int | None:
        number: int | None = self.cleaned_data["move"]
        return None if number is None else number - 1

    def corrected_hand(self) -> Correction | None:
        builders = {"figures": self._with_figures, "move": self._with_move, "hand": self._entered, "log": self._entered}
        if self.cleaned_data["correction"] not in builders:
            return None
        if self.totals:
            return list(self.cleaned_data["deltas"] or [0] * len(self.totals))
        try:
            return hand_from(engine.dump(builders[self.cleaned_data["correction"]]()), self.record)
        except engine.Unreadable as error:
            raise _refusal(words.explained(error, " ")) from None

    def _with_figures(self) -> engine.Hand:
        points, deltas = self.cleaned_data["claimed"], self.cleaned_data["deltas"]
        if self.hand.evidence == "reported" and points is None and deltas is None:
            raise _refusal(_("Enter the hand's points or each player's payment."))
        before = self.hand.claim or engine.Claim()
        # Claimed items add up to the claimed points, so they go when those change.
        claim = engine.Claim(points=points, deltas=deltas, items=before.items if points == before.points else None)
        return without_unused_kongs(replace(self.hand, claim=None if claim == engine.Claim() else claim))

    def _with_move(self) -> engine.Hand:
        given, index, moves = self.cleaned_data, self.chosen_move, list(self.hand.moves or ())
        if index is None:
            raise _refusal(_("Choose the move that was written down wrongly."))
        made = engine.Move(given["action"], given["seat"], None if given["action"] == "win" else given["tile"])
        old = moves[index]
        edits = {"remove": [], "insert": [made, old], "append": [old, made]}
        moves[index : index + 1] = edits.get(given["edit"], [replace(made, metadata=old.metadata)])
        return replace(self.hand, moves=moves)

    def _entered(self) -> engine.Hand:
        [field] = _FIELDS[self.cleaned_data["correction"]]
        return replace(entered_hand(self.cleaned_data[field], self.record), metadata=self.hand.metadata)


class LaterDealsForm(forms.Form):
    """A referee's choice for the later hands that have no log and name no dealer."""

    later_deals = forms.ChoiceField(
        label=_("If this changes who deals the later hands"),
        choices={
            "follow": _("Work the dealers out again: only the writing was wrong"),
            "keep": _("Keep the dealers: the table really played on that way"),
        },
        initial="follow",
        widget=forms.RadioSelect,
        required=False,
    )

    @property
    def keeps_deals(self) -> bool:
        return self.cleaned_data.get("later_deals") == "keep"


def asks_deals(content: Content, index: int) -> bool:
    """Whether the choice in `LaterDealsForm` can matter to a correction of this hand."""
    later = engine.tracked_hands(content.tracked)[index + 1 :]
    return any(each.hand.moves_the_deal and not each.has_own_deal for each in later) or content.game.next_games.exists()


def hand_from(data: bytes | dict[str, Any], record: engine.Record) -> engine.Hand:
    return engine.read_hand(data, record.rules, record_limits(), record.seating)


def entered_hand(entry: str, record: engine.Record) -> engine.Hand:
    """The hand editor's field is empty while the hand is unfinished."""
    if not entry:
        raise _refusal(_("Finish entering the hand first."))
    return hand_from(entry.encode(), record)


def _refusal(detail: object) -> BadRequest:
    return BadRequest("unreadable", detail, pointer="/correction")
