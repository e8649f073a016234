"""A game's revisions, and correcting it."""

from datetime import datetime
from typing import Annotated, Any, Literal, Self

from msgspec import UNSET, Meta, Raw, Struct, convert

from games import engine
from games.api.edits import BaseRevision, KeepDeals
from games.api.framework import Page, endpoint
from games.api.games import (
    HAND_EXAMPLE,
    RECORD_EXAMPLE,
    GameOut,
    GameView,
    PlayerRef,
    RecordOut,
    visible_record,
)
from games.archive.contents import Content, content_of
from games.archive.edit import edit_game, read_correction
from games.archive.submit import SeatIds
from games.clubs.visitors import for_visitor
from games.common.diffs import diff
from games.common.structs import from_row
from games.models import Game, Revision, Role

MembersOnly = Annotated[str | None, Meta(description="Null for anyone outside the club.")]


class CorrectionIn(Struct, forbid_unknown_fields=True):
    """The whole record as it should be. Omitted rules, `title`, `played_at`, `external_id` and `metadata` stay."""

    record: engine.Record
    reason: str
    player_ids: SeatIds | None = None
    keep_deals: KeepDeals = False
    base_revision: BaseRevision | None = None


class _UnreadCorrection(CorrectionIn):
    record: Raw  # type: ignore[assignment]


class Difference(Struct):
    """An operation of a JSON Patch (RFC 6902), with the value that it replaces or removes."""

    op: Literal["add", "remove", "replace"]
    path: str
    value: Any = UNSET
    old: Any = UNSET


class RevisionSummary(Struct, kw_only=True):
    number: int
    digest: str
    previous_digest: str | None
    author: MembersOnly
    reason: MembersOnly
    created_at: datetime

    @classmethod
    def of(cls, revision: Revision, **more: Any) -> Self:
        return from_row(cls, revision, previous_digest=revision.previous_digest or None, **more)


class RevisionOut(RevisionSummary, kw_only=True):
    players: Annotated[list[PlayerRef], Meta(description="Whom each seat was bound to, before any merge.")]
    record: RecordOut
    verdict: engine.Verdict
    diff: Annotated[list[Difference] | None, Meta(description="From the revision before. Null for the first.")]


class RevisionList(GameView):
    @endpoint("listRevisions", public=True)
    def get(self) -> Page[RevisionSummary]:
        """List a game's revisions, oldest first."""
        revisions = self.game.revisions.defer("data")
        return self.paginate(revisions, RevisionSummary.of, order=("number",))

    @endpoint(
        "correctGame",
        role=Role.REFEREE,
        accepts=CorrectionIn,
        status=201,
        example={
            "record": RECORD_EXAMPLE | {"hands": [{"showdown": HAND_EXAMPLE["showdown"] | {"seat": 2}}]},
            "reason": "The wrong seat was written down.",
            "base_revision": 1,
        },
    )
    def post(self, body: _UnreadCorrection) -> GameOut:
        """Correct a finished game. This adds a revision; the earlier ones stay readable."""
        edited = edit_game(
            self.game,
            [read_correction(bytes(body.record), self.game, body.player_ids)],
            self.actor,
            keep_deals=body.keep_deals,
            state=Game.State.FINISHED,
            reason=body.reason,
            player_ids=body.player_ids,
            base_revision=body.base_revision,
            version=self.version_seen,
        )
        return self.present(edited.after)


class RevisionDetail(GameView):
    @endpoint("getRevision", public=True)
    def get(self) -> RevisionOut:
        """Read one revision, with what changed from the one before. Revisions count from 1."""
        number = self.kwargs["number"]
        content = content_of(self.game, number)
        assert content.revision
        return RevisionOut.of(
            content.revision,
            players=[PlayerRef.of(player) for player in content.players],
            record=visible_record(content, self.actor),
            verdict=content.verdict,
            diff=self._diff(content_of(self.game, number - 1), content) if number > 1 else None,
        )

    def _diff(self, before: Content, after: Content) -> list[Difference]:
        old, new = before.record, after.record
        if not self.actor.is_member:
            old, new = for_visitor((old, new))
        return convert(diff(old, new), list[Difference])
