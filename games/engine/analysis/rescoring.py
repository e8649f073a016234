"""What-if: a game's wins under other house rules."""

from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from games.engine.judge import HandOutcome, game_verdict, outcomes, settle
from games.engine.record import Claim, Hand, Record
from games.engine.rules import resolve_rules, write_out
from games.engine.variants import variant_for, variant_of
from games.engine.variants.base import Variant
from games.engine.verdict import Fault, HandVerdict, Note, Verdict


def rescore(record: Record, rule_changes: Mapping[str, Any]) -> Verdict:
    """The same wins under other scoring rules, each hand keeping its wild, dealer, streak and winner.

    Claims are not checked. A win that the other rules would refuse pays nothing and has that `error`. A win whose
    record has too little detail for some change has the note `not_rescored`, and the other changes still apply.
    """
    played, other = variant_of(record), variant_for({**record.rules, **rule_changes}, record.seating)
    before, after = write_out(played.rules), write_out(other.rules)
    changed = {rule for rule in after if after[rule] != before.get(rule)} - set(other.deal_rules)
    hands = []
    for hand, outcome in outcomes(played, record):
        if hand.evidence == "reported":
            hands.append(_reported(played, other, changed, hand, outcome))
        else:
            hands.append(_with_tiles(played, other, hand, outcome))
    return replace(game_verdict(record, played, hands), rules=resolve_rules(record.rules, rule_changes))


def _with_tiles(played: Variant, other: Variant, hand: Hand, outcome: HandOutcome) -> HandVerdict:
    lacks_detail = hand.moves is None and not hand.abandoned and _kongs_unrecorded(played, other)
    if outcome.score and (holding := outcome.winning_hand(hand, other)):
        if score := other.rescore(holding):
            outcome.score = score
        else:
            lacks_detail = True
    if lacks_detail:
        outcome.notes.append(Note.of("not_rescored"))
    verdict = settle(other, hand, outcome, check_claim=False)
    if outcome.score and outcome.score.error:
        verdict.error = Fault.at(len(hand.moves) - 1 if hand.moves else None, outcome.score.error)
    return verdict


def _reported(played: Variant, other: Variant, changed: set[str], hand: Hand, outcome: HandOutcome) -> HandVerdict:
    """Without tiles, only the cap and the rules about payments can be applied."""
    verdict = settle(played, hand, outcome, check_claim=False)
    if verdict.winner is None or not changed:
        return verdict
    points = verdict.points
    unapplied = changed - {*other.payment_rules, "max_points"}
    if _kongs_unrecorded(played, other):
        unapplied.add("kong_points")
    if points is None and not (played.kong_points and changed != {"stake"}):  # such deltas may hide kongs
        terms = played.terms(verdict.dealer, verdict.streak, hand.side_stakes)
        points = played.points_paid(verdict.deltas, verdict.winner, terms)
    if points is not None and unapplied != changed:
        if "max_points" in changed:
            if points == played.max_points and other.capped(points + 1) > points:
                unapplied.add("max_points")  # the old cap may have hidden points that the new one allows
            points = other.capped(points)
        again = settle(other, replace(hand, claim=Claim(points=points)), outcome)
        verdict = again if verdict.points is not None else replace(verdict, deltas=again.deltas)
    if unapplied or points is None:
        verdict.notes.append(Note.of("not_rescored"))
    return verdict


def _kongs_unrecorded(played: Variant, other: Variant) -> bool:
    """Without a log, a table notes its kongs only if it pays for them."""
    return other.kong_points > 0 and not played.kong_points
