"""Choosing a hand, and disputing it."""

from typing import Annotated, Any

from django.http import HttpRequest, HttpResponse
from django.utils.functional import cached_property
from django.utils.translation import gettext as _
from msgspec import Meta, Struct

from games.api.framework.requests import read_query
from games.archive.contents import Content, content_of
from games.disputes.assessments import Assessment, assess
from games.disputes.discussion import open_once, preview_dispute, require_disputable
from games.models import Role
from replays.web.base import FormPage, GamePage
from replays.web.disputes.exhibits import exhibit_of
from replays.web.disputes.forms import OpeningForm


class Place(Struct):
    """Hands and moves count from 1. Move 0, the deal in the replay viewer, means the whole hand."""

    hand: Annotated[int, Meta(ge=1)] | None = None
    move: Annotated[int, Meta(ge=0)] = 0


class NewDispute(FormPage, GamePage):
    template_name = "disputes/new.html"
    form_class = OpeningForm
    role = Role.VIEWER
    section = "disputes"

    @cached_property
    def content(self) -> Content:
        require_disputable(self.game)
        return content_of(self.game)

    @cached_property
    def assessment(self) -> Assessment:
        place = read_query(self.request.GET, Place)
        hand = 0 if self.game.evidence == "totals" else (place.hand or 0) - 1
        return assess(self.content, hand, place.move - 1 if place.move else None)

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if read_query(request.GET, Place).hand is not None or self.game.evidence == "totals":
            return super().get(request)
        self.template_name = "disputes/choose.html"
        return self.render_to_response(self.get_context_data(hands=self.content.verdict.hands))

    def form_options(self) -> dict[str, Any]:
        return {"record": self.content.shown_record, "index": self.assessment.hand, "move": self.assessment.move}

    def save(self, form: OpeningForm) -> HttpResponse:
        about: dict[str, Any] = {
            "hand": self.assessment.hand,
            "move": form.chosen_move,
            "correction": form.corrected_hand(),
            "base_revision": form.cleaned_data["revision"],
        }
        if "preview" in self.request.POST:
            return self.show(form, preview=preview_dispute(self.game, **about).proposal)
        statement, photos = form.cleaned_data["statement"], form.cleaned_data["photos"]
        dispute = open_once(self.game, self.actor, statement=statement, photos=photos, **about)
        message = _("The dispute is open. Members can comment, and a referee will rule on it.")
        return self.done(message, "dispute", dispute.public_id)

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        record = self.content.shown_record
        if "form" in kwargs:
            found = self.assessment
            kwargs |= {"assessment": found, "exhibit": exhibit_of(record, found.hand, found.move)}
        return super().get_context_data(record=record, names=record.players, **kwargs)
