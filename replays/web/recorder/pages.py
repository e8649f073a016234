"""The recorder's pages, and its one request: the taps so far go in, and all that the page should show comes out."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal, get_args

from django.http import HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.gzip import gzip_page
from msgspec import Meta, Struct
from msgspec.structs import replace

from games import engine
from games.archive.contents import content_of
from games.clubs.rates import client_address, throttle
from games.common.limits import engine_language, record_limits
from games.common.problems import BadRequest, NotFound
from games.models import Dispute, Game, Role
from replays.web import words
from replays.web.base import ANYONE, Visit, index_of, page
from replays.web.disputes.exhibits import action_name, describe_move
from replays.web.disputes.pages import DisputeCase
from replays.web.ranking import last_side_stakes, uses_side_stakes
from replays.web.recorder.draft import Action, Recording, Tap
from replays.web.recorder.logs import UNNAMED, blank_hand, game_from, is_one_log, pack, position_of, unpack
from replays.web.table.calculator import table_in, variant_in
from replays.web.table.replay import Viewer, sides_from
from replays.web.words import explained, rules_in_words

MAX_TAPS = 1500
MAX_BODY_BYTES = 256 * 1024


@page(get=ANYONE)
def recorder(visit: Visit) -> HttpResponse:
    if packed := visit.GET.get("log"):
        start = unpack(packed)
    else:
        variant, seating = variant_in(visit.GET), table_in(visit.GET)
        players = list(UNNAMED[engine_language()][: seating.size])
        start = engine.Record(players=players, rules={"variant": variant}, hands=[blank_hand(variant, 0, seating)])
    setting = {"is_blank": not packed, "in_game": False, "has_stakes": False}
    tables = [engine.Seating(size).seats for size in engine.TABLE_SIZES]
    return _show(visit, start, setting, variants=engine.VARIANTS, tables=tables, back=reverse("home"))


@never_cache
@page(get=Role.VIEWER)
def for_game(visit: Visit, game: Game, number: int) -> HttpResponse:
    """For a hand of a game, or the next one of an open game."""
    content, is_open = content_of(game, reader=visit.actor), game.state == Game.State.OPEN
    index, on_sheet = index_of(number, len(content.hand_ids) + is_open), is_open and visit.actor.can(Role.RECORDER)
    hand_id, back = [*content.hand_ids, None][index], reverse("sheet" if on_sheet else "game", args=[game.public_id])
    return _show_hand(visit, content.shown_record, index, None, hand_id=hand_id, back=back, on_sheet=on_sheet)


@page(get=Role.VIEWER, section="disputes")
def for_dispute(visit: Visit, dispute: Dispute) -> HttpResponse:
    """Starts from the log in the address, which is how a comment links to one, or else from the proposal's."""
    case, back = DisputeCase(dispute, visit.actor), reverse("dispute", args=[dispute.public_id])
    record, found = case.record, case.assessment
    if not record.hands:
        raise NotFound()
    log = found.proposal.hand if found.proposal else None
    if packed := visit.GET.get("log"):
        linked = unpack(packed)
        log = linked.hands[0] if (linked.variant, linked.seating) == (record.variant, record.seating) else None
    return _show_hand(visit, record, found.hand, log, back=back, can_rule=case.can_rule)


@gzip_page
@page(get=ANYONE, costly=["review"])
def replay(visit: Visit) -> HttpResponse:
    throttle(visit.request, "open")
    viewer = Viewer(visit, unpack(visit.GET.get("log", "")))
    rules = rules_in_words(viewer.record.rules)
    return viewer.show(
        "recorder/replay.html", viewer.replayer.verdict, hints_url=reverse("recorder-hints"), rules=rules
    )


@page(get=ANYONE)
def hints(visit: Visit) -> HttpResponse:
    throttle(visit.request, "open")
    return Viewer(visit, unpack(visit.GET.get("log", ""))).show_hints()


def _show_hand(
    visit: Visit, record: engine.Record, index: int, log: engine.Hand | None, **context: Any
) -> HttpResponse:
    """One hand as a game that starts there. A hand with no log starts blank, and keeps what the table claimed."""
    game = game_from(record, index)
    stored = record.hands[index] if index < len(record.hands) else None
    log = next((hand for hand in (log, stored) if hand and hand.moves is not None), None)
    hand = log or blank_hand(record.variant, game.first_dealer, game.seating)
    if stored and not log and stored.moves_the_deal:
        if stored.streak is not None and stored.dealer is not None:  # A5
            hand = replace(blank_hand(record.variant, stored.dealer, game.seating), streak=stored.streak)
        hand = replace(hand, claim=stored.claim, metadata=stored.metadata)
        hand = replace(hand, declared=stored.declared, side_stakes=stored.side_stakes)
    elif not stored:
        hand = replace(hand, side_stakes=last_side_stakes(record))
    # What a draft on the phone was made on. It stands in for neither another seating nor another stored hand.
    basis = engine.digest(replace(game, hands=[each for each in (stored, log) if each]))
    context |= {"number": index + 1, "index": index, "basis": basis, "is_new": stored is None}
    setting = {"is_blank": log is None, "in_game": True, "has_stakes": uses_side_stakes(visit.club, record)}
    return _show(visit, replace(game, hands=[hand]), setting, **context)


