"""What else changes in a record when one of its hands is corrected."""

from msgspec.structs import replace

from games import engine


def with_corrected_hand(
    record: engine.Record, index: int, hand: engine.Hand, *, keep_deals: bool = False
) -> engine.Record:
    """Later hands that have a log or name their dealer keep the deal as it was played (A5).

    With `keep_deals` all later hands do. Otherwise the deal of the others follows from the corrected hand.
    """
    hand = with_deal_of(record, index, hand)
    hand = _without_stale_figure(record, index, hand)
    return engine.keep_later_deals(record, _replaced(record, index, hand), every_hand=keep_deals)


def free_deals(record: engine.Record, index: int) -> int:
    """How many hands after this one take their deal from the hand before. `keep_deals` matters only for those."""
    return sum(hand.moves is None and hand.dealer is None and not hand.is_payment for hand in record.hands[index + 1 :])


def without_deal(hand: engine.Hand) -> engine.Hand:
    """For comparing hands, one of which may have had its deal kept."""
    return replace(hand, dealer=None, streak=None)


def with_deal_of(record: engine.Record, index: int, hand: engine.Hand) -> engine.Hand:
    """A deal that an earlier correction kept stays with the hand, unless the new hand states its own."""
    old = record.hands[index]
    if old.streak is None or hand.streak is not None or hand.is_payment or hand.deal not in (None, old.deal):
        return hand
    dealer = engine.verify(record).hands[index].dealer
    return replace(hand, dealer=dealer, streak=old.streak) if hand.dealer in (None, dealer) else hand


def _without_stale_figure(record: engine.Record, index: int, hand: engine.Hand) -> engine.Hand:
    """A points-only hand can state both its points and its payments. If only one was corrected, the other follows."""
    old, claim = record.hands[index], hand.claim
    if hand.evidence != "reported" or old.claim is None or claim is None or None in (claim.points, claim.deltas):
        return hand
    if _judged(record, index, hand).mismatch is None:
        return hand
    same_points, same_payments = claim.points == old.claim.points, claim.deltas == old.claim.deltas
    if same_payments and (not same_points or hand.winner != old.winner):
        return replace(hand, claim=replace(claim, deltas=None))
    if same_points and not same_payments:
        return _with_points_for_payments(record, index, hand)
    return hand


def _with_points_for_payments(record: engine.Record, index: int, hand: engine.Hand) -> engine.Hand:
    """Payments that no number of points would give stand as written, with no points."""
    assert hand.claim
    payments, for_old_points = hand.claim.deltas, _judged(record, index, hand)
    assert payments
    for given, due in zip(payments, for_old_points.deltas, strict=True):
        points = (hand.claim.points or 0) + due - given
        fitted = replace(hand, claim=engine.Claim(points=points, deltas=payments))
        if points >= 0 and _judged(record, index, fitted).mismatch is None:
            return fitted
    return replace(hand, claim=engine.Claim(deltas=payments))


def _judged(record: engine.Record, index: int, hand: engine.Hand) -> engine.HandVerdict:
    return engine.verify(replace(record, hands=[*record.hands[:index], hand])).hands[index]


def _replaced(record: engine.Record, index: int, hand: engine.Hand) -> engine.Record:
    return replace(record, hands=[*record.hands[:index], hand, *record.hands[index + 1 :]])
