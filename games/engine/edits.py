"""The ways in which a record can change, and the one function that applies them.

After a hand is edited, later hands take the deal that now follows (S3). One that has a log or names its dealer keeps
the deal that it was played with, and with `keep_deals` they all do. Such a deal is written into the record (A5), and
`Tracking.kept` remembers that the table did not state it, so that the next edit can work it out again.
"""

import unicodedata
from collections.abc import Sequence
from typing import Any, Literal, TypeAlias

import msgspec
from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import asdict, replace

from games.engine.judge import Deal, apparent_winner, deal_after, deal_of, stated_dealer, verify
from games.engine.reader import check_record
from games.engine.record import Claim, Hand, Record, with_rules
from games.engine.reseating import in_new_seats, moved_hand
from games.engine.tracking import (
    RecordChange,
    TrackedHand,
    TrackedRecord,
    Tracking,
    details_of,
    hand_origins,
    tracked_hands,
    with_hands,
)
from games.engine.variants import variant_of
from games.engine.verdict import HandVerdict


class ReplaceHand(Struct, frozen=True):
    """The hand keeps a deal that was stated or kept for it, unless the new one was dealt otherwise."""

    id: int
    hand: Hand


class InsertHand(Struct, frozen=True):
    """Before the hand with the id `before`, or else at the end."""

    hand: Hand
    before: int | None = None


class RemoveHand(Struct, frozen=True):
    id: int


class StateDeal(Struct, frozen=True):
    """The table's word on how a hand was dealt (A5). With neither figure, the deal follows from the hand before."""

    id: int
    dealer: int | None = None
    streak: int | None = None


class SetSeating(Struct, frozen=True):
    """None leaves a field as it is. Results stay with the seats, unless `move_results` takes each player's along."""

    players: list[str] | None = None
    first_dealer: int | None = None
    first_streak: int | None = None
    move_results: bool = False


class SetDetails(Struct, frozen=True, kw_only=True):
    """None removes a field. `rules` changes only those that it names."""

    title: str | UnsetType | None = UNSET
    played_at: str | UnsetType | None = UNSET
    external_id: str | UnsetType | None = UNSET
    metadata: dict[str, Any] | UnsetType | None = UNSET
    totals: list[int] | UnsetType = UNSET
    rules: dict[str, Any] | UnsetType = UNSET


class ReplaceRecord(Struct, frozen=True):
    """The fields named in `omitted` stay as they are, and so do rules that the record leaves out."""

    record: Record
    omitted: tuple[str, ...] = ()


class Revert(Struct, frozen=True):
    """Take an earlier change back, and keep those made since."""

    change: RecordChange


Edit: TypeAlias = ReplaceHand | InsertHand | RemoveHand | StateDeal | SetSeating | SetDetails | ReplaceRecord | Revert
EditFault: TypeAlias = Literal[
    "no_such_hand", "totals_only", "has_hands", "other_players", "hand_has_log", "changed_since", "hand_sealed"
]


class CannotEdit(Exception):
    def __init__(self, code: EditFault) -> None:
        super().__init__(code)
        self.code = code


def apply_edits(tracked: TrackedRecord, edits: Sequence[Edit], *, keep_deals: bool = False) -> TrackedRecord:
    """Hands and records in the edits must be as the reader returns them. Raises `CannotEdit` or `Unreadable`."""
    for edit in edits:
        handed_on = tracked.tracking.handed_on or None
        if isinstance(edit, Revert) and (change := edit.change.handed_on) and change[1] == handed_on:
            handed_on = change[0]
        tracked = _apply(tracked, edit, keep_deals)
        tracked.tracking.handed_on = handed_on or UNSET
    return tracked


def keep_later_deals(before: Record, after: Record, *, every_hand: bool = False) -> Record:
    """`after`, with the deals that its changes would move kept as in `before`. For a caller that keeps no tracking."""
    tracked = TrackedRecord(before, Tracking.load(None, len(before.hands)))
    dealt = apply_edits(tracked, [ReplaceRecord(after)], keep_deals=every_hand).record.hands
    pairs = zip(after.hands, dealt, strict=True)
    return replace(after, hands=[replace(hand, dealer=kept.dealer, streak=kept.streak) for hand, kept in pairs])


