"""What is kept beside a record so that its hands can be followed through edits, and what an edit changed."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import Annotated, Any, Literal, NamedTuple, Self

import msgspec
from msgspec import UNSET, Meta, Struct, UnsetType
from msgspec.structs import replace

from games.engine.judge import Deal, deal_after, deal_of
from games.engine.record import Hand, Record
from games.engine.variants import variant_of
from games.engine.verdict import HandVerdict, Status, Verdict

BySeat = Annotated[list[int], Meta(min_length=2)]
# Every field of a record but its hands.
DETAILS = tuple(name for name in Record.__struct_fields__ if name != "hands")


class Tracking(Struct, forbid_unknown_fields=True):
    """Each hand's id, which no other hand of the game ever gets, and the deals that an edit wrote into the record.

    `kept` says what was written into a hand: its whole `deal`, or only its `streak` since it named its dealer.
    `handed_on` is the deal that the game after a swap was last given, if that is not the one which is due.
    """

    ids: list[int]
    next_id: int
    kept: dict[int, Literal["deal", "streak"]] = {}
    handed_on: Deal | UnsetType = UNSET

    @classmethod
    def load(cls, stored: object, hand_count: int) -> Self:
        """From JSON values, or from None for a game that was never edited."""
        if stored is None:
            return cls(list(range(hand_count)), hand_count)
        return msgspec.convert(stored, cls, str_keys=True)

    def fits(self, record: Record) -> bool:
        hands = dict(zip(self.ids, record.hands, strict=False))
        return (
            len(hands) == len(self.ids) == len(record.hands)
            and all(0 <= key < self.next_id < 2**31 for key in hands)
            and all(key in hands and None not in (hands[key].dealer, hands[key].streak) for key in self.kept)
        )


class TrackedRecord(NamedTuple):
    record: Record
    tracking: Tracking


class TrackedHand(Struct, omit_defaults=True):
    """A hand as the table gave it, and the `deal` that it was played with. That is None if the wrong seat dealt."""

    id: int
    hand: Hand
    deal: Deal | None = None
    is_kept: bool = False

    @property
    def has_own_deal(self) -> bool:
        """Whether the hand would become illegal, or another hand, if another seat dealt it."""
        return self.hand.moves is not None or self.hand.dealer is not None

    @property
    def as_recorded(self) -> Hand:
        if self.is_kept and self.deal:
            return replace(self.hand, dealer=self.deal.dealer, streak=self.deal.streak)
        return self.hand


def tracked_hands(tracked: TrackedRecord) -> list[TrackedHand]:
    record, tracking = tracked
    variant, due, hands = variant_of(record), Deal(record.first_dealer, record.first_streak), []
    for hand_id, hand in zip(tracking.ids, record.hands, strict=True):
        deal, is_legal = deal_of(hand, due)
        due = deal_after(variant, hand, *deal)
        if written := tracking.kept.get(hand_id):
            hand = replace(hand, dealer=None if written == "deal" else hand.dealer, streak=None)
        hands.append(TrackedHand(hand_id, hand, deal if is_legal else None, is_kept=bool(written)))
    return hands


def with_hands(record: Record, hands: Sequence[TrackedHand], next_id: int) -> TrackedRecord:
    tracking = Tracking([each.id for each in hands], max([next_id, *(each.id + 1 for each in hands)]))
    tracking.kept = {each.id: "deal" if each.hand.dealer is None else "streak" for each in hands if each.is_kept}
    return TrackedRecord(replace(record, hands=[each.as_recorded for each in hands]), tracking)


def hand_origins(old: Sequence[Hand], new: Sequence[Hand]) -> dict[int, int]:
    """New place → old place. A whole record does not say which hand is which, so the most alike are taken."""
    was, now = ([msgspec.json.encode(replace(hand, dealer=None, streak=None)) for hand in side] for side in (old, new))
    if sorted(was) == sorted(now):
        return dict(zip(*(sorted(range(len(side)), key=side.__getitem__) for side in (now, was)), strict=True))
    start = next((place for place, (a, b) in enumerate(zip(was, now, strict=False)) if a != b), min(len(was), len(now)))
    origins = {place: place for place in range(start)}
    # From the end, because points-only hands are often alike and an insertion shifts all that follow it.
    runs = SequenceMatcher(None, was[start:][::-1], now[start:][::-1], autojunk=False).get_opcodes()
    for _tag, old_from, old_to, new_from, new_to in runs:
        places = range(len(now) - new_to, len(now) - new_from), range(len(was) - old_to, len(was) - old_from)
        origins.update(zip(*places, strict=False))
    in_place = {place: place for place in range(len(now))} if len(was) == len(now) else {}
    return max(in_place, origins, key=lambda found: (sum(now[a] == was[b] for a, b in found.items()), len(found)))


class HandEdit(Struct, omit_defaults=True):
    """With `dealt`, only the hand's deal changed. Neither such a hand nor a sealed one is written out."""

    id: int
    action: Literal["inserted", "removed", "replaced", "dealt"]
    before: TrackedHand | None = None
    after: TrackedHand | None = None
    is_sealed: bool = False


