"""The score sheet, and who sits where. Its script writes hands through the API, as any other client does."""

from datetime import timedelta
from typing import Annotated, Any, Literal, NamedTuple

from django import forms
from django.conf import settings
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from msgspec import Meta, Struct
from msgspec.structs import replace

from games import engine
from games.archive.contents import Content, content_of, seated_players
from games.archive.edit import Edited, edit_game, preview_edits
from games.archive.live import takes_late_hands
from games.archive.players import ids_of
from games.archive.policy import read_hand
from games.archive.results import result_of
from games.archive.storage import require_state
from games.archive.undo import last_step, undo_edit
from games.clubs.access import Actor
from games.common.limits import engine_language, record_limits
from games.models import Game, Role
from replays.web.base import Visit, page
from replays.web.forms import ChoosingForm, PlayerInput, current_meet, meet_choices
from replays.web.namesakes import suggested_players
from replays.web.ranking import evidence_lacking, evidence_needed, last_side_stakes, usual_variant
from replays.web.words import explained, say

OPEN_GAMES_SHOWN = 20
# No hand is played as quickly as this, so a second win by one player within it is likely the same win.
SAME_HAND_WITHIN = timedelta(seconds=90)
_HARMLESS = ("deal_restated", "abandoned")


class Row(NamedTuple):
    id: int
    hand: engine.Hand
    verdict: engine.HandVerdict
    needed_evidence: str | None


class PreviewQuery(Struct):
    """`hand` is an id. By default, the posted hand is added at the end."""

    action: Literal["replace", "insert", "remove", "undo", "late"] = "insert"
    hand: Annotated[int, Meta(ge=0)] | None = None
    keep_deals: bool = False
    # The ETag at which the hand was begun, unless this device's own hand led to it.
    after: str = ""


@never_cache  # Going back must not show the sheet as it was when it was opened.
@page(get=Role.RECORDER, section="sheet")
def sheet(visit: Visit, game: Game) -> HttpResponse:
    if game.evidence == "totals":
        return redirect("game", game.public_id)
    content, points_count = content_of(game, reader=visit.actor), not evidence_needed(game, "reported")
    deals = next_deals(content.record)
    return visit.show("sheet/page.html", points_count=points_count, next_deals=deals, **_standing(content))


@page(get=Role.RECORDER)
def standing(visit: Visit, game: Game) -> HttpResponse:
    """The totals and hands so far, or nothing if they are still those that the page has `seen`."""
    if game.evidence == "totals":
        return redirect("game", game.public_id)
    if visit.GET.get("seen") == game.etag:
        return HttpResponse()
    return visit.show("sheet/standing.html", **_standing(content_of(game, reader=visit.actor)))


def _standing(content: Content) -> dict[str, Any]:
    game, record, verdict = content.game, content.record, content.verdict
    rows = zip(content.hand_ids, record.hands, verdict.hands, evidence_lacking(game, verdict), strict=True)
    return {
        "content": content,
        "verdict": verdict,
        "names": content.names,
        "side_stakes": last_side_stakes(record),
        "rows": [Row(*row) for row in rows],
        "can_undo": last_step(game) is not None,
        "evening": game.meet and result_of(game.meet).around(content.players),
        "next_game": game.next_games.first(),
        "late_hands": "added" if takes_late_hands(game) else "refused" if game.state == Game.State.VOID else "referred",
    }


@page(post=Role.RECORDER)
def preview(visit: Visit, game: Game, template: str) -> HttpResponse:
    """What the posted change would do, and any question to ask first. The game may have ended meanwhile."""
    query = visit.query(PreviewQuery)
    try:
        edited, index = _previewed(game, visit.actor, query, visit.request.body)
    except engine.Unreadable as error:
        return render(visit.request, template, {"faults": explained(error, " ")})
    context = {"preview": edited, "names": edited.names, "action": query.action}
    return render(visit.request, template, context | ({} if index is None else _describe(game, edited, index, query)))


def _previewed(game: Game, actor: Actor, query: PreviewQuery, body: bytes) -> tuple[Edited, int | None]:
    """The change, and the place of the hand that was posted."""
    if query.action == "undo":
        return undo_edit(game, actor, preview=True), None
    content = content_of(game, reader=actor)
    if query.action == "late":
        hands = [read_hand(game, each) for each in engine.read_as(body, list[dict[str, Any]], record_limits())]
        return preview_edits(content, [engine.InsertHand(hand) for hand in hands]), None
    hand = None if query.action == "remove" else read_hand(game, body)
    index = len(content.hand_ids) if query.hand is None else content.place_of(query.hand)
    edited = preview_edits(content, [content.edit_at(query.action, index, hand)], keep_deals=query.keep_deals)
    return edited, index if hand else None


