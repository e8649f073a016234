"""Hints (胡牌提示) and legal moves. Wins and moves are found by trying them, so neither can disagree with a verdict."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Literal

from msgspec.structs import replace

from games.engine.analysis.advice import Advice, on_open_discard, on_turn, set_aside
from games.engine.analysis.waits import Discard, Sight, Wait, Waiting, discards, distance, waiting
from games.engine.record import HintsRequest, Move, MoveType
from games.engine.scoring.holding import HAND_SIZE, Holding, impossible
from games.engine.table import IllegalMove, Table
from games.engine.texts import Message
from games.engine.tiles import COPIES, NAMES, TILES, in_order
from games.engine.variants import variant_of
from games.engine.variants.base import refused
from games.engine.verdict import Refusal, Score


class Hints(Waiting, kw_only=True):
    """13 tiles have `useful` and `waits`. 14 have `now`, `discards` and, if the last draw is not known, `if_drawn`.

    `advice` is null where the seat has nothing to decide.
    """

    valid: bool = True
    wild: str
    size: int
    now: Score | None = None
    if_drawn: list[Wait] = []
    discards: list[Discard] = []
    advice: Advice | None = None
    error: Refusal | None = None


def hints(request: HintsRequest) -> Hints:
    """A thrown wild is taken to continue the request's `wild_run`. For 13 tiles, `chain` is that of the coming draw."""
    variant = variant_of(request)
    hand = variant.holding(request, has_won=False)
    refusal = variant.impossibility_at_any_size(hand)
    if hand.size not in (HAND_SIZE - 1, HAND_SIZE):
        refusal = impossible("W5", "count.hints", count=hand.size)
    if refusal:
        return _no_hints(hand, refusal)
    unseen = [
        COPIES - count if name in variant.kinds else 0 for name, count in zip(NAMES, hand.accounted_for(), strict=True)
    ]
    sight = Sight(variant, hand, unseen, hand.wild_run + (variant.wild_run_counted != "none"), sum(unseen))
    if hand.size < HAND_SIZE:
        answer = _before_draw(sight, replace(hand, heavenly=hand.heavenly and not request.complete_as_dealt))
        return replace(answer, advice=set_aside(sight))
    now = variant.score_shown(hand)
    if_drawn = []
    if hand.winning_tile is None and not request.complete_as_dealt:
        for tile in sorted(set(hand.tiles)):
            score = variant.score(replace(hand, winning_tile=tile))
            if score.valid and (score.points > now.points or not now.valid):
                if_drawn.append(Wait(NAMES[tile], score.points, unseen[tile], score.items))
    return _before_discard(sight, now, discards(sight), if_drawn)


def hints_at(table: Table, seat: int) -> Hints:
    """Hints that use only what `seat` can see."""
    if misdeal := table.misdeal():
        return _no_hints(table.holding(seat), Refusal(misdeal.code, misdeal.rule, misdeal.message))
    wild = NAMES[table.roles.wild]
    if hidden := table.players[seat].unseen:
        return Hints(wild=wild, size=table.holding(seat).size + hidden, message=Message("hints.unseen", count=hidden))
    replacing = table.replacing
    table = table.trial()
    if replacing and table.to_draw is not None and (table.to_draw == seat or table.to_draw != table.turn):
        table.begin_draw(table.to_draw)
    sight = Sight.at(table, seat)
    if sight.hand.size == HAND_SIZE:
        ranked = discards(sight) if table.to_discard == seat else []
        return _before_discard(sight, score_if_declared(table, seat), ranked, [])
    if sight.hand.size < HAND_SIZE - 1:
        # P5: this seat has set a tile aside out of turn, and cannot win on its replacement.
        return Hints(wild=wild, size=sight.hand.size, message=Message("hints.replacement_due"))
    answer = _before_draw(sight, sight.hand)
    if table.open_discard is not None and (claims := _claims(table, seat, NAMES[table.open_discard])):
        answer.advice = on_open_discard(sight, answer, table.open_discard, claims)
    elif not table.any_discard and not replacing and table.winner is None:  # P5
        answer.advice = set_aside(sight)
    return answer


def _no_hints(hand: Holding, refusal: Refusal) -> Hints:
    return Hints(valid=False, wild=NAMES[hand.roles.wild], size=hand.size, message=refusal.message, error=refusal)


def _before_draw(sight: Sight, hand: Holding) -> Hints:
    return Hints(wild=NAMES[hand.roles.wild], size=hand.size, **waiting(sight, hand))


def _before_discard(sight: Sight, now: Score, ranked: list[Discard], if_drawn: list[Wait]) -> Hints:
    steps = distance(sight.variant, sight.hand)
    if now.valid:
        message = Message("hints.wins_now", points=now.points)
    elif if_drawn:
        message = Message("hints.wins_if_drawn", tiles=[wait.tile for wait in if_drawn])
    elif tiles := in_order(discard.tile for discard in ranked if discard.waits):
        message = Message("hints.discard", tiles=tiles)
    elif steps is None:
        message = Message("hints.three_suits")
    else:
        message = Message("hints.far", steps=steps - 1) if steps > 1 else Message("hints.no_discard")
    return Hints(
        wild=NAMES[sight.hand.roles.wild],
        size=sight.hand.size,
        message=message,
        distance=steps,
        now=now,
        if_drawn=if_drawn,
        discards=ranked,
        advice=on_turn(sight, now, ranked) if ranked and (now.valid or not if_drawn) else None,
    )


def _claims(table: Table, seat: int, tile: str) -> dict[Literal["kong", "pung"], Sight]:
    actions: tuple[Literal["kong", "pung"], ...] = ("kong", "pung")
    found = {}
    for action in actions if table.players[seat].held[TILES[tile]] > 1 else ():
        trial = table.trial()
        with suppress(IllegalMove):
            trial.play(Move(action, seat, tile))
            if trial.replacing:
                trial.begin_draw(seat)
            found[action] = Sight.at(trial, seat)
    return found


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
            refusal = illegal.refusal
            if refusal.code == "not_self_drawn":  # nobody has declared anything
                refusal = replace(refusal, message=Message("hints.not_drawn"))
            return refused(table.holding(seat), refusal)
    assert trial.score is not None
    return trial.score


def _conceivable_moves(table: Table) -> Iterator[Move]:
    if (discard := table.open_discard) is not None:
        claims: tuple[MoveType, ...] = ("pung", "kong")
        seats = [seat for seat, player in enumerate(table.players) if player.held[discard] or player.unseen]
        yield from (Move(claim, seat, NAMES[discard]) for seat in seats for claim in claims)
        return
    player = table.players[table.turn]
    held = [name for name, count in zip(NAMES, player.held, strict=True) if count or player.unseen]
    held = [name for name in held if name in table.variant.kinds]
    yield Move("win", table.turn)
    if table.roles.bonus is not None:
        yield from (Move("bonus", seat, NAMES[table.roles.bonus]) for seat in table.seating.seats)
    for name in held:
        if player.held[TILES[name]] + player.unseen >= COPIES or ("pung", TILES[name]) in player.melds:
            yield Move("kong", table.turn, name)
    yield from (Move("discard", table.turn, tile) for tile in held)
