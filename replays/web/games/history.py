"""A game's history: each stored edit with what it changed, the decisions about the game, and undoing an edit."""

from collections import Counter

from django import forms
from django.http import HttpResponse
from django.utils.translation import gettext_lazy as _
from msgspec import Struct

from games.archive.players import labels_of
from games.archive.undo import edits_in_force, last_step, undo_edit, undone_numbers
from games.clubs.access import Actor
from games.common.problems import Conflict
from games.models import Game, GameEdit, Player, Role
from replays.web.base import PUBLIC, Visit, damage_reported, page
from replays.web.forms import ReasonField
from replays.web.games.differences import ChangedField, differences
from replays.web.words import EVENT_NAMES

EDITS_PER_PAGE = 20
_TITLES = {
    "hand_added": _("A hand was added"),
    "hand_inserted": _("A hand was inserted"),
    "hand_replaced": _("A hand was changed"),
    "hand_removed": _("A hand was removed"),
    "hand_taken_back": _("A hand was taken back"),
    "reseated": _("The seating was changed"),
    "edit_undone": _("A change was undone"),
}
_SOURCES = {"ruling": _("By a ruling"), "import": _("By an upload"), "late_hands": _("Arrived late")}


class TotalChange(Struct):
    """One player's total before and after an edit. It is 0 where they had no seat."""

    name: str
    old: int
    new: int

    @property
    def change(self) -> int:
        return self.new - self.old


class HistoryRow(Struct):
    edit: GameEdit
    differences: list[ChangedField]
    # Empty if no player's total changed.
    shifts: list[TotalChange]

    @property
    def title(self) -> object:
        return _TITLES.get(self.edit.action, _("The game was corrected"))

    @property
    def source(self) -> object:
        return _SOURCES.get(self.edit.source.partition(":")[0])


def entries_of(edits: list[GameEdit], *, with_metadata: bool) -> list[HistoryRow]:
    ids = {player_id for edit in edits for player_id in (*edit.players_before, *edit.players_after)}
    mains = {player.pk: player.main for player in Player.objects.filter(pk__in=ids).select_related("counts_as")}
    # A player who was seated by mistake may have been deleted since.
    mains |= {player_id: Player(pk=player_id, club=edits[0].game.club, name="?") for player_id in ids - mains.keys()}
    entries = []
    for edit in edits:
        before, after = ([mains[key] for key in side] for side in (edit.players_before, edit.players_after))
        old = Counter(dict(zip(before, edit.totals_before, strict=True)))
        new = Counter(dict(zip(after, edit.totals_after, strict=True)))
        everyone = list(dict.fromkeys([*after, *before]))
        shifts = [
            TotalChange(name, old[each], new[each]) for each, name in zip(everyone, labels_of(everyone), strict=True)
        ]
        names = map(labels_of, (before, after))
        found = differences(edit.change, *names, with_metadata=with_metadata)
        entries.append(HistoryRow(edit, found, shifts if any(shift.change for shift in shifts) else []))
    return entries


@page(get=PUBLIC)
def history(visit: Visit, game: Game) -> HttpResponse:
    found = visit.paged(game.edits.all(), ["-number"], EDITS_PER_PAGE)
    with damage_reported():
        entries = entries_of(list(found.rows), with_metadata=visit.actor.is_member)
    numbers = {1, *(entry.edit.revision_number for entry in entries)}
    revisions = {revision.number: revision for revision in game.revisions.filter(number__in=numbers).defer("data")}
    return visit.show(
        "games/history.html",
        page=found,
        corrections=[(entry, revisions[n]) for entry in entries if (n := entry.edit.revision_number)],
        first=revisions.get(1),
        steps=[entry for entry in entries if not entry.edit.revision_number],
        undone=undone_numbers(game),
        undoable=_undoable(game, visit.actor),
        events=[(event, EVENT_NAMES[event.kind]) for event in game.events.order_by("-pk")],
    )


def _undoable(game: Game, actor: Actor) -> list[int]:
    """A referee can try any correction, and the last edit even if it is an undoing. A table takes back its last."""
    if actor.can(Role.RECORDER) and (edit := last_step(game)):
        return [edit.number]
    if game.state == Game.State.FINISHED and actor.can(Role.REFEREE):
        last = game.edits.filter(revision_number__gt=0).order_by("-number")[:1]
        return [edit.number for edit in (*edits_in_force(game), *last)]
    return []


class UndoEditForm(forms.Form):
    reason = ReasonField(required=False)
    version = forms.IntegerField(min_value=1)


@page(get=Role.RECORDER, post=Role.RECORDER)
def undo(visit: Visit, game: Game, number: int) -> HttpResponse:
    visit.actor.require(Role.REFEREE if game.revision_number else Role.RECORDER)
    if visit.accepts(form := visit.form(UndoEditForm)):
        with visit.saving(form):
            undo_edit(game, visit.actor, number, **form.cleaned_data)
            return visit.done(_("The change is undone."), "game" if game.revision_number else "sheet", game.public_id)
    try:
        visit.context["edited"] = undo_edit(game, visit.actor, number, preview=True)
    except Conflict as problem:
        visit.context["refusal"] = problem.detail
    entries = entries_of(list(game.edits.filter(number=number)), with_metadata=True)
    return visit.show("games/undo.html", form=form, entry=entries[0])
