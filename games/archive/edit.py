"""The one way to change a stored game, open or finished."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import msgspec
from django.db import transaction
from django.utils.functional import cached_property
from django.utils.translation import gettext as _

from games import engine
from games.archive.adjustments import move_adjustments, reseat_adjustments
from games.archive.contents import Content, content_of, unsealed_content
from games.archive.handover import hand_over
from games.archive.players import PlayerIds, check_erased_stay
from games.archive.policy import Policy, rules_of
from games.archive.storage import (
    add_revision,
    check_size,
    derive,
    game_changed,
    live_hand_id,
    lock_game,
    require_state,
    require_whole,
    save_game,
    seat_again,
    write_draft,
)
from games.archive.submit import with_seat_names
from games.clubs.access import Actor
from games.common.limits import record_limits
from games.common.problems import BadRequest, Conflict, Problem
from games.common.text import clean_text
from games.common.transactions import snapshot_transaction
from games.models import Game, GameEdit, GameEvent, Player, Role
from games.models.blobs import pack
from games.models.revisions import SideEffects

# What the change feed calls an edit of an open game.
_ACTIONS: dict[type, str] = {
    engine.ReplaceHand: "hand_replaced",
    engine.StateDeal: "hand_replaced",
    engine.InsertHand: "hand_inserted",
    engine.RemoveHand: "hand_removed",
    engine.SetSeating: "reseated",
    engine.Revert: "edit_undone",
}
_SEALED_EVENTS = {"replaced": GameEvent.Kind.SEALED_HAND_REPLACED, "removed": GameEvent.Kind.SEALED_HAND_REMOVED}
_KEPT_IF_OMITTED = ("title", "played_at", "external_id", "metadata")


@dataclass(frozen=True)
class Edited:
    """In a preview, `after` has no revision, and the players that the game has now."""

    before: Content
    after: Content
    # What `edits` were applied to: `before`, after any undoing.
    base: Content
    edits: Sequence[engine.Edit]
    # If results move with their players: where each old seat's go.
    new_seats: list[int] | None = None
    # What this does to the game that a swap opened after this one.
    next_game: "Edited | None" = None
    # Whether `keep_deals` makes a difference to that game.
    moves_next_deal: bool = False
    # As stored, unless this is a preview or they changed nothing.
    edit: GameEdit | None = None
    # Given by `undo_edit`.
    side_effects: SideEffects | None = None

    @property
    def changed(self) -> bool:
        was, now = (
            (each.canonical, each.hand_ids, each.tracking.kept, each.tracking.handed_on, each.player_ids)
            for each in (self.before, self.after)
        )
        return was != now

    @property
    def names(self) -> list[str]:
        """`Content.names` after the edits, also in a preview."""
        shown = dict(zip(self.before.record.players, self.before.names, strict=True))
        return [shown.get(name, name) for name in self.after.record.players]

    @cached_property
    def effect(self) -> engine.Effect:
        """If results move with their players, both sides are in the new order of seats."""
        before, after, verdict = self.before, self.after, self.before.verdict
        if self.new_seats:
            verdict = engine.with_results_moved(verdict, self.new_seats)
        effect = engine.effect_of(verdict, after.verdict, before.hand_ids, after.hand_ids)
        return msgspec.structs.replace(effect, next_game=self.next_game.effect) if self.next_game else effect

    @cached_property
    def moves_deals(self) -> bool:
        """Whether `keep_deals` makes a difference to these edits."""
        kept, moved = (engine.apply_edits(self.base.tracked, self.edits, keep_deals=keep) for keep in (True, False))
        return kept.record != moved.record or self.moves_next_deal

    @property
    def digest(self) -> str:
        """Tells what was previewed from any other result, in this game or those after it."""
        return engine.digest(self.after.record) + (self.next_game.digest if self.next_game else "")


def edit_game(
    game: Game,
    edits: Sequence[engine.Edit],
    actor: Actor,
    *,
    keep_deals: bool = False,
    player_ids: PlayerIds | None = None,
    undo: Sequence[GameEdit] = (),
    reason: str = "",
    source: str = "",
    action: str = "",
    state: Game.State | None = None,
    role: Role | None = None,
    version: int | None = None,
    based_on: int | None = None,
    base_revision: int | None = None,
    unseal: bool = False,
    is_locked: bool = False,
    preview: bool = False,
) -> Edited:
    """Take back the stored edits in `undo`, then apply `edits`. A finished game gets one new revision for it all.

    source: the ruling or import that asks for this. action: its name in the change feed, if not the usual one.
    state: refuse a game in the other state. role: by default a recorder, or a referee once the game is finished.
    version, base_revision: the game as the caller last saw it, which it must still be.
    based_on: such a version, after which hands may have been added, if the edits leave those as they are.
    unseal: work on a sealed hand's tiles whoever asks. The result must then not be shown.
    is_locked: the caller has called `lock_game` in its transaction, and so has checked any version.
    preview: do the same, and store nothing.
    """
    with snapshot_transaction() if preview else transaction.atomic():
        if not is_locked:
            lock_game(game, version, to_write=not preview)
        is_finished = game.revision_number > 0
        require_state(game, state or (Game.State.FINISHED if is_finished else Game.State.OPEN))
        require_revision(game, base_revision)
        before = unsealed_content(game) if unseal else content_of(game, reader=actor)
        if not preview:
            actor.require(role or (Role.REFEREE if is_finished else Role.RECORDER))
            reason = clean_text(reason, "/reason", required=is_finished)
            require_whole(before)

        rows, base = [], before
        for earlier in undo:
            undone = without_edit(base, earlier)
            if not preview and undone.player_ids != base.player_ids:
                undone = _seated(base, undone, _public_ids(undone.player_ids), actor)
            rows.append(_row(base, undone, [engine.Revert(earlier.change)], undoes=earlier.number))
            base = undone
        result = _edited(before, base, edits, keep_deals, undo)
        if is_finished and not result.after.record.hands and result.after.record.totals is None:
            raise Conflict("no_hands", _("This is the game's only hand. Void the game instead."))
        if based_on is not None and based_on != game.version:
            _require_later_hands_alone(before, result.after, based_on)
        if preview:
            return result

        if player_ids or result.after.record.players != base.record.players:
            result = replace(result, after=_seated(base, result.after, player_ids, actor))
        if not result.changed:
            if is_finished:
                detail = _("This is the same as the current revision.")
                raise Conflict("nothing_changed", detail, revision=game.revision_number)
            return replace(result, after=before)
        if replace(result, before=base).changed:
            rows.append(row := _row(base, result.after, edits, action))
            result = replace(result, edit=row)
        result = replace(result, after=_store(before, result.after, rows, actor.name, reason, source))
        if following := result.next_game:
            later, reason = following.before.game, _("The deal follows the game before the swap.")
            # A void game follows too, since it can be restored.
            options: dict[str, Any] = {"state": later.state, "role": Role.RECORDER, "unseal": True}
            edit_game(later, following.edits, actor, reason=reason, source="swap", action="reseated", **options)
        return result


def preview_edits(content: Content, edits: Sequence[engine.Edit], *, keep_deals: bool = False) -> Edited:
    """What `edit_game` would do to this content, whatever state its game is in now."""
    return _edited(content, content, edits, keep_deals)


def _edited(
    before: Content, base: Content, edits: Sequence[engine.Edit], keep_deals: bool, undo: Sequence[GameEdit] = ()
) -> Edited:
    after = _applied(base, edits, keep_deals)
    seats = engine.seats_after([*(engine.Revert(each.change) for each in undo), *edits], before.record, after.record)
    game = before.game.next_games.first() if before.revision else None
    if game is None:
        return Edited(before, after, base, edits, seats)
    reverts = [edit for edit in edits if isinstance(edit, engine.Revert)]
    undone, following = _applied(base, reverts, keep_deals=False) if reverts else base, content_of(game)
    after, next_edit, moves_next_deal = hand_over(following, before, undone, after, edits, keep_deals)
    next_game = preview_edits(following, [next_edit]) if next_edit else None
    return Edited(before, after, base, edits, seats, next_game, moves_next_deal)


def require_revision(game: Game, number: int | None) -> None:
    if number not in (None, game.revision_number):
        detail = _("This game has been corrected since. Read revision %(number)d first.")
        raise Conflict("outdated_revision", detail % {"number": game.revision_number}, revision=game.revision_number)


def _applied(before: Content, edits: Sequence[engine.Edit], keep_deals: bool) -> Content:
    try:
        record, tracking = engine.apply_edits(before.tracked, edits, keep_deals=keep_deals)
    except engine.CannotEdit as fault:
        raise _refusal(fault, before) from None
    limits, data = record_limits(), engine.canonical_json(record)
    # A game that is already beyond a limit, which has been lowered since, can still be put right.
    if len(record.hands) > max(limits.hands, len(before.hand_ids)):
        detail = _("The limit is %(limit)d hands a game. Finish this one and open another.") % {"limit": limits.hands}
        raise Conflict("too_many_hands", detail, limit=limits.hands)
    if len(data) > len(before.canonical):
        check_size(len(data))
    limits = msgspec.structs.replace(limits, hands=len(record.hands), record_bytes=len(data))
    read = engine.read_record(data, limits, may_be_open=True)
    if read != record:  # The reader respells a date or a tile.
        data = engine.canonical_json(read)
    if read.played_at != before.record.played_at:
        Policy.of(before.game.club).check_date(read)
    verdict, stored_tracking = engine.verify(read), engine.to_builtins(tracking)
    return replace(before, revision=None, canonical=data, verdict=verdict, stored_tracking=stored_tracking)


def _refusal(fault: engine.CannotEdit, content: Content) -> Problem:
    match fault.code:
        case "no_such_hand":
            return Conflict(fault.code, _("That hand is no longer in the game."), hand_count=len(content.hand_ids))
        case "totals_only":
            return Conflict(fault.code, _("This game has only totals, so it has no hands to change."))
        case "has_hands":
            detail = _("This game's totals come from its hands. Correct a hand.")
            return BadRequest(fault.code, detail, pointer="/totals")
        case "other_players":
            detail = _("Results can move only when the same players change seats.")
            return BadRequest(fault.code, detail, pointer="/players")
        case "hand_has_log":
            detail = _("A hand with a move log fixes the order of the seats, so results cannot move.")
            return Conflict(fault.code, detail)
        case "changed_since":
            return changed_since()
        case "hand_sealed":
            return Conflict("cannot_undo", _("This cannot be undone, because a sealed hand's tiles are not kept."))


def _require_later_hands_alone(before: Content, after: Content, based_on: int) -> None:
    """The caller has not seen the hands added since, nor any moves that the hand before those has got."""
    game = before.game
    since = [edit.change for edit in game.edits.filter(version__gt=based_on).order_by("number")]
    if based_on > game.version or not all(change.only_appends for change in since):
        raise game_changed(game)
    seen = len(since[0].ids_before if since else before.hand_ids)
    if seen and before.record.hands[seen - 1].moves is not None:
        seen -= 1
    if unseen := len(before.hand_ids) - seen:
        was, now = (
            list(zip(each.hand_ids, each.record.hands, (hand.deltas for hand in each.verdict.hands), strict=True))
            for each in (before, after)
        )
        if was[-unseen:] != now[-unseen:]:
            raise game_changed(game)


def _seated(before: Content, after: Content, player_ids: PlayerIds | None, actor: Actor) -> Content:
    players, new_players = seat_again(before, after.record.players, player_ids, actor.name)
    check_erased_stay(before.players, players, player_ids)
    return replace(after, player_ids=[player.pk for player in players], new_players=new_players)


def _action_of(edits: Sequence[engine.Edit]) -> str:
    if edits and all(isinstance(edit, engine.InsertHand) and edit.before is None for edit in edits):
        return "hand_added"
    return _ACTIONS.get(type(edits[0]), "corrected") if edits else "reseated"


def _row(
    before: Content, after: Content, edits: Sequence[engine.Edit], action: str = "", undoes: int | None = None
) -> GameEdit:
    change = engine.change_between(before.tracked, after.tracked)
    change.new_seats = engine.seats_after(edits, before.record, after.record)
    if before.sealed_by:
        change = change.sealing(live_hand_id(before), live_hand_id(after))
    return GameEdit(
        game=before.game,
        action=action or _action_of(edits),
        data=pack(engine.dump(change)),
        undoes=undoes,
        players_before=before.player_ids,
        players_after=after.player_ids,
        totals_before=before.verdict.totals,
        totals_after=after.verdict.totals,
    )


def _store(before: Content, after: Content, rows: list[GameEdit], author: str, reason: str, source: str) -> Content:
    game = before.game
    if before.revision:
        after = add_revision(after, author, previous_digest=before.revision.digest, reason=reason)
    else:
        write_draft(after)
    for row in rows:
        if seats := row.change.new_seats:
            move_adjustments(game, seats)
    if len(after.player_ids) != len(before.player_ids):
        reseat_adjustments(game, after.players)
    derive(after)
    save_game(game, "corrected" if before.revision else rows[-1].action, author)
    last = game.edits.order_by("number").values_list("number", flat=True).last() or 0
    for number, row in enumerate(rows, last + 1):
        row.number, row.version, row.revision_number = number, game.version, game.revision_number
        row.author, row.reason, row.source = author, reason, source
        row.save()
        for hand in row.change.hands:
            if hand.is_sealed and hand.action in _SEALED_EVENTS:
                game.events.create(kind=_SEALED_EVENTS[hand.action], reason=reason, author=author)
    return after


def read_correction(data: bytes, game: Game, player_ids: PlayerIds | None = None) -> engine.ReplaceRecord:
    """A whole record for a game. Its variant, rules, title, date, external id and metadata stay if it omits them."""

    def with_rules(record: engine.Record) -> engine.Record:
        if record.variant == game.variant:
            return engine.with_rules(record, rules_of(game))
        dated = record if "played_at" in body else msgspec.structs.replace(record, played_at=game.stated_time or None)
        return Policy.of(game.club).fill_rules(dated, game.created_at)

    limits = record_limits()
    try:
        body = engine.read_as(data, dict[str, Any], limits)
        if isinstance(rules := body.setdefault("rules", {}), dict):
            rules.setdefault("variant", game.variant)
        record = engine.read_record(with_seat_names(body, player_ids), limits, fill_rules=with_rules)
    except engine.Unreadable as error:
        raise error.under("/record") from None
    if record.variant != game.variant:
        record.rules = with_rules(record).rules
    return engine.ReplaceRecord(record, tuple(name for name in _KEPT_IF_OMITTED if name not in body))


def without_edit(content: Content, edit: GameEdit) -> Content:
    """The content with a stored edit taken back, and later ones kept."""
    undone = _applied(content, [engine.Revert(edit.change)], keep_deals=False)
    return replace(undone, player_ids=_players_before(edit, content.player_ids))


def _players_before(edit: GameEdit, player_ids: list[int]) -> list[int]:
    if edit.players_before == edit.players_after:
        return player_ids
    if player_ids != edit.players_after:
        raise changed_since()
    players = Player.objects.filter(pk__in=edit.players_before)
    if len(players) < len(edit.players_before):
        raise Conflict("cannot_undo", _("This cannot be undone, because a player whom it unseated has been deleted."))
    if len({player.main_id for player in players}) < len(players):
        raise Conflict("cannot_undo", _("This cannot be undone, because two of those players have since been merged."))
    before: list[int] = edit.players_before
    return before


def _public_ids(player_ids: list[int]) -> list[str]:
    players = Player.objects.in_bulk(player_ids)
    return [players[player_id].public_id for player_id in player_ids]


def changed_since() -> Conflict:
    return Conflict("cannot_undo", _("This cannot be undone, because what it changed has been changed again."))