def _show(visit: Visit, start: engine.Record, setting: dict[str, bool], **context: Any) -> HttpResponse:
    """`start` and `setting` come back with each `ScreenRequest`."""
    return visit.show(
        "recorder/page.html",
        setting={"start": engine.to_builtins(start), **setting},
        layout=engine.layout_of(start.variant),
        seats=start.seating.seats,
        actions=[(action, action_name(action)) for action in get_args(Action)],
        **context,
    )


class ScreenRequest(Struct, forbid_unknown_fields=True):
    start: dict[str, Any]
    is_blank: bool
    in_game: bool
    taps: Annotated[list[Tap], Meta(max_length=MAX_TAPS)]
    has_stakes: bool = False
    # Repairs are a view of their own, because the search for them can take a second or two.
    view: Literal["table", "moves", "text", "result", "repairs"] = "table"


@gzip_page
@page(post=ANYONE)
def screen(visit: Visit) -> JsonResponse:
    # Counted apart from the other open routes, so that recorders and calculators cannot crowd each other out.
    throttle(visit.request, "open", subject=f"recorder {client_address(visit.request)}")
    if len(visit.request.body) > MAX_BODY_BYTES:
        raise BadRequest("too_large", _("This log is too large for the recorder."))
    question = engine.read_as(visit.request.body, ScreenRequest, record_limits())
    start = engine.read_record(question.start, record_limits())
    if not is_one_log(start):
        raise BadRequest("not_one_log", _("The recorder works on the move log of one hand."))
    draft = Recording(start, is_blank=question.is_blank, in_game=question.in_game)
    refusals = list(draft.apply(question.taps).items())
    return JsonResponse(Screen(draft, question.has_stakes).answer(question.view) | {"refusals": refusals})


