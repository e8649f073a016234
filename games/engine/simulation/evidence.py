"""Rewrites a hand that was played from a wall at a weaker level of evidence."""

from collections.abc import Callable

from msgspec.structs import replace

from games.engine.outcome import Outcome
from games.engine.record import Claim, Evidence, Hand, KongPayment, Meld, Showdown
from games.engine.scoring.holding import Holding
from games.engine.table import Table
from games.engine.tiles import NAMES, UNSEEN, list_tiles, names_of
from games.engine.variants.base import Variant

_SEAT_IN_VIEW = 0  # the one hand that a simulated camera sees


def weaken(variant: Variant, hand: Hand, outcome: Outcome, evidence: Evidence) -> Hand:
    if evidence == "wall":
        return hand
    won = outcome.winning_hand(hand, variant)
    horses = names_of(variant.turned_horses(won)) if won and "horses" not in variant.foreign_fields else None
    start = Table(variant, hand, outcome.dealer)
    indicator = None if start.roles.indicator is None else NAMES[start.roles.indicator]
    if evidence in ("moves", "observed"):
        deal: list[str | list[str]] = [names_of(list_tiles(player.held)) for player in start.players]
        log = Hand(indicator=indicator, deal=deal, moves=hand.moves, horses=horses, claim=hand.claim)
        return log if evidence == "moves" else hide(log, won, lambda seat: seat != _SEAT_IN_VIEW)
    kongs = [KongPayment(*kong) for kong in outcome.kongs] if variant.kong_deltas(outcome.kongs) else []
    if won is None or outcome.winner is None or hand.claim is None:
        return Hand(exhausted=True, kong_payments=kongs, claim=hand.claim)
    if evidence == "reported":
        return Hand(winner=outcome.winner, claim=Claim(deltas=hand.claim.deltas) if kongs else hand.claim)
    showdown = _lay_down(won, outcome.winner, variant)
    showdown.indicator, showdown.horses = indicator, horses
    return Hand(showdown=showdown, kong_payments=kongs, claim=hand.claim)


def hide(log: Hand, won: Holding | None, hidden: Callable[[int], bool]) -> Hand:
    """`log` with `?` for each dealt or drawn tile that `hidden(seat)` picks, except the winning draw (B4)."""
    moves = log.moves or []
    own_draws = [index for index, move in enumerate(moves) if move.type == "draw" and move.seat == moves[-1].seat]
    winning_draw = own_draws[-1] if won and own_draws else None
    deal: list[str | list[str]] = []
    for seat, held in enumerate(log.deal or ()):
        seen = [tile for tile in held if not hidden(seat)]
        deal.append(seen + [UNSEEN] * (len(held) - len(seen)))
    moves = [
        replace(move, tile=UNSEEN) if move.type == "draw" and index != winning_draw and hidden(move.seat) else move
        for index, move in enumerate(moves)
    ]
    return replace(log, deal=deal, moves=moves, shown=names_of(won.tiles) if won else None)


def _lay_down(won: Holding, seat: int, variant: Variant) -> Showdown:
    circumstances = {name: getattr(won, name) for name in ("bonus_tiles", "chain", "wild_run", "heavenly")}
    return Showdown(
        seat=seat,
        tiles=names_of(won.tiles),
        melds=[Meld(meld.type, NAMES[meld.tile]) for meld in won.melds],
        winning_tile=None if won.winning_tile is None else NAMES[won.winning_tile],
        **{name: value for name, value in circumstances.items() if name not in variant.foreign_fields},
    )
