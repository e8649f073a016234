"""Rewrites a hand that was played from a wall at a weaker level of evidence."""

from games.engine.outcome import Outcome
from games.engine.record import Claim, Evidence, Hand, KongPayment, Meld, Showdown
from games.engine.scoring.holding import Holding
from games.engine.table import Table
from games.engine.tiles import NAMES, list_tiles, names_of
from games.engine.variants.base import Variant


def weaken(variant: Variant, hand: Hand, outcome: Outcome, evidence: Evidence) -> Hand:
    if evidence == "wall":
        return hand
    won = outcome.winning_hand(hand, variant)
    horses = names_of(variant.turned_horses(won)) if won and "horses" not in variant.foreign_fields else None
    start = Table(variant, hand, outcome.dealer)
    indicator = None if start.roles.indicator is None else NAMES[start.roles.indicator]
    if evidence == "moves":
        deal: list[str | list[str]] = [names_of(list_tiles(player.held)) for player in start.players]
        return Hand(indicator=indicator, deal=deal, moves=hand.moves, horses=horses, claim=hand.claim)
    kongs = [KongPayment(*kong) for kong in outcome.kongs] if variant.kong_deltas(outcome.kongs) else []
    if won is None or outcome.winner is None or hand.claim is None:
        return Hand(exhausted=True, kong_payments=kongs, claim=hand.claim)
    if evidence == "reported":
        return Hand(winner=outcome.winner, claim=Claim(deltas=hand.claim.deltas) if kongs else hand.claim)
    showdown = _lay_down(won, outcome.winner, variant)
    showdown.indicator, showdown.horses = indicator, horses
    return Hand(showdown=showdown, kong_payments=kongs, claim=hand.claim)


def _lay_down(won: Holding, seat: int, variant: Variant) -> Showdown:
    circumstances = {name: getattr(won, name) for name in ("bonus_tiles", "chain", "wild_run", "heavenly")}
    return Showdown(
        seat=seat,
        tiles=names_of(won.tiles),
        melds=[Meld(meld.type, NAMES[meld.tile]) for meld in won.melds],
        winning_tile=None if won.winning_tile is None else NAMES[won.winning_tile],
        **{name: value for name, value in circumstances.items() if name not in variant.foreign_fields},
    )