class Screen:
    def __init__(self, draft: Recording, has_stakes: bool = False) -> None:
        self.draft, self.has_stakes = draft, has_stakes
        self.record = draft.record()
        self.unreadable = ""
        # A move that is being changed is shown on the table.
        self.moves = shown = draft.moves[: len(draft.played) + (draft.is_changing and draft.stage == "move")]
        try:
            self.record = engine.read_record(engine.dump(self.record), record_limits())
            self.position = position_of(draft.record(shown))
        except engine.Unreadable as error:
            self.unreadable = explained(error)
            self.position = position_of(draft.record([move for move in shown if move.type != "win"]))
        fault = self.position.error
        self.awaits_horses = bool(fault and draft.takes_horses and _lacks_horses(fault))
        self.fault = None if self.awaits_horses or self.unreadable else fault
        self.is_usable = not self.unreadable and not draft.lacks_indicator

    def answer(self, view: str) -> dict[str, Any]:
        if view == "repairs":
            found = engine.explain_hand(self.record, 0) if self.is_usable else None
            return {"panel": self._render("repairs", explanation=found)}
        draft, fault, due = self.draft, self.fault, self.draft.due
        illegal = draft.moves[fault.move] if fault and fault.move is not None else None

        return {
            "deck": self._deck(),
            "prompt": self._prompt(),
            "last_move": f"{len(self.moves)}. {describe_move(self.moves[-1], draft.seating)}" if self.moves else "",
            "board": self._board(),
            "frame": engine.to_builtins(replace(self.position, legal_moves=[], after_unseen_draw=[])),
            "illegal": engine.to_builtins(illegal),
            "acting": draft.seat if draft.stage in ("deal", "shown") else due.seat if due else None,
            "indicator": None if draft.lacks_indicator else self.position.indicator,
            "wild": self.record.hands[0].wild,
            "offers": list(self._offers()),
            "playable": self._playable(),
            "is_opening": engine.is_opening(draft.played) and self.position.bonus_tile is not None,
            "is_inserting": draft.cursor is not None and not draft.is_changing,
            "is_changing": draft.is_changing,
            "is_over": self._is_over(),
            "panel": self._panel(view),
        } | self._log(view)

    def _log(self, view: str) -> dict[str, Any]:
        """The log in the forms that this view offers."""
        record, language = self.record, engine_language()
        if view == "text":
            hand = replace(record.hands[0], indicator=None) if self.draft.lacks_indicator else record.hands[0]
            if self.draft.in_game:
                return {"text": engine.write_hand_text(hand, language, record.seating)}
            return {"text": engine.write_text(replace(record, hands=[hand]), language)}
        if view == "result" and self.is_usable:
            text = engine.write_text(record, language)
            return {"record": engine.to_builtins(record), "text": text, "link": pack(record)}
        return {}

    def _deck(self) -> str:
        stage = self.draft.stage
        return "deal" if stage in ("indicator", "wild", "deal") else stage if stage in ("play", "move") else "question"

    def _prompt(self) -> str:
        draft, due = self.draft, self.draft.due
        seat = draft.seat if draft.stage in ("deal", "winning_tile", "shown") or not due else due.seat
        if draft.stage == "move":
            wording = _("Tap the right tile, seat or action") if draft.is_changing else _("Seat, action, then the tile")
        elif draft.stage != "play":
            wording = {
                "indicator": _("Tap the indicator"),
                "wild": _("Tap the tile that was named wild."),
                "deal": _("Tap %(seat)s's dealt tiles, if they were seen"),
                "kong": _("%(seat)s kongs which tile?"),
                "winning_tile": _("%(seat)s wins on which tile?"),
                "shown": _("Tap the tiles that %(seat)s laid down"),
            }[draft.stage]
        elif self.awaits_horses:
            wording = _("Tap the horses that were turned")
        elif due is None or (self.position.to_act is None and not self.fault):
            wording = _("The hand is over")
        else:
            wording = _("%(seat)s draws…") if due.type == "draw" else _("%(seat)s discards…")
        return wording % {"seat": words.SEAT_NAMES[draft.seating.wind(seat)]}

    def _legal_moves(self) -> list[engine.Move]:
        due, position = self.draft.due, self.position
        if self.fault or due is None:
            return []
        return position.legal_moves + (position.after_unseen_draw if due.type == "discard" else [])

    def _offers(self) -> Iterator[str]:
        """The names of the buttons to light up: what is legal now, or what is chosen."""
        draft = self.draft
        if draft.stage == "move":
            yield from (f"seat-{draft.intent.seat}", f"action-{draft.intent.type}")
        elif draft.stage == "play":
            claims = self.position.legal_moves if self.position.open_discard else []
            for move in self._legal_moves():
                if move in claims or move.type == "bonus":
                    yield f"{move.type}-{move.seat}"
                if move not in claims and draft.due and move.seat == draft.due.seat:
                    yield move.type
        else:
            yield draft.stage if draft.stage in ("indicator", "wild") else f"seat-{draft.seat}"

    def _playable(self) -> list[str | None] | None:
        """The tiles that the next tap could legally be, where that is known."""
        due, stage = self.draft.due, self.draft.stage
        if self.fault or due is None or due.type != "discard" or stage not in ("play", "kong"):
            return None
        wanted = "kong" if stage == "kong" else "discard"
        return [move.tile for move in self._legal_moves() if (move.type, move.seat) == (wanted, due.seat)] or None

    def _is_over(self) -> bool:
        draft = self.draft
        if draft.stage != "play" or draft.cursor is not None or self.awaits_horses or not self.is_usable:
            return False
        return draft.due is None if self.fault else self.position.to_act is None

    def _board(self) -> str:
        draft, position = self.draft, self.position
        context = {
            "layout": draft.layout,
            "names": self.record.players,
            "sides": sides_from(next(filter(draft.is_seen, draft.seating.seats), 0), draft.seating),
            "hand": position.verdict,
            "replay": {"indicator": None, "wild": None} if draft.lacks_indicator else position,
        }
        return render_to_string("replay/board.html", context)

    def _panel(self, view: str) -> str:
        draft = self.draft
        if view == "moves":
            return self._render("moves", moves=[describe_move(move, draft.seating) for move in draft.moves])
        if view == "result":
            verdict = engine.verify(self.record).hands[0] if self.is_usable else None
            explanation = engine.explain_hand(self.record, 0) if verdict and verdict.mismatch else None
            return self._render("result", verdict=verdict, explanation=explanation)
        # Counted from 1, with 0 for a fault of the deal.
        place = 0 if self.fault is None or self.fault.move is None else self.fault.move + 1
        is_asked = self.fault is not None and draft.stage == "play" and draft.kept != place
        return self._render("table", is_asked=is_asked, place=place) if view == "table" else ""

    def _render(self, name: str, **context: Any) -> str:
        shared = {"screen": self, "draft": self.draft, "hand": self.record.hands[0], "names": self.record.players}
        return render_to_string(f"recorder/{name}.html", shared | context).strip()


def _lacks_horses(fault: engine.Fault) -> bool:
    message = fault.message
    return message.code == "impossible.horses" and message.params["count"] < message.params["needed"]
