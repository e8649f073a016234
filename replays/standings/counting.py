"""Which hands and games count, and how scores become ranks. Leaderboards and what-if audits both ask here."""

from collections.abc import Mapping
from typing import TypeVar

from games import engine
from games.models import Club, Season

Key = TypeVar("Key")


def least_evidence(club: Club, season: Season | None) -> str:
    """A game is held to its own season's standard on every board, so that the boards add up."""
    return (season or club).min_evidence


def is_enough(evidence: str, least: str) -> bool:
    return evidence in engine.EVIDENCE[: engine.EVIDENCE.index(least) + 1]


def admitted_hands(verdict: engine.Verdict, least: str) -> list[engine.HandVerdict]:
    return [hand for hand in verdict.hands if is_enough(hand.evidence, least) and not hand.is_abandoned]


def seat_points(verdict: engine.Verdict, least: str) -> list[int] | None:
    """What each seat nets on the board, or None if it does not count as a game played.

    A game whose wins are all left out does not count, since its exhausted hands alone would rank everyone first.
    """
    if verdict.evidence == "totals":
        return verdict.totals if is_enough("totals", least) else None
    hands = admitted_hands(verdict, least)
    loses_a_result = any(
        hand.winner is not None or any(hand.deltas) for hand in verdict.hands if not is_enough(hand.evidence, least)
    )
    if not hands or (loses_a_result and all(hand.winner is None for hand in hands)):
        return None
    return [sum(deltas) for deltas in zip(*(hand.deltas for hand in hands), strict=True)]


def shared_ranks(scores: Mapping[Key, float]) -> dict[Key, int]:
    """Highest first. Equal scores share a rank, and the next is skipped: 1, 2, 2, 4."""
    first_at: dict[float, int] = {}
    for rank, score in enumerate(sorted(scores.values(), reverse=True), 1):
        first_at.setdefault(score, rank)
    return {key: first_at[score] for key, score in scores.items()}
