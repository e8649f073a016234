"""Which hands and games count, and how scores become ranks. Leaderboards and what-if audits both ask here."""

from collections.abc import Mapping
from typing import TypeVar

from games import engine
from games.models import Season

Key = TypeVar("Key")

USUAL_EVIDENCE = "showdown"


def least_evidence(season: Season | None) -> str:
    """A game is held to its own season's standard on every board, so that the boards add up."""
    return season.min_evidence if season else USUAL_EVIDENCE


def admitted_hands(verdict: engine.Verdict, least: str) -> list[engine.HandVerdict]:
    enough = engine.EVIDENCE[: engine.EVIDENCE.index(least) + 1]
    return [hand for hand in verdict.hands if hand.evidence in enough]


def seat_points(verdict: engine.Verdict, least: str) -> list[int] | None:
    """What each seat nets on the board, or None if no hand has the evidence for the game to count as played."""
    hands = admitted_hands(verdict, least)
    return [sum(deltas) for deltas in zip(*(hand.deltas for hand in hands), strict=True)] if hands else None


def shared_ranks(scores: Mapping[Key, float]) -> dict[Key, int]:
    """Highest first. Equal scores share a rank, and the next is skipped: 1, 2, 2, 4."""
    first_at: dict[float, int] = {}
    for rank, score in enumerate(sorted(scores.values(), reverse=True), 1):
        first_at.setdefault(score, rank)
    return {key: first_at[score] for key, score in scores.items()}
