"""Win hints (胡牌提示) and legal moves. Each is found by trying it, so neither can disagree with a verdict."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from copy import copy
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from games.engine.record import HintsRequest, Move, MoveType
from games.engine.scoring.holding import HAND_SIZE, Holding, impossibility_at_any_size, impossible
from games.engine.table import IllegalMove, Table
from games.engine.texts import Message
from games.engine.tiles import COPIES, NAMES, TILES, Tile
from games.engine.variants import variant_of
from games.engine.variants.base import Variant, refused
from games.engine.verdict import Item, Refusal, Score

_SHAPELESS = ("no_winning_shape", "bonus_tile_in_hand")


class Wait(Struct):
    """A tile that wins. In Hongzhong `points` is before any horse, unless the horses were given."""

    tile: str
    points: int
    unseen: int
    items: list[Item]


class NearMiss(Struct):
    """A tile that completes the shape but does not win."""

    tile: str
    unseen: int
    error: Refusal


class Waiting(Struct, kw_only=True):
    """`any_tile`: every tile pairs with a held wild (跑风), and wins unless it is among `near_misses`."""

    message: Message
    waits: list[Wait] = []
    near_misses: list[NearMiss] = []
    any_tile: bool = False


class Discard(Waiting, kw_only=True):
    """What the hand waits for after discarding `tile`. The points include a thrown wild's."""

    tile: str
    throws_wild: bool


class Hints(Waiting, kw_only=True):
    """13 tiles have `waits`. 14 have `now`, `discards` and, if the tile just drawn is not known, `if_drawn`."""

    valid: bool = True
    wild: str
    size: int
    now: Score | None = None
    if_drawn: list[Wait] = []
    discards: list[Discard] = []
    error: Refusal | None = None


def hints(request: HintsRequest) -> Hints:
    """A thrown wild is taken to continue the request's `wild_run`. For 13 tiles, `chain` is that of the coming draw."""
    variant = variant_of(request)
    hand = variant.holding(request, has_won=False)
    refusal = impossibility_at_any_size(hand, variant.max_pungs, variant.bonus_tile_blooms)
    if hand.size not in (HAND_SIZE - 1, HAND_SIZE):
        refusal = impossible("W5", "count.hints", count=hand.size)
    if refusal:
        return no_hints(hand, refusal)
    unseen = [COPIES - count for count in hand.accounted_for()]
    if hand.size < HAND_SIZE:
        return hints_before_draw(
            variant, replace(hand, heavenly=hand.heavenly and not request.complete_as_dealt), unseen
        )

    def after_discard(tile: Tile) -> Holding:
        tiles = hand.tiles.copy()
        tiles.remove(tile)
        thrown = tile == hand.roles.wild and variant.wild_run_counted != "none"
        return replace(hand, tiles=tiles, chain=0, heavenly=False, wild_run=hand.wild_run + thrown)

    now = variant.score_shown(hand)
    if_drawn = []
    if hand.winning_tile is None and not request.complete_as_dealt:
        for tile in sorted(set(hand.tiles)):
            score = variant.score(replace(hand, winning_tile=tile))
            if score.valid and (score.points > now.points or not now.valid):
                if_drawn.append(Wait(NAMES[tile], score.points, unseen[tile], score.items))
    return hints_before_discard(variant, hand, unseen, now, after_discard, if_drawn)


def no_hints(hand: Holding, refusal: Refusal) -> Hints:
    return Hints(valid=False, wild=NAMES[hand.roles.wild], size=hand.size, message=refusal.message, error=refusal)


def hints_before_draw(variant: Variant, hand: Holding, unseen: list[int]) -> Hints:
    return Hints(wild=NAMES[hand.roles.wild], size=hand.size, **_waiting(variant, hand, unseen))


def hints_before_discard(
    variant: Variant,
    hand: Holding,
    unseen: list[int],
    now: Score,
    after_discard: Callable[[Tile], Holding | None],
    if_drawn: list[Wait],
) -> Hints:
    discards = [
        Discard(tile=NAMES[tile], throws_wild=tile == hand.roles.wild, **_waiting(variant, rest, unseen))
        for tile in sorted(set(hand.tiles))
        if (rest := after_discard(tile))
    ]
    discards.sort(key=lambda discard: -sum(wait.unseen * wait.points for wait in discard.waits))
    if now.valid:
        message = Message("hints.wins_now", points=now.points)
    elif if_drawn:
        message = Message("hints.wins_if_drawn", tiles=[wait.tile for wait in if_drawn])
    elif useful := sorted((discard.tile for discard in discards if discard.waits), key=TILES.__getitem__):
        message = Message("hints.discard", tiles=useful)
    else:
        message = Message("hints.no_discard")
    wild = NAMES[hand.roles.wild]
    return Hints(wild=wild, size=hand.size, message=message, now=now, if_drawn=if_drawn, discards=discards)