def _apply(tracked: TrackedRecord, edit: Edit, keep_deals: bool) -> TrackedRecord:
    before, hands, next_id = tracked.record, tracked_hands(tracked), tracked.tracking.next_id
    if before.totals is not None and isinstance(edit, ReplaceHand | InsertHand | RemoveHand | StateDeal):
        raise CannotEdit("totals_only")
    # `start` is the first hand whose deal is worked out again.
    record, start, replaced = before, len(hands), {}
    match edit:
        case ReplaceHand():
            place = _place(hands, edit.id)
            old, start = hands[place], place + 1
            hands[place], replaced = _successor(old, _with_stated_deal(old, edit.hand)), {old.id: old.hand}
        case InsertHand():
            start = len(hands) if edit.before is None else _place(hands, edit.before)
            hands.insert(start, TrackedHand(next_id, edit.hand))
        case RemoveHand():
            del hands[(start := _place(hands, edit.id))]
        case StateDeal():
            start = _place(hands, edit.id)
            hands[start] = TrackedHand(edit.id, replace(hands[start].hand, dealer=edit.dealer, streak=edit.streak))
        case SetSeating():
            record, hands = _reseated(before, hands, edit)
            start = 0 if edit.move_results and record.players != before.players else start
        case SetDetails():
            record = _with_details(before, edit)
        case ReplaceRecord():
            record = _with_omitted(before, edit)
            replaced = {each.id: each.hand for each in hands}
            hands, start = _lined_up(hands, record.hands, next_id)
        case Revert():
            record, hands = _reverted(before, hands, edit.change)
            _check_fit(record, hands)
            return with_hands(record, _dealt(record, hands, start=None), next_id)
    _check_fit(record, hands)
    hands = _at_table(record, before, hands)
    restarts = (record.first_dealer, record.first_streak) != (before.first_dealer, before.first_streak)
    if restarts or record.seating != before.seating or variant_of(record).rules != variant_of(before).rules:
        start = 0
    hands = _dealt(record, hands, start, keep_deals=keep_deals, new_streak=restarts)
    return with_hands(record, [_consistent(record, each, replaced.get(each.id)) for each in hands], next_id)


def _check_fit(record: Record, hands: list[TrackedHand]) -> None:
    """Every hand must fit the seats and rules."""
    if record.totals is None:
        check_record(replace(record, hands=[each.hand for each in hands]))


def _at_table(record: Record, before: Record, hands: list[TrackedHand]) -> list[TrackedHand]:
    """A deal that was kept at a table of another size no longer holds."""
    return hands if record.seating == before.seating else [TrackedHand(each.id, each.hand) for each in hands]


def _place(hands: list[TrackedHand], hand_id: int) -> int:
    if hand_id not in (ids := [each.id for each in hands]):
        raise CannotEdit("no_such_hand")
    return ids.index(hand_id)


# The deal


def _dealt(
    record: Record, hands: list[TrackedHand], start: int | None, *, keep_deals: bool = False, new_streak: bool = False
) -> list[TrackedHand]:
    """Decide which hands from `start` on keep their deal. With None, none is released, and only logs gain one.

    `new_streak` says that the first deal was changed on purpose, so a log takes the streak that now follows.
    """
    variant, due, result = variant_of(record), Deal(record.first_dealer, record.first_streak), []
    for place, each in enumerate(hands):
        played, is_kept = each.deal, each.is_kept
        if played and not variant.counts_streak:
            played = Deal(played.dealer, 0)
        if played and each.hand.streak is None and not each.hand.is_payment:
            if start is None:
                is_kept = is_kept or (each.has_own_deal and played != due)
            elif place >= start:
                follows = new_streak and not is_kept and played.dealer == due.dealer
                is_kept = played != due and (keep_deals or (each.has_own_deal and not follows))
        hand = TrackedHand(each.id, each.hand, played, is_kept).as_recorded
        deal, is_legal = deal_of(hand, due)
        result.append(TrackedHand(each.id, each.hand, deal if is_legal else None, is_kept))
        due = deal_after(variant, hand, *deal)
    return result


