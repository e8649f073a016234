"""Changing a record's hands or seating, and previewing the result. Nothing here is stored."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from django.utils.translation import gettext as _
from msgspec.structs import replace

from games import engine
from games.archive.effects import Effect, effect_of
from games.archive.players import PlayerIds, name_key
from games.archive.submit import read_unfinished
from games.common.limits import record_limits
from games.common.problems import BadRequest, Conflict, TooLarge

Action = Literal["replace", "insert", "remove"]


@dataclass(frozen=True)
class HandEdit:
    """An inserted hand goes before `index`.

    Later hands that have a log or name their dealer keep the deal as it was played (A5). With `keep_deals`, all do.
    """

    action: Action
    index: int
    hand: engine.Hand | None = None
    keep_deals: bool = False


@dataclass(frozen=True)
class Seating:
    """Results stay with the seats, unless `move_results` takes each player's along to their new seat."""

    players: list[str]
    player_ids: PlayerIds | None = None
    first_dealer: int | None = None
    move_results: bool = False


@dataclass(frozen=True)
class Preview:
    """`moves_deals` says whether `keep_deals` makes a difference to this edit."""

    record: engine.Record
    verdict: engine.Verdict
    effect: Effect
    moves_deals: bool = False


def edited(record: engine.Record, edit: HandEdit) -> engine.Record:
    return engine.keep_later_deals(record, _spliced(record, edit), every_hand=edit.keep_deals)


def preview_of(record: engine.Record, before: engine.Verdict, edit: HandEdit) -> Preview:
    spliced = _spliced(record, edit)
    recomputed, kept = (engine.keep_later_deals(record, spliced, every_hand=every) for every in (False, True))
    after = kept if edit.keep_deals else recomputed
    verdict = engine.verify(after)
    inserted, removed = (edit.index if edit.action == action else None for action in ("insert", "remove"))
    return Preview(after, verdict, effect_of(before, verdict, inserted=inserted, removed=removed), kept != recomputed)


def extended(record: engine.Record, hands: Sequence[engine.Hand]) -> engine.Record:
    return _with_hands(record, [*record.hands, *hands])


def reseated(record: engine.Record, seating: Seating) -> engine.Record:
    dealer = record.first_dealer if seating.first_dealer is None else seating.first_dealer
    after = replace(record, players=seating.players, first_dealer=dealer)
    after = read_unfinished(engine.to_builtins(after))
    if seating.move_results:
        seats = _new_seats(record.players, after.players)
        after.hands = [_moved(hand, seats) for hand in record.hands]
    return after


def seating_preview_of(record: engine.Record, before: engine.Verdict, seating: Seating) -> Preview:
    """The effect's "before" is in the new seat order if results move, so that each row is about one player."""
    after = reseated(record, seating)
    if seating.move_results:
        seats = _new_seats(record.players, after.players)
        hands = [
            replace(
                hand, dealer=seats[hand.dealer], winner=_seat(hand.winner, seats), deltas=_in_order(hand.deltas, seats)
            )
            for hand in before.hands
        ]
        before = replace(before, totals=_in_order(before.totals, seats), hands=hands)
    verdict = engine.verify(after)
    return Preview(after, verdict, effect_of(before, verdict))


def _spliced(record: engine.Record, edit: HandEdit) -> engine.Record:
    count = len(record.hands)
    if not 0 <= edit.index < count + (edit.action == "insert"):
        detail = _("There is no such hand: this game has %(count)d.") % {"count": count}
        raise Conflict("no_such_hand", detail, hand_count=count)
    if (edit.hand is None) != (edit.action == "remove"):
        raise BadRequest("invalid_edit", _("Give a hand to replace or insert, and none to remove."), pointer="/hand")
    hands = list(record.hands)
    hands[edit.index : edit.index + (edit.action != "insert")] = [] if edit.hand is None else [edit.hand]
    return _with_hands(record, hands)


def _with_hands(record: engine.Record, hands: list[engine.Hand]) -> engine.Record:
    if record.totals is not None:
        raise Conflict("totals_only", _("This game has only totals, so it has no hands to change."))
    limits, after = record_limits(), replace(record, hands=hands)
    if len(hands) > max(limits.hands, len(record.hands)):
        detail = _("The limit is %(limit)d hands a game. Finish this one and open another.") % {"limit": limits.hands}
        raise Conflict("too_many_hands", detail, limit=limits.hands)
    if len(engine.canonical_json(after)) > limits.record_bytes:
        detail = _("The limit is %(limit)d bytes a record. Finish this game and open another.")
        raise TooLarge("too_large", detail % {"limit": limits.record_bytes}, limit=limits.record_bytes)
    return after


def _new_seats(before: Sequence[str], after: Sequence[str]) -> list[int]:
    """For each old seat, where its player sits now."""
    if set(before) == set(after):
        return [after.index(name) for name in before]
    old, new = ([name_key(name) for name in names] for names in (before, after))
    if set(old) != set(new) or len(set(old)) < len(old):
        detail = _("Results can move only when the same four players change seats.")
        raise BadRequest("other_players", detail, pointer="/players")
    return [new.index(key) for key in old]


def _moved(hand: engine.Hand, seats: list[int]) -> engine.Hand:
    if hand.moves is not None and seats != sorted(seats):
        raise Conflict(
            "hand_has_log", _("A hand with a move log fixes the order of the seats, so results cannot move.")
        )
    claim = hand.claim
    return replace(
        hand,
        dealer=_seat(hand.dealer, seats),
        winner=_seat(hand.winner, seats),
        showdown=hand.showdown and replace(hand.showdown, seat=seats[hand.showdown.seat]),
        kong_payments=[
            replace(kong, seat=seats[kong.seat], payer=_seat(kong.payer, seats)) for kong in hand.kong_payments
        ],
        claim=replace(claim, deltas=_in_order(claim.deltas, seats)) if claim and claim.deltas else claim,
    )


def _seat(old: int | None, seats: list[int]) -> int | None:
    return None if old is None else seats[old]


def _in_order(figures: list[int], seats: list[int]) -> list[int]:
    return [figures[seats.index(seat)] for seat in range(len(seats))]
