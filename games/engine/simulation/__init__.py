"""Legal games between simulated players, for tests, benchmarks and the demo. Every move goes through `Table.play`."""

from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import Any

from msgspec.structs import replace

from games.engine.judge import HandOutcome, apparent_winner, deal_after, outcomes, play_out, settle, verify
from games.engine.record import Claim, Evidence, Hand, Meld, Move, Record, Showdown
from games.engine.scoring.holding import Holding
from games.engine.seating import Seating
from games.engine.simulation.bot import AdvisedBot, Bot
from games.engine.table import Table
from games.engine.tiles import COPIES, NAMES, TILES, UNSEEN, list_tiles, names_of
from games.engine.variants import variant_for, variant_of
from games.engine.variants.base import Variant

__all__ = ["hide_tiles", "simulate_game"]

PLAYERS = ("Simulated A", "Simulated B", "Simulated C", "Simulated D")


def simulate_game(
    rng: Random,
    hands: int = 8,
    rules: Mapping[str, Any] | None = None,
    players: Sequence[str] = PLAYERS,
    evidence: Evidence = "wall",
    *,
    named_wild: bool = False,
    side_stakes: int = 0,
    abandoned: float = 0,
    advised: int | None = None,
    extra_wilds: int = 0,
) -> Record:
    """A game with a right claim on every hand. One seed plays the same game at every level of evidence.

    Each seat's side stake is up to `side_stakes`, and `abandoned` is the share of hands that stop early. A winner
    is granted each of the rules' own items one time in four. The seat `advised` follows the hints, and seat 0 is
    dealt up to `extra_wilds` more wilds than the shuffle gave it.
    """
    variant = variant_for(rules or {}, Seating(len(players)))
    record = Record(format=1, players=list(players), rules=dict(rules or {}), hands=[])
    dealer = streak = 0
    for _ in range(hands):
        hand = _play_hand(rng, variant, dealer, named_wild, advised, extra_wilds)
        if side_stakes:
            hand.side_stakes = [int((side_stakes + 1) * rng.random()) for _ in players]
        if abandoned and rng.random() < abandoned and hand.moves:
            hand.moves, hand.abandoned = hand.moves[: int(len(hand.moves) * rng.random())], True
        elif apparent_winner(hand) is not None:
            hand.declared = [name for name in variant.own_items if rng.random() < 0.25]
        outcome = play_out(variant, hand, dealer, streak)
        verdict = settle(variant, hand, outcome)
        hand.claim = Claim(points=verdict.points, deltas=verdict.deltas)
        record.hands.append(weaken(variant, hand, outcome, evidence))
        dealer, streak = deal_after(variant, hand, dealer, streak)
    if evidence == "totals":
        record.hands, record.totals = [], verify(record).totals
    return record


def hide_tiles(record: Record, hidden: Callable[[int], bool]) -> Record:
    """A game of legal logs at the `moves` level, as an onlooker would have it.

    `hidden(seat)` is asked about each tile that a seat is dealt or draws. Each win gets its `shown`.
    """
    variant = variant_of(record)
    hands = [hide(hand, outcome.winning_hand(hand, variant), hidden) for hand, outcome in outcomes(variant, record)]
    return replace(record, hands=hands)


def _play_hand(
    rng: Random, variant: Variant, dealer: int, named_wild: bool, advised: int | None, extra_wilds: int
) -> Hand:
    wall = sorted(variant.kinds, key=TILES.__getitem__) * COPIES
    wall.sort(key=lambda _: rng.random())  # unlike `shuffle`, the same in every Python version
    dice = [[1 + int(6 * rng.random()) for _ in range(2)] for _ in range(2)]
    moves: list[Move] = []
    hand = Hand(wall=wall, dice=None if "dice" in variant.foreign_fields else dice, moves=moves)
    if named_wild and "wild" not in variant.foreign_fields:
        hand.dice, hand.wild = None, NAMES[int(len(NAMES) * rng.random())]
    if extra_wilds:
        _stack_wall(variant, hand, wall, dealer, extra_wilds)
    table = Table(variant, hand, dealer)
    bots = [(AdvisedBot if seat == advised else Bot)(table, seat, rng) for seat in variant.seating.seats]
    while table.winner is None and (move := _next_move(table, bots)):
        table.play(move)
        moves.append(move)
    return hand


def _stack_wall(variant: Variant, hand: Hand, wall: list[str], dealer: int, wilds: int) -> None:
    wild = NAMES[Table(variant, hand, dealer).roles.wild]
    dealt = variant.deal_from_wall(hand, list(range(len(wall))), dealer).hands[0]
    elsewhere = [place for place, tile in enumerate(wall) if tile == wild and place not in dealt]
    for there, here in zip(elsewhere[:wilds], [place for place in dealt if wall[place] != wild], strict=False):
        wall[here], wall[there] = wall[there], wall[here]


def _next_move(table: Table, bots: list[Bot]) -> Move | None:
    if table.to_draw is None:
        for bot in () if table.any_discard else bots:
            if move := bot.set_aside():
                return move
        return bots[table.turn].act()
    if table.open_discard is not None:
        for bot in bots:
            if bot.seat != table.turn and (move := bot.claim(table.open_discard)):
                return move
    if table.wall is None or not table.tiles_left:
        return None
    return Move("draw", table.to_draw, NAMES[table.wall.peek(table.replacing is not None)])


_SEAT_IN_VIEW = 0  # the one hand that a simulated camera sees


def weaken(variant: Variant, hand: Hand, outcome: HandOutcome, evidence: Evidence) -> Hand:
    if evidence == "wall":
        return hand
    won = outcome.winning_hand(hand, variant)
    horses = names_of(variant.turned_horses(won)) if won and "horses" not in variant.foreign_fields else None
    start = Table(variant, hand, outcome.dealer)
    indicator = None if start.roles.indicator is None else NAMES[start.roles.indicator]
    if evidence in ("moves", "observed"):
        deal: list[str | list[str]] = [names_of(list_tiles(player.held)) for player in start.players]
        log = replace(hand, wall=None, dice=None, indicator=indicator, deal=deal, horses=horses)
        return log if evidence == "moves" else hide(log, won, lambda seat: seat != _SEAT_IN_VIEW)
    if hand.abandoned:
        return Hand(abandoned=True)
    kongs = outcome.kongs if variant.kong_deltas(outcome.kongs) else []
    if won is None or outcome.winner is None or hand.claim is None:
        return Hand(exhausted=True, kong_payments=kongs, claim=hand.claim)
    if evidence == "reported":
        claim = Claim(deltas=hand.claim.deltas) if kongs else hand.claim
        return Hand(winner=outcome.winner, side_stakes=hand.side_stakes, claim=claim)
    showdown = _lay_down(won, outcome.winner, variant)
    showdown.indicator, showdown.wild, showdown.horses = indicator, hand.wild, horses
    return Hand(
        showdown=showdown, declared=hand.declared, kong_payments=kongs, side_stakes=hand.side_stakes, claim=hand.claim
    )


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