def _with_stated_deal(old: TrackedHand, hand: Hand) -> Hand:
    if old.hand.streak is None or old.deal is None or hand.streak is not None or not _is_dealt_by(hand, old.deal):
        return hand
    return replace(hand, dealer=old.deal.dealer, streak=old.deal.streak)


def _successor(old: TrackedHand, hand: Hand) -> TrackedHand:
    """`hand` in the place of `old`. A client that sends a kept deal back has not made it the table's word."""
    if old.is_kept and (hand.dealer, hand.streak) == old.deal:
        hand = replace(hand, dealer=old.hand.dealer, streak=None)
    if old.deal and hand.streak is None and _is_dealt_by(hand, old.deal):
        return replace(old, hand=hand)
    return TrackedHand(old.id, hand)


def _is_dealt_by(hand: Hand, deal: Deal) -> bool:
    return not hand.is_payment and stated_dealer(hand) in (None, deal.dealer)


# The table's figures


def _consistent(record: Record, new: TrackedHand, old: Hand | None) -> TrackedHand:
    """A claim can state both points and payments. If a correction changes only one, the other follows."""
    hand, claim = new.hand, new.hand.claim
    if not (old and old.claim and claim and claim.deltas and new.deal) or hand == old:
        return new
    deal, payments = new.deal, claim.deltas

    def judged(figures: Claim) -> HandVerdict:
        hands = [replace(new.as_recorded, claim=figures)]
        return verify(replace(record, first_dealer=deal.dealer, first_streak=deal.streak, hands=hands)).hands[0]

    verdict = judged(claim)
    if verdict.mismatch is None:
        return new
    same_points, same_payments = claim.points == old.claim.points, claim.deltas == old.claim.deltas
    has_other_winner = apparent_winner(hand) != apparent_winner(old)
    if same_payments and (not same_points or has_other_winner):
        claim = replace(claim, deltas=None)
    elif same_points and not same_payments and hand.evidence != "reported":
        claim = claim if verdict.mismatch.deltas else replace(claim, points=verdict.points)
    elif same_points and not same_payments and verdict.winner is not None:
        nothing, one = (judged(Claim(points=points)).deltas[verdict.winner] for points in (0, 1))
        claim = Claim(points=max(0, (payments[verdict.winner] - nothing) // (one - nothing)), deltas=claim.deltas)
        if judged(claim).mismatch:
            # No number of points gives these payments, so they stand as written, any kongs included.
            hand, claim = replace(hand, kong_payments=[]), Claim(deltas=claim.deltas)
    return replace(new, hand=replace(hand, claim=None if claim == Claim() else claim))


# Seats and details


def _reseated(record: Record, hands: list[TrackedHand], edit: SetSeating) -> tuple[Record, list[TrackedHand]]:
    fields = {name: value for name, value in asdict(edit).items() if value is not None and name != "move_results"}
    after = replace(record, **fields)
    if not edit.move_results:
        return after, hands
    seats = _new_seats(record.players, after.players)
    after.totals = record.totals and in_new_seats(record.totals, seats)
    for each in hands:
        each.hand, each.deal = _moved(each.hand, seats), each.deal and Deal(seats[each.deal.dealer], each.deal.streak)
    return after, hands


def seats_after(edits: Sequence[Edit], before: Record, after: Record) -> list[int] | None:
    """For each old seat, where these edits took its results. None if results stayed with the seats."""
    moves = any(
        (isinstance(edit, SetSeating) and edit.move_results) or (isinstance(edit, Revert) and edit.change.new_seats)
        for edit in edits
    )
    return _new_seats(before.players, after.players) if moves and before.players != after.players else None


def _new_seats(before: Sequence[str], after: Sequence[str]) -> list[int]:
    """For each old seat, where its player sits now."""
    if sorted(before) != sorted(after):
        before, after = (
            [" ".join(unicodedata.normalize("NFKC", name).casefold().split()) for name in names]
            for names in (before, after)
        )
    if sorted(before) != sorted(after) or len(set(before)) < len(before):
        raise CannotEdit("other_players")
    return [after.index(name) for name in before]


def _moved(hand: Hand, seats: list[int]) -> Hand:
    if hand.moves is not None and seats != sorted(seats):
        raise CannotEdit("hand_has_log")
    return moved_hand(hand, seats)


def _with_details(record: Record, edit: SetDetails) -> Record:
    if edit.totals is not UNSET and record.totals is None:
        raise CannotEdit("has_hands")
    after = replace(record, **{name: value for name, value in asdict(edit).items() if value is not UNSET})
    return after if edit.rules is UNSET else with_rules(replace(after, rules=record.rules | edit.rules))


# A whole record


def _with_omitted(before: Record, edit: ReplaceRecord) -> Record:
    record = replace(edit.record, **{name: getattr(before, name) for name in edit.omitted})
    return with_rules(record, before.rules if record.variant == before.variant else None)


def _lined_up(old: list[TrackedHand], new: list[Hand], next_id: int) -> tuple[list[TrackedHand], int]:
    """The new hands, with the ids of the old ones that they continue, and where the deal may first have moved."""
    origins, hands = hand_origins([each.hand for each in old], new), []
    for place, hand in enumerate(new):
        if place in origins:
            hands.append(_successor(old[origins[place]], hand))
        else:
            hands.append(TrackedHand(next_id, hand))
            next_id += 1
    for place, (was, now) in enumerate(zip(old, hands, strict=False)):
        if was.id != now.id or was.as_recorded != new[place]:
            stays_kept = was.id == now.id and new[place].streak is not None
            return hands, place + stays_kept
    return hands, len(hands)


# Undoing


def _reverted(record: Record, hands: list[TrackedHand], change: RecordChange) -> tuple[Record, list[TrackedHand]]:
    details = details_of(record)
    if any(details[name] != after for name, (_before, after) in change.details.items()):
        raise CannotEdit("changed_since")
    restored = msgspec.convert(details | {name: before for name, (before, _after) in change.details.items()}, Record)
    by_id = {each.id: each for each in _at_table(restored, record, hands)}
    order = _order_before(list(by_id), change)
    if change.new_seats:
        # A result that was entered since names the new seats, and would go to another player.
        moved = {each.id for each in change.hands if each.action == "replaced"}
        if any(each.id not in moved and _moved(each.hand, change.new_seats) != each.hand for each in hands):
            raise CannotEdit("changed_since")
    for each in change.hands:
        now = by_id.pop(each.id, None)
        if each.is_sealed:
            raise CannotEdit("hand_sealed")
        if each.action != "dealt" and (now and now.hand) != (each.after and each.after.hand):
            raise CannotEdit("changed_since")
        if now and each.before and each.after:
            hand = now.hand if each.action == "dealt" else each.before.hand
            # A deal that has been kept or released since stays so.
            is_as_left = now.is_kept == each.after.is_kept and (not now.is_kept or now.deal == each.after.deal)
            is_as_left &= each.action != "dealt" or (now.hand.streak is None and not now.hand.is_payment)
            by_id[each.id] = replace(each.before, hand=hand) if is_as_left else _successor(now, hand)
        elif each.action == "removed" and each.before:
            by_id[each.id] = each.before
    return restored, [by_id[hand_id] for hand_id in order]


def _order_before(ids: list[int], change: RecordChange) -> list[int]:
    """The ids without those that the change inserted, and with each that it removed after the hand it followed."""
    before, after = change.ids_before, change.ids_after
    if ids == after:
        return before
    moved_seats = "players" in change.details and any(each.action == "replaced" for each in change.hands)
    if change.reorders or moved_seats:
        raise CannotEdit("changed_since")
    order, place = [key for key in ids if key in before or key not in after], 0
    for key in before:
        if key not in after and key not in order:
            order.insert(place, key)
        if key in order:
            place = order.index(key) + 1
    return order
