"""Which of a game's stored edits are in force, and taking one back."""

from collections.abc import Sequence
from dataclasses import replace

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from games import engine
from games.archive.adjustments import cancel_adjustment, reinstate_adjustments
from games.archive.contents import Content
from games.archive.decisions import undo_restoring
from games.archive.edit import Edited, changed_since, edit_game, without_edit
from games.archive.storage import lock_game
from games.clubs.access import Actor
from games.common.problems import Conflict, NotFound, Problem
from games.common.transactions import snapshot_transaction
from games.models import Game, GameEdit
from games.models.revisions import SideEffects


def undone_numbers(game: Game) -> set[int]:
    """The edits that have been taken back. Undoing an undoing puts its edit in force again."""
    undone: set[int] = set()
    for number, undoes in game.edits.exclude(undoes=None).order_by("-number").values_list("number", "undoes"):
        if undoes and number not in undone:
            undone.add(undoes)
    return undone


def edits_in_force(game: Game) -> list[GameEdit]:
    """Oldest first. Those made while a finished game was open are part of its first revision, and are left out."""
    return list(_in_force(game, undone_numbers(game)))


def _in_force(game: Game, undone: set[int]) -> QuerySet[GameEdit]:
    edits = game.edits.filter(undoes=None, revision_number__gte=min(game.revision_number, 1))
    return edits.exclude(number__in=undone).order_by("number")


def last_step(game: Game) -> GameEdit | None:
    """The change that the table can take back next. A sealed hand's tiles are not kept, so none that touched one."""
    edit = _in_force(game, undone_numbers(game)).last() if game.state == Game.State.OPEN else None
    return edit if edit and not any(hand.is_sealed for hand in edit.change.hands) else None


def undoable(content: Content, edits: Sequence[GameEdit]) -> list[GameEdit]:
    """Those of `edits`, newest first, that can be taken back one after another."""
    found = []
    for edit in edits:
        try:
            content = without_edit(content, edit)
        except (Problem, engine.Unreadable):
            continue
        found.append(edit)
    return found


def undo_edit(
    game: Game,
    actor: Actor,
    number: int | None = None,
    *,
    reason: str = "",
    version: int | None = None,
    preview: bool = False,
) -> Edited:
    """Take back the edit with this number, or else the last that is in force.

    A revision goes back whole, with its side effects, so undoing a ruling brings back all that it had replaced.
    """
    with snapshot_transaction() if preview else transaction.atomic():
        lock_game(game, version, to_write=not preview)
        undone = undone_numbers(game)
        edit = game.edits.filter(number=number).first() if number else _in_force(game, undone).last()
        if edit is None:
            raise NotFound() if number else Conflict("nothing_to_undo", _("This game has no change to undo."))
        if edit.number in undone:
            raise Conflict("already_undone", _("This change has already been undone."))
        if game.revision_number and not edit.revision_number:
            raise Conflict("cannot_undo", _("This change was made before the game was finished. Correct it instead."))
        together = game.edits.filter(revision_number=edit.revision_number).exclude(number__in=undone)
        undo = list(together.order_by("-number")) if edit.revision_number else [edit]
        result = edit_game(game, [], actor, undo=undo, reason=reason, is_locked=True, preview=preview)
        if done := undo[0].side_effects:
            result = replace(result, side_effects=_take_back(game, done, actor, reason.strip(), preview))
        return result


def _take_back(game: Game, done: SideEffects, actor: Actor, reason: str, preview: bool) -> SideEffects:
    """A void game takes no edit, so any voiding in `done` has been lifted already."""
    standing = game.adjustments.filter(cancelled_at=None).in_bulk(field_name="public_id")
    if not standing.keys() >= set(done.added) or standing.keys() & done.cancelled:
        raise changed_since()
    opposite = SideEffects(done.added, done.cancelled, "void" if done.state == "finished" else None)
    if not preview:
        for public_id in opposite.cancelled:
            cancel_adjustment(standing[public_id], actor, reason=reason)
        reinstate_adjustments(game, opposite.added, actor)
        if opposite.state:
            undo_restoring(game, actor, reason)
        note_side_effects(game, opposite)
    return opposite


def note_side_effects(game: Game, effects: SideEffects) -> None:
    """Store them with the revision that has just been made, so that they are undone with it."""
    if effects:
        last = game.edits.latest("number")
        last.side_data = engine.to_builtins(effects)
        last.save(update_fields=["side_data"])
