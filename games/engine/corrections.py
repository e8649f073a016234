"""Keeps the deal of later hands as it was played (A5) when an earlier hand is corrected, added or removed."""

from difflib import SequenceMatcher

import msgspec
from msgspec.structs import replace

from games.engine.judge import deal_after, play_out, stated_dealer, verify
from games.engine.record import Hand, Record
from games.engine.variants import variant_of


def keep_later_deals(before: Record, after: Record, *, every_hand: bool = False) -> Record:
    """`after`, with `dealer` and `streak` stated on each unchanged hand whose deal an earlier change would move.

    That is done for hands that have a log or name their dealer, and with `every_hand` for the others too. A hand that
    was dealt by the wrong seat in `before` is left to be judged again. If no deal would move, nothing changes.
    """
    variant, played = variant_of(after), verify(before).hands
    origins = _unchanged_after_an_edit(before.hands, after.hands)
    dealer, streak, hands = after.first_dealer, after.first_streak, []
    for index, hand in enumerate(after.hands):
        has_own_deal = hand.moves is not None or stated_dealer(hand) is not None
        if index in origins and hand.streak is None and not hand.is_payment and (every_hand or has_own_deal):
            was = played[origins[index]]
            was_streak = was.streak if variant.counts_streak else 0
            misdealt = was.error is not None and was.error.code == "wrong_dealer"
            if not misdealt and (was.dealer, was_streak) != (dealer, streak):
                hand = replace(hand, dealer=was.dealer, streak=was_streak)
        outcome = play_out(variant, hand, dealer, streak)
        dealer, streak = deal_after(variant, hand, outcome.dealer, outcome.streak)
        hands.append(hand)
    return replace(after, hands=hands)


def _unchanged_after_an_edit(before: list[Hand], after: list[Hand]) -> dict[int, int]:
    """New index → old index, for the hands that are the same in both lists and follow the first difference."""
    old, new = (list(map(msgspec.json.encode, hands)) for hands in (before, after))
    start = next((index for index, (was, now) in enumerate(zip(old, new, strict=False)) if was != now), None)
    if start is None:
        return {}
    if len(old) == len(new):
        return {index: index for index in range(start, len(new)) if old[index] == new[index]}
    # Matched from the end, because points-only hands are often alike and an insertion shifts all that follow it.
    blocks = SequenceMatcher(None, old[start:][::-1], new[start:][::-1], autojunk=False).get_matching_blocks()
    return {len(new) - 1 - b - step: len(old) - 1 - a - step for a, b, size in blocks for step in range(size)}
