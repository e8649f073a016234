"""The recorder's pages: on its own, for a hand of a game, for a dispute, and the replay of what was entered."""

from typing import Any, get_args

from django.http import HttpResponse
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.gzip import gzip_page
from msgspec.structs import replace

from games import engine
from games.archive.contents import content_of
from games.clubs.rates import throttle
from games.common.limits import engine_language
from games.common.problems import NotFound
from games.models import Dispute, Game, Role
from replays.web.base import ANYONE, Visit, index_of, page
from replays.web.disputes.exhibits import action_name
from replays.web.disputes.pages import Case
from replays.web.ranking import last_side_stakes, uses_side_stakes
from replays.web.recorder.draft import Action
from replays.web.recorder.logs import UNNAMED, blank_hand, game_from, unpack
from replays.web.table.address import table_in, variant_in
from replays.web.table.replay import Viewer
from replays.web.words import rules_in_words


@page(get=ANYONE)
def recorder(visit: Visit) -> HttpResponse:
    if packed := visit.GET.get("log"):
        start = unpack(packed)
    else:
        variant, seating = variant_in(visit.GET), table_in(visit.GET)
        players = list(UNNAMED[engine_language()][: seating.size])
        start = engine.Record(players=players, rules={"variant": variant}, hands=[blank_hand(variant, 0, seating)])
    setting = {"is_blank": not packed, "in_game": False, "has_stakes": False}
    return _show(visit, start, setting, variants=engine.VARIANTS, sizes=engine.TABLE_SIZES, back=reverse("home"))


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
    case, back = Case(dispute, visit.actor), reverse("dispute", args=[dispute.public_id])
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
    """`start` and `setting` come back with each `Question`."""
    return visit.show(
        "recorder/page.html",
        setting={"start": engine.to_builtins(start), **setting},
        layout=engine.layout_of(start.variant),
        seats=start.seating.seats,
        actions=[(action, action_name(action)) for action in get_args(Action)],
        **context,
    )