class RecordChange(Struct):
    """What some edits did to a record: enough to show it, and to take it back."""

    details: Annotated[dict[str, tuple[Any, Any]], Meta(description="Each field that changed, before and after.")]
    hands: list[HandEdit]
    ids_before: list[int]
    ids_after: list[int]
    new_seats: Annotated[
        list[int] | None, Meta(description="If results moved with their players: where each old seat's went.")
    ] = None
    handed_on: Annotated[
        tuple[Deal | None, Deal | None] | UnsetType,
        Meta(description="The deal kept for the game after a swap, before and after, if that changed."),
    ] = UNSET

    def __bool__(self) -> bool:
        return bool(self.details or self.hands or self.handed_on) or self.ids_before != self.ids_after

    @property
    def only_appends(self) -> bool:
        is_longer = self.ids_after[: len(self.ids_before)] == self.ids_before != self.ids_after
        return is_longer and not self.details and all(each.action == "inserted" for each in self.hands)

    @property
    def reorders(self) -> bool:
        before, after = self.ids_before, self.ids_after
        return [key for key in before if key in after] != [key for key in after if key in before]

    @property
    def is_consistent(self) -> bool:
        """For one that comes from a file."""
        before, after = set(self.ids_before), set(self.ids_after)
        sides = {each.id: (each.before and each.before.id, each.after and each.after.id) for each in self.hands}
        expected = {key: (key if key in before else None, key if key in after else None) for key in before | after}
        return (
            (len(before), len(after), len(sides)) == (len(self.ids_before), len(self.ids_after), len(self.hands))
            and before ^ after <= sides.keys()
            and sides.items() <= expected.items()
            and all(
                (each.action == "inserted", each.action == "removed") == (not each.before, not each.after)
                for each in self.hands
            )
            and self.details.keys() <= set(DETAILS)
            and sorted(self.new_seats or ()) == list(range(len(self.new_seats or ())))
        )

    def sealing(self, before: int | None, after: int | None) -> Self:
        """Without the hands that had these ids before and after the change."""
        hands = [
            replace(each, before=_blank(each.before), after=_blank(each.after), is_sealed=True)
            if each.id in (before, after) and each.action != "dealt"
            else each
            for each in self.hands
        ]
        return replace(self, hands=hands)


def change_between(before: TrackedRecord, after: TrackedRecord) -> RecordChange:
    old, new = ({each.id: each for each in tracked_hands(tracked)} for tracked in (before, after))
    changes = (_hand_change(hand_id, old.get(hand_id), new.get(hand_id)) for hand_id in old | new)
    was, now = details_of(before.record), details_of(after.record)
    details = {name: (was[name], now[name]) for name in DETAILS if was[name] != now[name]}
    change = RecordChange(details, [each for each in changes if each], list(old), list(new))
    if before.tracking.handed_on != after.tracking.handed_on:
        change.handed_on = before.tracking.handed_on or None, after.tracking.handed_on or None
    return change


def details_of(record: Record) -> dict[str, Any]:
    """As they are when read back from JSON, so that they compare with stored ones."""
    details: dict[str, Any] = msgspec.json.decode(msgspec.json.encode({key: getattr(record, key) for key in DETAILS}))
    return details


def _hand_change(hand_id: int, old: TrackedHand | None, new: TrackedHand | None) -> HandEdit | None:
    if old is None or new is None:
        return HandEdit(hand_id, "removed" if new is None else "inserted", old, new)
    if old.hand != new.hand:
        return HandEdit(hand_id, "replaced", old, new)
    if old != new and (old.is_kept or new.is_kept or old.has_own_deal):
        return HandEdit(hand_id, "dealt", _blank(old), _blank(new))
    return None


def _blank(tracked: TrackedHand | None) -> TrackedHand | None:
    return tracked and replace(tracked, hand=Hand())


class HandFigures(Struct, kw_only=True):
    status: Status
    dealer: int
    streak: int
    winner: int | None
    points: int | None
    deltas: BySeat

    @classmethod
    def of(cls, hand: HandVerdict) -> Self:
        return cls(**{name: getattr(hand, name) for name in cls.__struct_fields__})


class HandEffect(Struct):
    """One side is null where a correction adds or removes hands."""

    hand: int
    before: HandFigures | None
    after: HandFigures | None


class Effect(Struct, kw_only=True):
    """What a correction does to the game's totals. A new winner can change the dealer and streak of later hands."""

    totals_before: BySeat
    totals_after: BySeat
    change: Annotated[BySeat, Meta(description="What each seat gains or loses by it.")]
    hands: Annotated[list[HandEffect], Meta(description="Every hand whose figures or status change.")]
    next_game: Annotated["Effect | UnsetType", Meta(description="If a swap followed, and its deal changes too.")] = (
        UNSET
    )


def effect_of(
    before: Verdict, after: Verdict, before_ids: Sequence[int] | None = None, after_ids: Sequence[int] | None = None
) -> Effect:
    """Hands are compared by id, or else by position. A removed hand has its old number, and any other its new one."""
    old, new = (
        {key: (place, HandFigures.of(hand)) for place, (key, hand) in enumerate(zip(ids, verdict.hands, strict=True))}
        for verdict, ids in (
            (before, before_ids or range(len(before.hands))),
            (after, after_ids or range(len(after.hands))),
        )
    )
    hands = [HandEffect(place, was, None) for key, (place, was) in old.items() if key not in new]
    hands += [HandEffect(place, old[key][1] if key in old else None, now) for key, (place, now) in new.items()]
    return Effect(
        totals_before=before.totals,
        totals_after=after.totals,
        change=[now - was for was, now in zip_longest(before.totals, after.totals, fillvalue=0)],
        hands=sorted((each for each in hands if each.before != each.after), key=lambda each: each.hand),
    )