def _waiting(variant: Variant, hand: Holding, unseen: list[int]) -> dict[str, Any]:
    """The fields of `Waiting` for a hand of 13."""
    waits, near_misses, any_tile = [], [], hand.roles.wild in hand.tiles
    accounted_for = hand.accounted_for()
    for tile, name in enumerate(NAMES):
        if name not in variant.kinds:
            continue
        drawn = replace(hand, tiles=[*hand.tiles, tile], winning_tile=tile)
        score = variant.score(drawn)
        if score.error and score.error.code in _SHAPELESS:
            any_tile = any_tile and tile == hand.roles.bonus
        elif error := score.error if accounted_for[tile] < COPIES else impossible("T1", "fifth_copy", tile=name):
            near_misses.append(NearMiss(name, unseen[tile], error))
        else:
            waits.append(Wait(name, score.points, unseen[tile], score.items))
    any_tile = any_tile and bool(waits)
    exceptions = [miss.tile for miss in near_misses if miss.unseen]
    if any_tile:
        message = Message("hints.nearly_any_tile", tiles=exceptions) if exceptions else Message("hints.any_tile")
    else:
        message = Message("hints.waits", tiles=[wait.tile for wait in waits]) if waits else Message("hints.none")
    return {"message": message, "waits": waits, "near_misses": near_misses, "any_tile": any_tile}


def legal_moves(table: Table) -> list[Move]:
    """A draw is listed without its tile. A seat with unseen tiles has every move that some such tiles would allow."""
    if table.misdeal():
        return []
    legal = [Move("draw", table.to_draw)] if table.to_draw is not None and table.tiles_left else []
    trial = table.trial()
    for move in _conceivable_moves(table):
        with suppress(IllegalMove):
            if move.type == "win" and table.players[move.seat].unseen:
                trial.check_may_win(move.seat)
            else:
                trial.play(move)
            legal.append(move)
            trial = table.trial()
    return legal


def score_if_declared(table: Table, seat: int) -> Score:
    """What declaring a win now would bring. Horses are not turned."""
    trial = table.trial()
    if trial.winner != seat:
        try:
            trial.play(Move("win", seat))
        except IllegalMove as illegal:
            return refused(table.holding(seat), illegal.refusal)
    assert trial.score is not None
    return trial.score


def hints_at(table: Table, seat: int) -> Hints:
    """Hints that use only what `seat` can see."""
    if misdeal := table.misdeal():
        return no_hints(table.holding(seat), misdeal)
    if hidden := table.players[seat].unseen:
        known = table.holding(seat)
        return Hints(
            wild=NAMES[known.roles.wild], size=known.size + hidden, message=Message("hints.unseen", count=hidden)
        )
    unseen = _copies_out_of_sight(table, seat)
    table = table.trial()
    if table.replacing and table.to_draw is not None and (table.to_draw == seat or table.to_draw != table.turn):
        table.begin_draw(table.to_draw)
    hand = table.holding(seat)
    if hand.size < HAND_SIZE - 1:
        # P5: this seat has set a tile aside out of turn, and cannot win on its replacement.
        return Hints(wild=NAMES[hand.roles.wild], size=hand.size, message=Message("hints.replacement_due"))
    if hand.size < HAND_SIZE:
        return hints_before_draw(table.variant, hand, unseen)

    def after_discard(tile: Tile) -> Holding | None:
        trial = copy(table)
        with suppress(IllegalMove):
            trial.play(Move("discard", seat, NAMES[tile]))
            return trial.holding(seat)
        return None

    return hints_before_discard(table.variant, hand, unseen, score_if_declared(table, seat), after_discard, [])


def _conceivable_moves(table: Table) -> Iterator[Move]:
    if table.open_discard is not None:
        claims: tuple[MoveType, ...] = ("pung", "kong")
        yield from (Move(claim, seat, NAMES[table.open_discard]) for seat in table.seating.seats for claim in claims)
        return
    player = table.players[table.turn]
    held = [name for name, count in zip(NAMES, player.held, strict=True) if count or player.unseen]
    held = [name for name in held if name in table.variant.kinds]
    yield Move("win", table.turn)
    if table.roles.bonus is not None:
        yield from (Move("bonus", seat, NAMES[table.roles.bonus]) for seat in table.seating.seats)
    yield from (Move("kong", table.turn, tile) for tile in held)
    yield from (Move("discard", table.turn, tile) for tile in held)


def _copies_out_of_sight(table: Table, seat: int) -> list[int]:
    unseen = [COPIES - count for count in table.players[seat].held]
    if table.roles.indicator is not None:
        unseen[table.roles.indicator] -= 1
    for owner, player in enumerate(table.players):
        for tile in player.discards:
            unseen[tile] -= 1
        for meld in player.melds:
            if owner == seat or meld.type != "concealed_kong":
                unseen[meld.tile] -= meld.size
        if table.roles.bonus is not None:
            unseen[table.roles.bonus] -= player.bonus_tiles
    return [max(count, 0) for count in unseen]
