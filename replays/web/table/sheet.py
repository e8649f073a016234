"""The score sheet. These views only draw it: its script writes through the API, as any other client does."""

from typing import Annotated, Any, NamedTuple

import msgspec
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from msgspec import Meta, Struct

from games import engine
from games.api.framework.requests import read_query
from games.archive.contents import HandAction, content_of
from games.archive.edit import Edited, preview_edits
from games.archive.live import takes_late_hands
from games.archive.results import result_of
from games.common.limits import record_limits
from games.models import Game, Role
from replays.web.base import GamePage
from replays.web.ranking import evidence_lacking, evidence_needed
from replays.web.words import say

_SEATS = range(4)
# A hand for each way that one can end, by the name that scoreboard.js gives it.
_ENDINGS = {
    **{str(seat): engine.Hand(winner=seat, claim=engine.Claim(points=0)) for seat in _SEATS},
    "exhausted": engine.Hand(exhausted=True),
    "payment": engine.Hand(claim=engine.Claim(deltas=[0, 0, 0, 0])),
}


class Row(NamedTuple):
    verdict: engine.HandVerdict
    needed_evidence: str | None
    # The hand as JSON, unless it has a move log, which the controls would drop.
    editable: str | None


class SheetPage(GamePage):
    role = Role.RECORDER
    section = "sheet"


class StandingPage(SheetPage):
    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if self.game.evidence == "totals":
            return redirect("game", self.game.public_id)
        return super().get(request, *args, **kwargs)

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        content = content_of(self.game, reader=self.actor)
        record, verdict = content.record, content.verdict
        lacking = evidence_lacking(self.game, verdict)
        editable = [_json(hand) if hand.moves is None else None for hand in record.hands]
        return super().get_context_data(
            record=record,
            verdict=verdict,
            names=record.players,
            names_json=_json(record.players),
            rows=[Row(*row) for row in zip(verdict.hands, lacking, editable, strict=True)],
            evening=self.game.meet and result_of(self.game.meet),
            is_concealed=content.is_concealed,
            next_game=self.game.next_games.first(),
            late_hands=self.fate_of_late_hands(),
            **kwargs,
        )

    def fate_of_late_hands(self) -> str:
        if takes_late_hands(self.game):
            return "added"
        return "refused" if self.game.state == Game.State.VOID else "referred"


class Sheet(StandingPage):
    template_name = "sheet/page.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        context = super().get_context_data(points_count=not evidence_needed(self.game, "reported"), **kwargs)
        return context | {"next_deals": _json(next_deals(context["record"]))}


class SheetStanding(StandingPage):
    """The totals and hands so far, or nothing if they are still those that the page has `seen`."""

    template_name = "sheet/standing.html"

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if request.GET.get("seen") == self.game.etag:
            return HttpResponse()
        return super().get(request, *args, **kwargs)


class Place(Struct):
    """Where a hand would go, counting from 0. By default, at the end."""

    action: HandAction = "insert"
    hand: Annotated[int, Meta(ge=0)] | None = None
    keep_deals: bool = False


class SheetPreview(SheetPage):
    """The posted hand's score, and any question to ask before it is saved. The game may have ended meanwhile."""

    template_name = "sheet/preview.html"
    http_method_names = ["post"]

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        place, content = read_query(request.GET, Place), content_of(self.game, reader=self.actor)
        index = len(content.record.hands) if place.hand is None else place.hand
        hand = None
        if place.action != "remove":
            try:
                hand = engine.read_hand(request.body, self.game.variant, record_limits())
            except engine.Unreadable as error:
                return self.render_to_response({"faults": " ".join(say(fault.message) for fault in error.faults)})
        preview = preview_edits(content, [content.edit_at(place.action, index, hand)], keep_deals=place.keep_deals)
        context = {"preview": preview, "names": preview.after.record.players}
        return self.render_to_response(context | (self.describe(preview, index) if hand else {}))

    def describe(self, preview: Edited, index: int) -> dict[str, Any]:
        hand, verdict = preview.after.record.hands[index], preview.after.verdict.hands[index]
        cautions = engine.cautions(hand, preview.after.record.rules)
        explanation = engine.explain_hand(preview.after.record, index) if verdict.mismatch else None
        # These change what is paid. A miscount by the table does not, since the engine's figures stand.
        doubts = [say(note.message) for note in (*cautions, *verdict.notes) if note.code != "deal_restated"]
        remarks = [say(note.message) for note in (*cautions, *verdict.notes)]
        if verdict.error:
            remarks.insert(0, say(verdict.error.message))
            doubts = [remarks[0], _("Nobody will be paid for this hand."), *doubts]
        elif explanation:
            remarks.append(_in_brief(explanation))
        return {
            "hand": verdict,
            "claim": hand.claim,
            "cautions": cautions,
            "explanation": explanation,
            "points_if_whole_take": engine.points_if_whole_take(hand, verdict, preview.after.record.rules),
            "remarks": remarks,
            "question": " ".join(doubts),
            "needed_evidence": evidence_lacking(self.game, preview.after.verdict)[index],
        }


class SheetReview(SheetPreview):
    """What replacing, inserting or removing a hand does to the totals and to later hands."""

    template_name = "sheet/review.html"


def next_deals(record: engine.Record) -> list[dict[str, dict[str, int]]]:
    """For each dealer and each ending, the next deal. The page follows this table while it has no connection."""

    def after(dealer: int, hand: engine.Hand) -> dict[str, int]:
        fresh, continued = (
            engine.verify(msgspec.structs.replace(record, first_dealer=dealer, first_streak=streak, hands=[hand]))
            for streak in (0, 1)
        )
        keeps_streak = continued.next_streak > fresh.next_streak
        return {"dealer": fresh.next_dealer, "keeps_streak": keeps_streak, "adds": fresh.next_streak}

    return [{ending: after(dealer, hand) for ending, hand in _ENDINGS.items()} for dealer in _SEATS]


def _in_brief(explanation: engine.HandExplanation) -> str:
    if not explanation.explanations:
        return say(explanation.message)
    likeliest = say(explanation.explanations[0].message)
    return likeliest if len(explanation.explanations) == 1 else _("Most likely: %(reason)s") % {"reason": likeliest}


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()
