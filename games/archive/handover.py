"""The deal that a game hands on to the one that a swap opened after it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import msgspec

from games import engine
from games.archive.contents import Content
from games.models import Player


class Handover(NamedTuple):
    # The edited game, remembering a deal that it keeps for the next one.
    content: Content
    # What gives the next game its new first deal, if it gets one.
    edit: engine.Edit | None
    depends_on_keep_deals: bool


def deal_handed_on(
    verdict: engine.Verdict, seated: Sequence[Player | None], players: Sequence[Player]
) -> tuple[int, int]:
    """The first dealer and streak of the game that `players` go on to after a swap.

    They stay with the seat. If the table grows or shrinks they stay with the player, or pass to the next who stays.
    """
    dealer, streak = verdict.next_dealer, verdict.next_streak
    if len(players) == len(seated):
        return dealer, streak
    seats = {player.main_id: seat for seat, player in enumerate(players)}
    for steps, player in enumerate([*seated[dealer:], *seated[:dealer]]):
        if player and player.main_id in seats:
            return seats[player.main_id], 0 if steps else streak
    return 0, 0


def hand_over(
    following: Content, before: Content, undone: Content, after: Content, edits: Sequence[engine.Edit], keep_deals: bool
) -> Handover:
    """The `following` game's first deal is treated like a later hand's, unless it has its own, or another variant.

    `undone` is `before` with whatever the change takes back, and `after` has the rest of `edits` too.
    """
    # The names in a correction have not been bound to players yet.
    people = {
        name: player
        for each in (following, before)
        for name, player in zip(each.record.players, each.players, strict=True)
    }
    due_before, due_undone, due = (
        deal_handed_on(each.verdict, [people.get(name) for name in each.record.players], following.players)
        for each in (before, undone, after)
    )
    was, kept = before.tracking.handed_on or due_before, undone.tracking.handed_on or due_undone
    follows = (following.record.first_dealer, following.record.first_streak) == was
    follows &= following.record.variant == after.record.variant
    is_dealt_again = (after.record.hands, due) != (undone.record.hands, due_undone)
    is_dealt_again |= any(isinstance(edit, engine.ReplaceHand) for edit in edits)
    moved = due if follows and is_dealt_again and after.hand_ids else kept
    now = kept if keep_deals else moved

    tracking = msgspec.structs.replace(after.tracking, handed_on=msgspec.UNSET if now == due else now)
    edit = _starting_with(following, now, is_undoing=undone is not before) if follows and now != was else None
    return Handover(replace(after, stored_tracking=engine.to_builtins(tracking)), edit, moved != kept)


def _starting_with(content: Content, deal: tuple[int, int], *, is_undoing: bool) -> engine.Edit:
    """Going back to the deal that a game has just had also brings back the deals that it had kept then."""
    last = content.game.edits.order_by("number").last() if is_undoing else None
    if last and last.source == "swap":
        details = {name: old for name, (old, _new) in last.change.details.items()}
        earlier = msgspec.structs.replace(content.record, **details)
        if (earlier.first_dealer, earlier.first_streak) == deal:
            return engine.Revert(last.change)
    return engine.SetSeating(None, *deal)
