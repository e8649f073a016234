"""A game's history: each stored edit with what it changed, and the decisions about the game."""

from collections import Counter
from typing import Any, NamedTuple

from django.utils.translation import gettext_lazy as _

from games.archive.players import labels_of
from games.archive.undo import edits_in_force, last_step, undone_numbers
from games.models import Game, GameEdit, Player, Revision, Role
from replays.web.base import GamePage, paged
from replays.web.games.detail import damage_reported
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
_SOURCES = {
    "ruling": _("By a ruling"),
    "overruling": _("By a ruling"),
    "import": _("By an upload"),
    "late_hands": _("Arrived late"),
}


class Shift(NamedTuple):
    """One player's total before and after an edit. It is 0 where they had no seat."""

    name: str
    old: int
    new: int

    @property
    def change(self) -> int:
        return self.new - self.old


class HistoryRow(NamedTuple):
    edit: GameEdit
    differences: list[ChangedField]
    # Empty if no player's total changed.
    shifts: list[Shift]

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
        shifts = [Shift(name, old[each], new[each]) for each, name in zip(everyone, labels_of(everyone), strict=True)]
        names = map(labels_of, (before, after))
        found = differences(edit.change, *names, with_metadata=with_metadata)
        entries.append(HistoryRow(edit, found, shifts if any(shift.change for shift in shifts) else []))
    return entries


class HistoryPage(GamePage):
    template_name = "games/history.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        game = self.game
        page = paged(self.request, game.edits.all(), ["-number"], EDITS_PER_PAGE)
        with damage_reported():
            entries = entries_of(list(page.rows), with_metadata=self.actor.is_member)
        numbers = {1, *(entry.edit.revision_number for entry in entries)}
        revisions: dict[int, Revision] = {
            revision.number: revision for revision in game.revisions.filter(number__in=numbers).defer("data")
        }
        return super().get_context_data(
            page=page,
            corrections=[(entry, revisions[n]) for entry in entries if (n := entry.edit.revision_number)],
            first=revisions.get(1),
            steps=[entry for entry in entries if not entry.edit.revision_number],
            undone=undone_numbers(game),
            undoable=self.undoable(),
            events=[(event, EVENT_NAMES[event.kind]) for event in game.events.order_by("-pk")],
            **kwargs,
        )

    def undoable(self) -> list[int]:
        """A referee can try any correction. At the table, changes are taken back from the last."""
        if self.actor.can(Role.RECORDER) and (edit := last_step(self.game)):
            return [edit.number]
        if self.game.state == Game.State.FINISHED and self.actor.can(Role.REFEREE):
            return [edit.number for edit in edits_in_force(self.game)]
        return []
