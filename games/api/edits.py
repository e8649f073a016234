"""Changing a game's hands or seating, and undoing that. Each route only puts its request into an edit."""

from collections.abc import Sequence
from datetime import datetime
from typing import Annotated, Any, Self

from msgspec import Meta, Struct

from games import engine
from games.api.framework import Page, endpoint
from games.api.games import HAND_EXAMPLE, GameOut, GameView
from games.archive.contents import HandAction, content_of
from games.archive.edit import Edited, edit_game
from games.archive.live import take_back_hand
from games.archive.players import seat_names
from games.archive.storage import require_state, require_version
from games.archive.submit import SeatIds
from games.archive.undo import undo_edit, undone_numbers
from games.common.problems import BadRequest, Conflict
from games.common.structs import from_row
from games.models import Game, GameEdit, Role
from games.models.revisions import SideEffects

SEATING_EXAMPLE = {"players": ["Player B", "Player A", "Player C", "Player D"]}

KeepDeals = Annotated[bool, Meta(description="Later hands keep the dealer and streak that they had.")]
BaseRevision = Annotated[int, Meta(ge=1, description="If this is no longer the current one: 409.")]
EditNumber = Annotated[int, Meta(ge=1, le=2**31 - 1, description="Its number. By default, the last in force.")]


class DealQuery(Struct):
    keep_deals: KeepDeals = False


class EditQuery(DealQuery):
    hand_id: Annotated[
        int | None,
        Meta(description="From `hand_ids`, in place of the path's number. `If-Match` then allows hands added since."),
    ] = None


class EditIn(Struct, forbid_unknown_fields=True):
    action: HandAction = "replace"
    hand: Annotated[engine.Hand | None, Meta(description="Left out for `remove`.")] = None


class HandCorrectionIn(Struct, forbid_unknown_fields=True):
    correction: Annotated[engine.Hand, Meta(description="The hand, whole, as it should be.")]
    reason: str
    keep_deals: KeepDeals = False
    base_revision: BaseRevision | None = None


class SeatingIn(Struct, forbid_unknown_fields=True):
    """What is left out stays as it is."""

    players: Annotated[list[str], Meta(min_length=2, max_length=4)] | None = None
    player_ids: SeatIds | None = None
    first_dealer: Annotated[int, Meta(ge=0, le=3)] | None = None
    first_streak: Annotated[int, Meta(ge=0, le=1_000_000)] | None = None
    move_results: Annotated[bool, Meta(description="Each player's results follow them to their new seat.")] = False

    @property
    def edit(self) -> engine.SetSeating:
        players = self.players and seat_names(self.players, self.player_ids)
        return engine.SetSeating(players, self.first_dealer, self.first_streak, self.move_results)


class UndoIn(Struct, forbid_unknown_fields=True):
    edit: EditNumber | None = None
    reason: Annotated[str, Meta(description="Required for a finished game.")] = ""


class PreviewOut(Struct):
    """The verdict that the game would have, and how it differs from the present one."""

    verdict: engine.Verdict
    effect: engine.Effect
    moves_deals: Annotated[bool, Meta(description="Whether `keep_deals` makes a difference to this edit.")]
    side_effects: SideEffects | None

    @classmethod
    def of(cls, preview: Edited) -> Self:
        return cls(preview.after.verdict, preview.effect, preview.moves_deals, preview.side_effects)


class EditOut(Struct, kw_only=True):
    number: int
    revision: Annotated[int | None, Meta(description="The one that it is part of. Null if the game was open.")]
    action: Annotated[str, Meta(description="As in the change feed.")]
    change: engine.RecordChange
    totals_before: list[int]
    totals_after: list[int]
    undoes: Annotated[int | None, Meta(description="The number of the edit that it takes back.")]
    is_undone: bool
    source: Annotated[str | None, Meta(description="`ruling:<dispute>`, `import:<job>`, `late_hands` or `swap`.")]
    side_effects: SideEffects | None
    author: str
    reason: str
    created_at: datetime

    @classmethod
    def of(cls, edit: GameEdit, undone: set[int]) -> Self:
        revision, source = edit.revision_number or None, edit.source or None
        return from_row(cls, edit, revision=revision, source=source, is_undone=edit.number in undone)


class OpenGameView(GameView):
    def edit(self, edits: Sequence[engine.Edit], query: DealQuery, **options: Any) -> Edited:
        return edit_game(self.game, edits, self.actor, keep_deals=query.keep_deals, state=Game.State.OPEN, **options)

    def edit_hand(
        self, action: HandAction, hand: engine.Hand | None, query: EditQuery, preview: bool = False
    ) -> Edited:
        content, seen = content_of(self.game), None if preview else self.version_seen
        if query.hand_id is not None:
            edit = content.edit_at(action, content.place_of(query.hand_id), hand)
            return self.edit([edit], query, based_on=None if preview else self.version_named, preview=preview)
        require_version(self.game, seen)
        require_state(self.game, Game.State.OPEN)
        return self.edit([content.edit_at(action, self.kwargs["hand"], hand)], query, version=seen, preview=preview)


