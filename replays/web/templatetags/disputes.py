"""Tags for disputes: a proposed correction, changed moves, a refused win's tiles, and a member's notices."""

from collections.abc import Sized
from difflib import SequenceMatcher
from typing import Any

from django import template
from msgspec.structs import replace

from games import engine
from games.clubs.access import Actor
from games.disputes.assessments import Proposal, disputable_hands
from games.disputes.notices import Notices, notices_for
from games.models import Club, Role
from replays.web.disputes.exhibits import describe_move, move_choices
from replays.web.ranking import evidence_needed
from replays.web.recorder.logs import game_from, pack

register = template.Library()
register.filter(evidence_needed)


@register.inclusion_tag("disputes/proposal.html", name="proposal", takes_context=True)
def show_proposal(context: template.Context, proposal: Proposal, record: engine.Record, index: int) -> dict[str, Any]:
    old, new = disputable_hands(record)[index], proposal.hand
    # Each hand to show, with its number if it is an added one.
    hands = [] if proposal.added and old == new else [(0, new, proposal.verdict)]
    hands += [(number, each.hand, each.verdict) for number, each in enumerate(proposal.added, len(record.hands) + 1)]
    both_logged = old.moves is not None and new.moves is not None
    return {
        "proposal": proposal,
        "record": record,
        "names": record.players,
        "hands": [(*shown, evidence_needed(context["game"], shown[2].evidence)) for shown in hands],
        "old": old,
        "packed_log": packed_log(record, index, new) if new.moves is not None and new != old else "",
        "drops_log": old.moves is not None and new.moves is None,
        "changes_deal": both_logged and _setup(old) != _setup(new),
    }


@register.simple_tag
def packed_log(record: engine.Record, index: int, log: engine.Hand) -> str:
    """For the address of the recorder or of a replay."""
    return pack(replace(game_from(record, index), hands=[log]))


@register.inclusion_tag("disputes/laid_down.html")
def laid_down(hand: engine.Hand, verdict: engine.HandVerdict, names: list[str]) -> dict[str, Any]:
    """The tiles of a refused win, which has no reading to show them."""
    shown = None if verdict.reading else hand.showdown
    melds = [[meld.tile] * (3 if meld.type == "pung" else 4) for meld in shown.melds] if shown else []
    return {"shown": shown, "melds": melds, "wild": verdict.wild, "names": names}


@register.inclusion_tag("disputes/move_edits.html")
def move_edits(old: engine.Hand | None, new: engine.Hand, names: Sized) -> dict[str, Any]:
    return {"edits": _move_edits(old, new, engine.Seating(len(names))) if old and new.moves is not None else []}


@register.simple_tag
def dispute_notices(club: Club, actor: Actor) -> Notices:
    return notices_for(actor.user, [(club.pk, actor.role or Role.VIEWER)]).get(club.pk, Notices())


def _setup(hand: engine.Hand) -> tuple[object, ...]:
    return hand.dice, hand.wall, hand.indicator, hand.wild, hand.deal, hand.shown, hand.horses


def _move_edits(old: engine.Hand, new: engine.Hand, seating: engine.Seating) -> list[tuple[bool, str]]:
    """Each removed or added move, as (is added, description)."""
    before, after = ([describe_move(move, seating) for move in hand.moves or ()] for hand in (old, new))
    old_lines, new_lines, edits = move_choices(old, seating), move_choices(new, seating), []
    for tag, old_start, old_end, new_start, new_end in SequenceMatcher(None, before, after, False).get_opcodes():
        if tag != "equal":
            edits += [(False, text) for _, text in old_lines[old_start:old_end]]
            edits += [(True, text) for _, text in new_lines[new_start:new_end]]
    return edits
