"""Taking one revision's changes back out of a record, while keeping whatever was corrected after it."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from games import engine
from games.archive.hand_corrections import with_deal_of, without_deal


def reverted(current: engine.Record, before: engine.Record, after: engine.Record) -> engine.Record:
    """`current` without the change from `before` to `after`. A part that has changed again since stays as it is."""
    if current == after:
        return before
    hands = list(current.hands)
    for start, end, old_hands in reversed(list(_changed_runs(before.hands, after.hands))):
        place = _find(current.hands, after.hands, start, end)
        if place is None:
            continue
        if len(old_hands) == end - start == 1 and current.hands[place] != after.hands[start]:
            old_hands = [with_deal_of(current, place, old_hands[0])]
        hands[place : place + end - start] = old_hands
    untouched = [name for name in current.__struct_fields__ if getattr(current, name) == getattr(after, name)]
    result = replace(current, **{name: getattr(before, name) for name in untouched} | {"hands": hands})
    return engine.keep_later_deals(current, result)


def _changed_runs(
    before: Sequence[engine.Hand], after: Sequence[engine.Hand]
) -> Iterator[tuple[int, int, Sequence[engine.Hand]]]:
    """Each range of `after` that differs, with the hands that it replaced.

    A later hand that only had its deal kept is left out, because a newer correction may rely on that.
    """
    pairs = enumerate(zip(before, after, strict=False))
    start = next((index for index, (old, new) in pairs if old != new), min(len(before), len(after)))
    if len(before) == len(after):
        for index in range(start, len(after)):
            if index == start or without_deal(before[index]) != without_deal(after[index]):
                yield index, index + 1, [before[index]]
        return
    old_end, new_end = len(before), len(after)
    while min(old_end, new_end) > start and without_deal(before[old_end - 1]) == without_deal(after[new_end - 1]):
        old_end, new_end = old_end - 1, new_end - 1
    yield start, new_end, before[start:old_end]


def _find(current: Sequence[engine.Hand], after: Sequence[engine.Hand], start: int, end: int) -> int | None:
    """Where `after[start:end]` is now, if it is unchanged and cannot be mistaken for other hands."""
    now, then = list(map(without_deal, current)), list(map(without_deal, after))
    run = then[start:end]
    if len(now) == len(then) or now[:end] == then[:end] != []:
        return start if now[start:end] == run else None
    places = [place for place in range(len(now)) if now[place : place + len(run)] == run]
    return places[0] if run and len(places) == 1 else None