def _describe(game: Game, edited: Edited, index: int, query: PreviewQuery) -> dict[str, Any]:
    record = edited.after.record
    hand, verdict = record.hands[index], edited.after.verdict.hands[index]
    cautions = engine.cautions(hand, record.rules, record.seating)
    explanation = engine.explain_hand(record, index) if verdict.mismatch else None
    # These change what is paid. A miscount by the table does not, since the engine's figures stand.
    doubts = [say(note.message) for note in (*cautions, *verdict.notes) if note.code not in _HARMLESS]
    remarks = [say(note.message) for note in (*cautions, *verdict.notes)]
    if verdict.error:
        remarks.insert(0, say(verdict.error.message))
        doubts = [remarks[0], str(_("Nobody will be paid for this hand.")), *doubts]
    elif explanation:
        remarks.append(_in_brief(explanation))
    if query.after == game.etag and _repeats_the_last_hand(game, edited):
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
        "needed_evidence": evidence_needed(game, verdict.evidence),
    }


def _repeats_the_last_hand(game: Game, edited: Edited) -> bool:
    endings = [(hand.winner, hand.is_played) for hand in edited.after.verdict.hands[-2:]]
    just_added = game.edits.filter(action="hand_added", created_at__gt=timezone.now() - SAME_HAND_WITHIN)
    return endings[:1] == endings[1:] and just_added.filter(version=game.version).exists()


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


@page(get=Role.RECORDER, section="sheet")
def new_sheet(visit: Visit) -> HttpResponse:
    club = visit.club
    games = list(Game.objects.filter(club=club, state=Game.State.OPEN).order_by("-pk")[:OPEN_GAMES_SHOWN])
    seated, meet = seated_players(games), visit.GET.get("meet") or current_meet(club)
    return visit.show(
        "sheet/new.html",
        open_games=[(game, seated[game.pk]) for game in games],
        players=suggested_players(club),
        variants=engine.VARIANTS,
        usual_variant=usual_variant(club),
        meets=meet_choices(club, meet),
        chosen_meet=meet,
        seats=engine.Seating().seats,
        name_length=settings.MAX_NAME_LENGTH,
    )


class SeatingForm(ChoosingForm):
    first_dealer = forms.TypedChoiceField(label=_("First dealer"), coerce=int, empty_value=None, required=False)
    first_streak = forms.IntegerField(label=_("The dealer's streak at the first hand"), min_value=0, required=False)
    move_results = forms.BooleanField(
        label=_("Each player's results move with them"),
        required=False,
        help_text=_(
            "Tick this if the right players were entered in the wrong order. Otherwise results stay with the seats."
        ),
    )

    def __init__(self, *args: Any, content: Content) -> None:
        record = content.shown_record
        super().__init__(*args)
        self.dealer_name = record.players[record.first_dealer]
        self.club = content.game.club
        self.seated = {name: player.public_id for name, player in zip(record.players, content.players, strict=True)}
        self.recorded = dict(zip(record.players, content.record.players, strict=True))
        winds = record.seating.names(engine_language())
        self.offer("first_dealer", [("", _("No change")), *enumerate(winds)])
        self.initial["first_streak"] = record.first_streak
        if not engine.layout_of(record.variant).counts_streak:
            del self.fields["first_streak"]
        for seat, (label, name) in enumerate(zip(winds, record.players, strict=True)):
            self.fields[f"seat{seat}"] = forms.CharField(label=label, initial=name, widget=PlayerInput(self.club))

    @property
    def seat_fields(self) -> list[forms.BoundField]:
        return [self[f"seat{seat}"] for seat in range(len(self.seated))]

    def seating(self) -> tuple[engine.SetSeating, list[str | None]]:
        given = self.cleaned_data
        names = [given[field.name] for field in self.seat_fields]
        player_ids = list(map(self.seated.get, names, ids_of(self.club, names)))
        dealer = given["first_dealer"]
        if dealer is None and given["move_results"] and self.dealer_name in names:
            dealer = names.index(self.dealer_name)
        names = [self.recorded.get(name, name) for name in names]
        return engine.SetSeating(names, dealer, given.get("first_streak"), given["move_results"]), player_ids


@page(get=Role.RECORDER, post=Role.RECORDER, section="sheet")
def reseat(visit: Visit, game: Game) -> HttpResponse:
    """Once the game has hands, a seating is saved only after its effect has been shown."""
    require_state(game, Game.State.OPEN)
    if visit.accepts(form := visit.form(SeatingForm, content=content_of(game))):
        with visit.saving(form):
            seating, player_ids = form.seating()
            reviewed = f"{game.version} {seating} {player_ids}"
            if not game.hand_count or visit.POST.get("reviewed") == reviewed:
                edit_game(game, [seating], visit.actor, player_ids=player_ids, version=game.version)
                return visit.done(_("The seating is corrected."), "sheet", game.public_id)
            visit.context |= {"preview": edit_game(game, [seating], visit.actor, preview=True), "reviewed": reviewed}
    return visit.show("sheet/seats.html", form=form)
