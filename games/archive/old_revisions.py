"""Working out the edits and side effects of revisions stored without them, for migrations and for older exports."""

import json
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

from games import engine
from games.models.blobs import pack, unpack

# The reason with which a ruling cancels an adjustment, in each language.
_REPLACED = ["Replaced by a later ruling.", "已被后来的裁定取代。"]


def trace(revisions: Sequence[Any], totals: Sequence[list[int]]) -> Iterator[dict[str, Any]]:
    """The fields of a GameEdit for each revision after the first. Gives a `tracking` to those that lack one.

    The revisions may be of a historical model.
    """
    record = engine.load_record(unpack(revisions[0].data))
    before = engine.TrackedRecord(record, engine.Tracking.load(revisions[0].tracking, len(record.hands)))
    first = engine.verify(record)
    for (earlier, revision), (old_totals, new_totals) in zip(pairwise(revisions), pairwise(totals), strict=True):
        record = engine.load_record(unpack(revision.data))
        if revision.tracking is None:
            revision.tracking = engine.to_builtins(_guess(before, record))
            # A swap finished the game, and no later revision without edits passed its deal on.
            verdict, handed_on = engine.verify(record), [first.next_dealer, first.next_streak]
            if [verdict.next_dealer, verdict.next_streak] != handed_on:
                revision.tracking["handed_on"] = handed_on
        after = engine.TrackedRecord(record, engine.Tracking.load(revision.tracking, len(record.hands)))
        yield {
            "number": revision.number - 1,
            "revision_number": revision.number,
            "action": "corrected",
            "data": pack(engine.dump(engine.change_between(before, after))),
            "players_before": earlier.player_ids,
            "players_after": revision.player_ids,
            "totals_before": old_totals,
            "totals_after": new_totals,
            **{name: getattr(revision, name) for name in ("author", "reason", "created_at")},
        }
        before = after


def _guess(before: engine.TrackedRecord, record: engine.Record) -> engine.Tracking:
    """A deal was kept, and not stated, if it is the one that the hand had before and came with an earlier change."""
    old, next_id = engine.tracked_hands(before), before.tracking.next_id
    origins = engine.hand_origins(before.record.hands, record.hands)
    tracking, follows_change = engine.Tracking([], next_id), False
    for place, hand in enumerate(record.hands):
        was = old[origins[place]] if place in origins else None
        if was is None:
            tracking.ids.append(tracking.next_id)
            tracking.next_id += 1
        else:
            tracking.ids.append(was.id)
        follows_change |= origins.get(place) != place
        is_as_played = was and was.hand.streak is None and (hand.dealer, hand.streak) == was.deal
        if was and is_as_played and (was.is_kept or follows_change):
            tracking.kept[was.id] = "deal" if was.hand.dealer is None else "streak"
        follows_change |= was is None or was.as_recorded != hand
    return tracking


def trace_side_effects(event: Any) -> None:
    """Give a ruling's revision its side effects, if it lacks them. The event may be of a historical model."""
    ruling = json.loads(unpack(event.data))
    if not (ruling.get("new_revision") and ruling.get("replaces_earlier")):
        return
    edits = event.dispute.game.edits.filter(revision_number=ruling["new_revision"])
    last = edits.order_by("number").last()
    if last is None or last.side_data:
        return
    # One that lifted something had the source "overruling:", or none.
    cancelled, is_restored = ([], False) if last.source.startswith("ruling:") else _lifted_by(event)
    added = list(event.adjustments.values_list("public_id", flat=True))
    state = "finished" if is_restored and ruling["outcome"] != "voided" else None
    edits.filter(source__startswith="overruling:").update(source=f"ruling:{event.dispute.public_id}")
    if cancelled or added or state:
        edits.filter(pk=last.pk).update(side_data={"cancelled": cancelled, "added": added, "state": state})


def _lifted_by(event: Any) -> tuple[list[str], bool]:
    """The adjustments that a ruling cancelled, and whether it then restored the game.

    A ruling was one transaction under the club's lock, so its steps lie between the event before it and its own.
    """
    game, end = event.dispute.game, event.created_at
    earlier = type(event).objects.filter(dispute__game=game, created_at__lt=end)
    start = max(earlier.values_list("created_at", flat=True), default=end)
    cancelled = game.adjustments.filter(cancelled_at__range=(start, end), cancel_reason__in=_REPLACED)
    start = max(cancelled.values_list("cancelled_at", flat=True), default=start)
    restored = game.events.filter(
        kind="restored", created_at__range=(start, end), author=event.author, reason=event.text
    )
    return list(cancelled.values_list("public_id", flat=True)), restored.exists()
