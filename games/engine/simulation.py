"""Legal games between simulated players, for tests, benchmarks and the demo. Every move goes through `Table.play`."""

from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import Any

from msgspec.structs import replace

from games.engine.analysis.hints import hints_at
from games.engine.judge import Deal, HandOutcome, apparent_winner, deal_after, outcomes, play_out, settle, verify
from games.engine.record import Claim, Evidence, Hand, Meld, Move, Record, Showdown
from games.engine.scoring.holding import DeclaredSet, Holding
from games.engine.scoring.sets import ONE, WILDS_NEEDED, by_family, pack
from games.engine.seating import Seating
from games.engine.table import Table
from games.engine.tiles import COPIES, HONOURS, NAMES, UNSEEN, Tile, in_order, list_tiles, names_of, optional_name
from games.engine.variants import variant_for, variant_of
from games.engine.variants.base import Variant

PLAYERS = ("Simulated A", "Simulated B", "Simulated C", "Simulated D")
_SEAT_IN_VIEW = 0  # the one hand that a simulated camera sees


class Bot:
    """It drops a suit, keeps what is nearest to sets, and wins when it can."""

    def __init__(self, table: Table, seat: int, rng: Random) -> None:
        self.table, self.seat, self.rng = table, seat, rng
        self.player = table.players[seat]
        self.unwanted_suit: int | None = None
        if table.variant.must_lack_suit:
            self.unwanted_suit = min(range(HONOURS), key=lambda suit: sum(self.player.held[9 * suit : 9 * suit + 9]))

    def set_aside(self) -> Move | None:
        bonus = self.table.roles.bonus
        if bonus is not None and self.player.held[bonus] and self.table.tiles_left:
            return Move("bonus", self.seat, NAMES[bonus])
        return None

    def claim(self, tile: Tile) -> Move | None:
        held = self.player.held[tile]
        if held < 2 or not self._wants(tile):
            return None
        if held == 3 and self.table.tiles_left:
            return Move("kong", self.seat, NAMES[tile])
        if self.player.pungs < self.table.variant.max_pungs and self.rng.random() < 0.4:
            return Move("pung", self.seat, NAMES[tile])
        return None

    def act(self) -> Move:
        table, player, wild = self.table, self.player, self.table.roles.wild
        tiles = [tile for tile in list_tiles(player.held) if tile != wild]
        families = by_family(pack(tiles))
        needed = [WILDS_NEEDED[family](held)[0] for family, held in enumerate(families)]
        may_win = table.drawn is not None or not table.any_discard
        if may_win and self._wins(sum(needed)):
            if player.held[wild] > 1 and table.tiles_left > 20 and self._dares_throw_wild():
                return Move("discard", self.seat, NAMES[wild])
            return Move("win", self.seat)
        if move := self.set_aside():
            return move
        kinds = list(dict.fromkeys(tiles))
        for tile in kinds if table.tiles_left else ():
            if (player.held[tile] == COPIES or DeclaredSet("pung", tile) in player.melds) and self._wants(tile):
                return Move("kong", self.seat, NAMES[tile])

        def worth(tile: Tile) -> float:
            family = tile // 9
            rest = families[family] - ONE[tile % 9]
            gain = WILDS_NEEDED[family](rest)[0] - needed[family] + (player.held[tile] > 1) / 2
            return gain - 9 * (not self._wants(tile)) - (family == HONOURS) / 4 + self.rng.random() / 4

        return Move("discard", self.seat, NAMES[min(kinds, key=worth, default=wild)])

    def _wants(self, tile: Tile) -> bool:
        return tile // 9 != self.unwanted_suit and tile not in (self.table.roles.wild, self.table.roles.bonus)

    def _wins(self, needed: int) -> bool:
        wilds = self.player.held[self.table.roles.wild]
        singles = sum(count % 2 for count in self.player.held) - wilds % 2
        near = needed <= wilds + 1 or singles <= wilds
        return near and self.table.variant.score(self.table.holding(self.seat)).valid

    def _dares_throw_wild(self) -> bool:
        return self.table.variant.wild_run_counted != "none" and not self.player.wild_runs and self.rng.random() < 0.3


class AdvisedBot(Bot):
    """It does whatever the hints advise."""

    def set_aside(self) -> Move | None:
        move = super().set_aside()
        return move if move and move == self._advised() else None

    def claim(self, tile: Tile) -> Move | None:
        return self._advised() if self.player.held[tile] > 1 else None

    def act(self) -> Move:
        move = self._advised()
        assert move is not None
        return move

    def _advised(self) -> Move | None:
        advice = hints_at(self.table, self.seat).advice
        return None if advice is None or advice.type == "pass" else Move(advice.type, self.seat, advice.tile)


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
    due = Deal(0, 0)
    for _ in range(hands):
        hand = _play_hand(rng, variant, due.dealer, named_wild, advised, extra_wilds)
        if side_stakes:
            hand.side_stakes = [int((side_stakes + 1) * rng.random()) for _ in players]
        if abandoned and rng.random() < abandoned and hand.moves:
            hand.moves, hand.abandoned = hand.moves[: int(len(hand.moves) * rng.random())], True
        elif apparent_winner(hand) is not None:
            hand.declared = [name for name in variant.own_items if rng.random() < 0.25]
        outcome = play_out(variant, hand, due)
        verdict = settle(variant, hand, outcome)
        hand.claim = Claim(points=verdict.points, deltas=verdict.deltas)
        record.hands.append(_weaken(variant, hand, outcome, evidence))
        due = deal_after(variant, hand, *due)
    if evidence == "totals":
        record.hands, record.totals = [], verify(record).totals
    return record


def hide_tiles(record: Record, hidden: Callable[[int], bool]) -> Record:
    """A game of legal logs at the `moves` level, as an onlooker would have it.

    `hidden(seat)` is asked about each tile that a seat is dealt or draws. Each win gets its `shown`.
    """
    variant = variant_of(record)
    hands = [_hide(hand, outcome.winning_hand(hand, variant), hidden) for hand, outcome in outcomes(variant, record)]
    return replace(record, hands=hands)


def _play_hand(
    rng: Random, variant: Variant, dealer: int, named_wild: bool, advised: int | None, extra_wilds: int
) -> Hand:
    wall = in_order(variant.kinds) * COPIES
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


def _weaken(variant: Variant, hand: Hand, outcome: HandOutcome, evidence: Evidence) -> Hand:
    if evidence == "wall":
        return hand
    won = outcome.winning_hand(hand, variant)
    horses = names_of(variant.turned_horses(won)) if won and "horses" not in variant.foreign_fields else None
    start = Table(variant, hand, outcome.dealer)
    indicator = optional_name(start.roles.indicator)
    if evidence in ("moves", "observed"):
        deal: list[str | list[str]] = [names_of(list_tiles(player.held)) for player in start.players]
        log = replace(hand, wall=None, dice=None, indicator=indicator, deal=deal, horses=horses)
        return log if evidence == "moves" else _hide(log, won, lambda seat: seat != _SEAT_IN_VIEW)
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


def _hide(log: Hand, won: Holding | None, hidden: Callable[[int], bool]) -> Hand:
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
        winning_tile=optional_name(won.winning_tile),
        **{name: value for name, value in circumstances.items() if name not in variant.foreign_fields},
    )
