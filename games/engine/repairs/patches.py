"""The difference between two hands as a JSON Patch (RFC 6902), which a client can apply without knowing the rules."""

from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec import Struct

from games.engine.record import Hand, Move


class PatchStep(Struct, omit_defaults=True):
    """`path` is a JSON Pointer into the hand."""

    op: Literal["add", "remove", "replace"]
    path: str
    value: Move | list[str] | str | int | None = None


def shared_start(one: Sequence[Move], other: Sequence[Move]) -> int:
    pairs = enumerate(zip(one, other, strict=False))
    return next((index for index, (a, b) in pairs if a != b), min(len(one), len(other)))


def patch_between(before: Hand, after: Hand) -> Iterator[PatchStep]:
    for field in ("indicator", "wall", "shown", "horses"):
        if getattr(before, field) != getattr(after, field):
            yield PatchStep("replace", f"/{field}", getattr(after, field))
    for seat, (dealt, changed) in enumerate(zip(before.deal or (), after.deal or (), strict=True)):
        if dealt != changed:
            yield PatchStep("replace", f"/deal/{seat}", changed)
    old, new = before.moves or [], after.moves or []
    start = shared_start(old, new)
    shared_end = shared_start(old[start:][::-1], new[start:][::-1])
    old, new = old[start : len(old) - shared_end], new[start : len(new) - shared_end]
    for index, (was, now) in enumerate(zip(old, new, strict=False), start):
        yield from _changed_members(f"/moves/{index}", was, now)
    for index, move in enumerate(new[len(old) :], start + len(old)):
        yield PatchStep("add", f"/moves/{index}", move)
    for _ in old[len(new) :]:
        yield PatchStep("remove", f"/moves/{start + len(new)}")


def _changed_members(path: str, was: Move, now: Move) -> Iterator[PatchStep]:
    """Member by member, so that the move keeps its metadata."""
    for member in ("type", "seat", "tile"):
        old, new = getattr(was, member), getattr(now, member)
        if old != new:
            yield PatchStep("remove" if new is None else "add" if old is None else "replace", f"{path}/{member}", new)
