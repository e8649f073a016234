"""The smallest changes that make an illegal log legal. They are possible recording errors, never findings."""

from collections.abc import Sequence

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from games.engine.analysis.repairs.search import Budget, PatchStep, RepairAttempt, RepairSearch, patch_between
from games.engine.analysis.repairs.suspects import Fix, MoveFix, RepairKind
from games.engine.judge import HandOutcome, settle
from games.engine.record import Hand, Move
from games.engine.seating import Seating
from games.engine.texts import Message
from games.engine.tiles import NAMES, UNSEEN
from games.engine.variants.base import Variant
from games.engine.verdict import HandVerdict, Status

MOST_REPAIRS = 10
_BY_LIKELIHOOD = 5  # the rest of the list goes first to results that these do not give
_CLAIM_FIRST: tuple[Status, ...] = ("verified", "score_mismatch", "incomplete")


class FittingTile(Struct):
    tile: str
    patch: list[PatchStep]


class Repair(Struct, kw_only=True):
    """`patch` (RFC 6902) turns the hand into one with this `status`, `winner` and `points`.

    `kind` and `move` are the first slip's. `alternatives` counts the other tiles that would give the same result
    there. Where several tiles fit, `tiles` has each with its own patch. The answer to a text log has the `line`.
    """

    kind: RepairKind
    message: Message
    move: int | None
    line: int | None = None
    patch: list[PatchStep]
    alternatives: int
    tiles: list[FittingTile]
    status: Status
    winner: int | None
    points: int


class _JudgedAttempt(Struct):
    attempt: RepairAttempt
    verdict: HandVerdict
    alternatives: int = 0
    # The attempts that name another tile in the same place, with the same result.
    like: Sequence[RepairAttempt] = ()

    @property
    def result(self) -> tuple[object, ...]:
        return self.verdict.status, self.verdict.winner, self.verdict.points, *self.verdict.deltas

    def rank(self) -> tuple[int, int, float]:
        return _CLAIM_FIRST.index(self.verdict.status), len(self.attempt.changes), self.attempt.rarity


def find_repairs(variant: Variant, hand: Hand, outcome: HandOutcome, budget: Budget) -> list[Repair]:
    """For a checked log whose `outcome` has a fault. Those that bear out the table's claim come first."""
    assert outcome.fault is not None
    if budget.is_spent:
        return []
    bare = replace(hand, moves=[replace(move, metadata=None) for move in hand.moves or ()])
    groups: dict[object, list[_JudgedAttempt]] = {}
    for attempt in RepairSearch(variant, outcome.dealer, budget).legal_attempts(bare, outcome.fault):
        ended = replace(outcome, fault=None)
        ended.end_at(attempt.table, attempt.hand)
        option = _JudgedAttempt(attempt, settle(variant, attempt.hand, ended))
        groups.setdefault((attempt.group, option.result), []).append(option)
    distinct: dict[bytes, _JudgedAttempt] = {}
    for option in sorted(map(_representative, groups.values()), key=_JudgedAttempt.rank):
        distinct.setdefault(msgspec.json.encode(option.attempt.hand), option)
    return [_repair(option, variant.seating) for option in _shortlist(list(distinct.values()))]


def _representative(options: list[_JudgedAttempt]) -> _JudgedAttempt:
    """One for all the tiles that fit one place. Where several do, the log cannot say which, so "?" is best."""
    hidden = [option for option in options if _hides(option.attempt.changes[-1].fix)]
    named = [option for option in options if not _hides(option.attempt.changes[-1].fix)]
    choices = hidden if hidden and len(named) != 1 else named
    like = [option.attempt for option in named] if len(named) > 1 else ()
    return replace(min(choices, key=_JudgedAttempt.rank), alternatives=len(choices) - 1, like=like)


def _tile_of(fix: Fix) -> str | None:
    if isinstance(fix, MoveFix):
        return next((move.tile for move in fix.new if move not in fix.old), None)
    return fix.new