class HandDetail(OpenGameView):
    @endpoint("replaceHand", role=Role.RECORDER, example=HAND_EXAMPLE)
    def put(self, body: engine.Hand, query: EditQuery) -> GameOut:
        """Replace any hand of an open game. Hands count from 0, and later ones are scored again."""
        return self.present(self.edit_hand("replace", body, query).after)

    @endpoint("takeBackHand", role=Role.RECORDER)
    def delete(self) -> GameOut:
        """Take back the last hand of an open game. Hands count from 0."""
        return self.present(take_back_hand(self.game, self.actor, index=self.kwargs["hand"], version=self.version_seen))


class InsertHandView(OpenGameView):
    @endpoint("insertHand", role=Role.RECORDER, status=201, problems=[428], example=HAND_EXAMPLE)
    def post(self, body: engine.Hand, query: EditQuery) -> GameOut:
        """Insert a hand into an open game, before this one. Needs `If-Match` or `Idempotency-Key`."""
        self.require_guard()
        return self.present(self.edit_hand("insert", body, query).after)


class RemoveHandView(OpenGameView):
    @endpoint("removeHand", role=Role.RECORDER, problems=[428])
    def post(self, query: EditQuery) -> GameOut:
        """Remove any hand of an open game. Needs `If-Match` or `Idempotency-Key`."""
        self.require_guard()
        return self.present(self.edit_hand("remove", None, query).after)


class EditPreview(OpenGameView):
    @endpoint(
        "previewHandEdit",
        role=Role.RECORDER,
        problems=[409],
        example={"action": "replace", "hand": HAND_EXAMPLE},
        writes=False,
    )
    def post(self, body: EditIn, query: EditQuery) -> PreviewOut:
        """See what replacing, inserting or removing a hand would do to an open game. Nothing is stored."""
        hand = body.hand and self.checked(body.hand, "/hand")
        return PreviewOut.of(self.edit_hand(body.action, hand, query, preview=True))


class Reseat(OpenGameView):
    @endpoint("reseatPlayers", role=Role.RECORDER, example=SEATING_EXAMPLE)
    def put(self, body: SeatingIn, query: DealQuery) -> GameOut:
        """Change who sits where in an open game, or its first deal.

        Results stay with the seats, unless `move_results` is set.
        """
        return self.present(self.edit([body.edit], query, player_ids=body.player_ids, version=self.version_seen).after)


class SeatingPreview(OpenGameView):
    @endpoint("previewSeating", role=Role.RECORDER, problems=[409], example=SEATING_EXAMPLE, writes=False)
    def post(self, body: SeatingIn, query: DealQuery) -> PreviewOut:
        """See what reseating the players would do to an open game. Nothing is stored."""
        return PreviewOut.of(self.edit([body.edit], query, preview=True))


class CorrectHand(GameView):
    @endpoint(
        "correctHand",
        role=Role.REFEREE,
        status=201,
        example={"correction": HAND_EXAMPLE, "reason": "The wrong seat was written down.", "base_revision": 1},
    )
    def post(self, body: HandCorrectionIn) -> GameOut:
        """Correct one hand of a finished game. This adds a revision.

        Later hands that have a log or name their dealer keep the deal as it was played.
        """
        require_version(self.game, self.version_seen)
        require_state(self.game, Game.State.FINISHED)
        hand, content = self.checked(body.correction, "/correction"), content_of(self.game)
        try:
            edit = content.edit_at("replace", self.kwargs["hand"], hand)
        except Conflict as problem:
            raise BadRequest(problem.code, problem.detail, pointer="/hand", **problem.extra) from None
        edited = edit_game(
            self.game,
            [edit],
            self.actor,
            keep_deals=body.keep_deals,
            reason=body.reason,
            base_revision=body.base_revision,
            version=self.version_seen,
        )
        return self.present(edited.after)


class EditList(GameView):
    @endpoint("listEdits", role=Role.VIEWER)
    def get(self) -> Page[EditOut]:
        """List every change to a game's record or players, open or finished, oldest first."""
        undone = undone_numbers(self.game)
        return self.paginate(self.game.edits.all(), lambda edit: EditOut.of(edit, undone), order=("number",))


class Undo(GameView):
    @endpoint("undoEdit", role=Role.RECORDER, problems=[428], example={"reason": "It was right."})
    def post(self, body: UndoIn) -> GameOut:
        """Take back a change exactly, or answer 409 with the reason. A finished game needs a referee.

        Without `edit`, this needs `If-Match` or `Idempotency-Key`.
        """
        if body.edit is None:
            self.require_guard()
        undone = undo_edit(self.game, self.actor, body.edit, reason=body.reason, version=self.version_seen)
        return self.present(undone.after)


class UndoPreview(GameView):
    @endpoint("previewUndo", role=Role.RECORDER, problems=[409], example={"edit": 1}, writes=False)
    def post(self, body: UndoIn) -> PreviewOut:
        """See what taking back a change would do. Nothing is stored."""
        return PreviewOut.of(undo_edit(self.game, self.actor, body.edit, preview=True))
