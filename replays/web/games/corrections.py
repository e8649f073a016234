"""A referee corrects a game, which adds a revision."""

from typing import Any

from django import forms
from django.conf import settings
from django.http import HttpResponse
from django.utils.functional import cached_property
from django.utils.translation import gettext_lazy as _
from msgspec.structs import replace

from games import engine
from games.archive.contents import Content, content_of
from games.archive.corrections import correct_game
from games.archive.editing import require_state
from games.archive.hand_corrections import free_deals
from games.archive.players import PlayerIds
from games.common.limits import record_limits
from games.common.problems import BadRequest, NotFound
from games.disputes.assessments import assess, propose, with_hand
from games.models import Game, Role
from replays.web.base import FormPage, GamePage
from replays.web.disputes.correction_form import CorrectionForm, LaterDealsForm
from replays.web.disputes.exhibits import exhibit_of
from replays.web.forms import ChoosingForm, PointsField, ReasonField
from replays.web.namesakes import player_labels
from replays.web.words import SEAT_NAMES


class RevisingForm(ChoosingForm):
    # Required by the service, not the form, so that a correction can be previewed first.
    reason = ReasonField(required=False)
    # The revision that the page showed, so that two referees cannot overwrite each other.
    revision = forms.IntegerField(widget=forms.HiddenInput, min_value=1)


class HandForm(CorrectionForm, LaterDealsForm, RevisingForm):
    pass


class DetailsForm(RevisingForm):
    reason = ReasonField()
    title = forms.CharField(label=_("Title"), required=False)
    played_at = forms.DateTimeField(
        label=_("Played"), widget=forms.DateTimeInput({"type": "datetime-local"}, format="%Y-%m-%dT%H:%M")
    )

    def __init__(self, *args: Any, content: Content) -> None:
        game, labels = content.game, player_labels(content.game.club)
        self.known = {label: public_id for public_id, label in labels.items()}
        shown = {"title": game.title, "played_at": game.played_at.replace(second=0, microsecond=0)}
        super().__init__(*args)
        self.initial = shown | {"revision": game.revision_number}
        totals, order = content.record.totals, []
        self.seats = [f"seat{seat}" for seat in range(len(content.players))]
        for seat, (name, player) in enumerate(zip(self.seats, content.players, strict=True)):
            label = _("Player %(seat)d") % {"seat": seat + 1} if totals else SEAT_NAMES[seat]
            self.fields[name] = forms.CharField(
                label=label,
                initial=labels[player.main.public_id],
                max_length=settings.MAX_NAME_LENGTH,
                widget=forms.TextInput({"list": "known-players", "autocomplete": "off"}),
            )
            if totals:
                label = _("Points %(seat)d") % {"seat": seat + 1}
                self.fields[f"total{seat}"] = PointsField(label=label, initial=totals[seat])
            order += [name, f"total{seat}"]
        self.order_fields([*order, "title", "played_at", "reason"])


class CorrectionPage(GamePage, FormPage):
    role = Role.REFEREE

    @cached_property
    def content(self) -> Content:
        require_state(self.game, Game.State.FINISHED)
        return content_of(self.game)

    def correct(self, form: RevisingForm, record: engine.Record, player_ids: PlayerIds | None = None) -> HttpResponse:
        reason, revision = form.cleaned_data["reason"], form.cleaned_data["revision"]
        correct_game(self.game, record, self.actor, reason=reason, player_ids=player_ids, base_revision=revision)
        return self.done(_("The game is corrected. The earlier revision is kept."), "game", self.game.public_id)


class CorrectHand(CorrectionPage):
    template_name = "games/correct_hand.html"
    form_class = HandForm

    @cached_property
    def index(self) -> int:
        number: int = self.kwargs["number"]
        if not 1 <= number <= len(self.content.record.hands):
            raise NotFound()
        return number - 1

    def form_options(self) -> dict[str, Any]:
        index, record = self.index, self.content.record
        fault = self.content.verdict.hands[index].error
        move = fault.move if fault and (fault.move or 0) < len(record.hands[index].moves or ()) else None
        initial = {"revision": self.game.revision_number, "correction": "figures" if move is None else "move"}
        return {"record": record, "index": index, "move": move, "initial": initial}

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        record = self.content.record
        exhibit, assessment = exhibit_of(record, self.index, None), assess(self.content, self.index)
        return super().get_context_data(
            record=record,
            names=record.players,
            exhibit=exhibit,
            assessment=assessment,
            asks_deals=free_deals(record, self.index),
            **kwargs,
        )

    def save(self, form: HandForm) -> HttpResponse:
        hand = form.corrected_hand()
        if hand is None:
            raise BadRequest("correction_required", _("Choose what to correct."), pointer="/correction")
        corrected = with_hand(self.content.record, self.index, hand, keep_deals=form.keep_deals)
        if "preview" in self.request.POST:
            return self.show(form, preview=propose(self.content, corrected, self.index))
        return self.correct(form, corrected)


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
                names[seat], player_ids[seat] = given[field], form.known.get(given[field])
        after = replace(before, players=names)
        if before.totals:
            after.totals = [given[f"total{seat}"] for seat in range(len(names))]
        if "title" in form.changed_data:
            after.title = given["title"] or None
        if "played_at" in form.changed_data:
            after.played_at = given["played_at"].isoformat()
        return self.correct(form, engine.read_record(engine.canonical_json(after), record_limits()), player_ids)