def _patch(attempt: RepairAttempt) -> list[PatchStep]:
    return [step for change in attempt.changes for step in patch_between(change.before, change.after)]


def _hides(fix: Fix) -> bool:
    return any(move.tile == UNSEEN for move in fix.new) if isinstance(fix, MoveFix) else fix.new == UNSEEN


def _shortlist(ranked: list[_JudgedAttempt]) -> list[_JudgedAttempt]:
    first_with: dict[object, int] = {}
    for place, option in enumerate(ranked):
        first_with.setdefault(option.result, place)
    places = dict.fromkeys([*range(len(ranked))[:_BY_LIKELIHOOD], *first_with.values(), *range(len(ranked))])
    return [ranked[place] for place in sorted(list(places)[:MOST_REPAIRS])]


def _repair(option: _JudgedAttempt, seating: Seating) -> Repair:
    changes, verdict = option.attempt.changes, option.verdict
    clauses, moves = [], []
    for done, (fix, _, _) in enumerate(changes):
        at = fix.at if isinstance(fix, MoveFix) else None
        for earlier, before, after in reversed(changes[:done]):  # to number the moves as the log has them
            if at is not None and isinstance(earlier, MoveFix) and at > earlier.at:
                at = max(at + len(before.moves or ()) - len(after.moves or ()), earlier.at)
        clauses.append(_clause(fix, at, seating))
        moves.append(at)
    if option.alternatives:
        clauses.append(Message("repair.alternatives", count=option.alternatives))
    fitting = {_tile_of(attempt.changes[-1].fix): attempt for attempt in reversed(option.like)}
    return Repair(
        kind=changes[0].fix.kind,
        message=Message("repair", parts=[*clauses, _result(verdict, seating)]),
        move=moves[0],
        patch=_patch(option.attempt),
        alternatives=option.alternatives,
        tiles=[FittingTile(tile, _patch(fitting[tile])) for tile in NAMES if tile in fitting],
        status=verdict.status,
        winner=verdict.winner,
        points=verdict.points or 0,
    )


def _clause(fix: Fix, at: int | None, seating: Seating) -> Message:
    if not isinstance(fix, MoveFix):
        if fix.new == UNSEEN:
            return seating.message("repair.deal.unseen", seat=fix.seat, tile=fix.old)
        whose = {} if fix.seat is None else {"seat": fix.seat}
        return seating.message(f"repair.{fix.field}", tile=fix.old, other_tile=fix.new, place=fix.index + 1, **whose)
    if fix.kind == "action_changed" and len(fix.new) > 1:
        return Message("repair.replacement", number=(at or 0) + 1, parts=_in_words(fix.old, seating))
    details: dict[str, object] = {}
    if fix.kind == "tile_changed":
        details["other_tile"] = fix.new[0].tile
    elif fix.kind == "seat_changed":
        details["other_seat"] = fix.new[0].seat
    elif fix.kind == "action_changed":
        details["action"] = fix.new[0].type
    parts = _in_words(fix.old or fix.new, seating)
    return seating.message(f"repair.{fix.kind}", number=(at or 0) + 1, parts=parts, **details)


def _in_words(moves: Sequence[Move], seating: Seating) -> list[Message]:
    return [
        seating.message(f"repair.move.{move.type}", seat=move.seat, tile=move.tile)
        if move.tile not in (None, UNSEEN)
        else seating.message("repair.move.win" if move.type == "win" else "repair.move.unnamed_draw", seat=move.seat)
        for move in moves
    ]


def _result(verdict: HandVerdict, seating: Seating) -> Message:
    if verdict.winner is not None:
        return seating.message("repair.result.win", seat=verdict.winner, points=verdict.points)
    stops_early = verdict.status == "incomplete" or verdict.is_abandoned
    return Message("repair.result.incomplete" if stops_early else "repair.result.exhausted")
