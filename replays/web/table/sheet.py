"""The score sheet. These views only draw it: its script writes through the API, as any other client does."""

from datetime import timedelta
from typing import Annotated, Any, Literal, NamedTuple

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone
from django.utils.decorators import method_decorator
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from msgspec import Meta, Struct
from msgspec.structs import replace

from games import engine
from games.api.framework.requests import read_query
from games.archive.contents import content_of
from games.archive.edit import Edited, preview_edits
from games.archive.live import takes_late_hands
from games.archive.policy import read_hand
from games.archive.results import result_of
from games.archive.undo import last_step, undo_edit
from games.common.limits import record_limits
from games.models import Game, Role
from replays.web.base import GamePage
from replays.web.ranking import evidence_lacking, evidence_needed, last_side_stakes
from replays.web.words import say

# No hand is played as quickly as this, so a second win by one player within it is likely the same win.
SAME_HAND_WITHIN = timedelta(seconds=90)
_HARMLESS = ("deal_restated", "abandoned")


class Row(NamedTuple):
    id: int
    hand: engine.Hand
    verdict: engine.HandVerdict
    needed_evidence: str | None


class SheetPage(GamePage):
    role = Role.RECORDER
    section = "sheet"


class SheetStanding(SheetPage):
    """The totals and hands so far, or nothing if they are still those that the page has `seen`."""

    template_name = "sheet/standing.html"

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if self.game.evidence == "totals":
            return redirect("game", self.game.public_id)
        return HttpResponse() if request.GET.get("seen") == self.game.etag else super().get(request, *args, **kwargs)

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        game, content = self.game, content_of(self.game, reader=self.actor)
        record, verdict = content.record, content.verdict
        rows = zip(content.hand_ids, record.hands, verdict.hands, evidence_lacking(game, verdict), strict=True)
        return super().get_context_data(
            content=content,
            verdict=verdict,
            names=content.names,
            side_stakes=last_side_stakes(record),
            rows=[Row(*row) for row in rows],
            can_undo=last_step(game) is not None,
            evening=game.meet and result_of(game.meet),
            next_game=game.next_games.first(),
            late_hands="added"
            if takes_late_hands(game)
            else "refused"
            if game.state == Game.State.VOID
            else "referred",
            **kwargs,
        )


# Going back must not show the sheet as it was when it was opened.
@method_decorator(never_cache, name="dispatch")
class ScoreSheetPage(SheetStanding):
    template_name = "sheet/page.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        context = super().get_context_data(points_count=not evidence_needed(self.game, "reported"), **kwargs)
        return context | {"next_deals": next_deals(context["content"].record)}


class PreviewQuery(Struct):
    """`hand` is an id. By default, the posted hand is added at the end."""

    action: Literal["replace", "insert", "remove", "undo", "late"] = "insert"
    hand: Annotated[int, Meta(ge=0)] | None = None
    keep_deals: bool = False
    # The ETag at which the hand was begun, unless this device's own hand led to it.
    after: str = ""


class SheetPreview(SheetPage):
    """The posted hand's score, and any question to ask before it is saved. The game may have ended meanwhile."""

    template_name = "sheet/preview.html"
    http_method_names = ["post"]

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        query = read_query(request.GET, PreviewQuery)
        try:
            preview, index = self.preview(query, request.body)
        except engine.Unreadable as error:
            return self.render_to_response({"faults": " ".join(say(fault.message) for fault in error.faults)})
        context = {"preview": preview, "names": preview.names, "action": query.action}
        return self.render_to_response(context | ({} if index is None else self.describe(preview, index, query)))

    def preview(self, query: PreviewQuery, body: bytes) -> tuple[Edited, int | None]:
        """The change, and the place of the hand that was posted."""
        if query.action == "undo":
            return undo_edit(self.game, self.actor, preview=True), None
        content = content_of(self.game, reader=self.actor)
        if query.action == "late":
            hands = [read_hand(self.game, each) for each in engine.read_as(body, list[dict[str, Any]], record_limits())]
            return preview_edits(content, [engine.InsertHand(hand) for hand in hands]), None
        hand = None if query.action == "remove" else read_hand(self.game, body)
        index = len(content.hand_ids) if query.hand is None else content.place_of(query.hand)
        preview = preview_edits(content, [content.edit_at(query.action, index, hand)], keep_deals=query.keep_deals)
        return preview, index if hand else None

    def describe(self, preview: Edited, index: int, query: PreviewQuery) -> dict[str, Any]:
        record = preview.after.record
        hand, verdict = record.hands[index], preview.after.verdict.hands[index]
        cautions = engine.cautions(hand, record.rules, record.seating)
        explanation = engine.explain_hand(record, index) if verdict.mismatch else None
        # These change what is paid. A miscount by the table does not, since the engine's figures stand.
        doubts = [say(note.message) for note in (*cautions, *verdict.notes) if note.code not in _HARMLESS]
        remarks = [say(note.message) for note in (*cautions, *verdict.notes)]
        if verdict.error:
            remarks.insert(0, say(verdict.error.message))
            doubts = [remarks[0], _("Nobody will be paid for this hand."), *doubts]
        elif explanation:
            remarks.append(_in_brief(explanation))
        if query.after == self.game.etag and self.repeats_the_last_hand(preview):
            doubt = _("Another device has just saved hand %(number)d, which ended the same way. This may be that hand.")
            doubts.insert(0, doubt % {"number": index})
            remarks.insert(0, doubts[0])
        return {
            "hand": verdict,
            "claim": hand.claim,
            "cautions": cautions,
            "explanation": explanation,
            "points_if_whole_take": engine.points_if_whole_take(hand, verdict, record.rules),
            "remarks": remarks,
            "question": " ".join(doubts),
            "needed_evidence": evidence_lacking(self.game, preview.after.verdict)[index],
        }

    def repeats_the_last_hand(self, preview: Edited) -> bool:
        endings = [(hand.winner, hand.is_played) for hand in preview.after.verdict.hands[-2:]]
        just_added = self.game.edits.filter(
            version=self.game.version, action="hand_added", created_at__gt=timezone.now() - SAME_HAND_WITHIN
        )
        return endings[:1] == endings[1:] and just_added.exists()


class SheetReview(SheetPreview):
    """What a change does to the totals and to each hand."""

    template_name = "sheet/review.html"


def next_deals(record: engine.Record) -> list[dict[str, dict[str, int]]]:
    """For each dealer and each ending, the next deal. The page follows this table while it has no connection."""
    # By the names that scoreboard.js gives them.
    endings = {
        **{str(seat): engine.Hand(winner=seat, claim=engine.Claim(points=0)) for seat in record.seating.seats},
        "exhausted": engine.Hand(exhausted=True),
        "payment": engine.Hand(claim=engine.Claim(deltas=record.seating.zeros())),
    }

    def after(dealer: int, hand: engine.Hand) -> dict[str, int]:
        fresh, continued = (
            engine.verify(replace(record, first_dealer=dealer, first_streak=streak, hands=[hand])) for streak in (0, 1)
        )
        keeps_streak = continued.next_streak > fresh.next_streak
        return {"dealer": fresh.next_dealer, "keeps_streak": keeps_streak, "adds": fresh.next_streak}

    return [{ending: after(dealer, hand) for ending, hand in endings.items()} for dealer in record.seating.seats]


def _in_brief(explanation: engine.HandExplanation) -> str:
    if not explanation.explanations:
        return say(explanation.message)
    likeliest = say(explanation.explanations[0].message)
    return likeliest if len(explanation.explanations) == 1 else _("Most likely: %(reason)s") % {"reason": likeliest}
