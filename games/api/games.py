"""Submitting, finding and reading games."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime
from typing import Annotated, Any, Self, cast

from django.http import HttpResponseBase
from django.urls import reverse
from django.utils.translation import gettext as _
from msgspec import Meta, Raw, Struct
from rest_framework.response import Response

from games import engine
from games.api.framework import ClubView, Page, endpoint
from games.archive.commitments import Commitment, commitments_of
from games.archive.contents import Content, content_of, seated_players
from games.archive.meet_games import move_game
from games.archive.policy import Policy, items_in, read_hand
from games.archive.search import GameQuery, Variant, page_of_games
from games.archive.storage import game_changed
from games.archive.submit import (
    MeetKey,
    Prepared,
    SeatIds,
    Submission,
    prepare,
    read_submission,
    read_text_submission,
    submit_prepared,
)
from games.clubs.access import Actor
from games.common.limits import record_limits
from games.common.problems import BadRequest, NotFound, PreconditionRequired
from games.common.rows import Lookup
from games.common.structs import from_row
from games.models import Club, Game, Player, Role
from games.models.games import State

_STAMP = r"\b[0-9]{1,10}-[0-9a-f]{12}\b"
HAND_EXAMPLE = {
    "showdown": {"seat": 0, "indicator": "3s", "tiles": "123m456m789m 111p 4s5p", "winning_tile": "5p"},
}
RECORD_EXAMPLE = {
    "played_at": "2026-03-14T19:30:00+08:00",
    "players": ["Player A", "Player B", "Player C", "Player D"],
    "hands": [HAND_EXAMPLE],
}


class PlayerRef(Struct):
    id: str
    name: str

    @classmethod
    def of(cls, player: Player) -> Self:
        return cls(player.public_id, player.name)


class SeasonRef(Struct):
    id: str
    name: str


class MeetRef(Struct):
    id: str
    name: str


class GameSummary(Struct, kw_only=True):
    """A game without its moves."""

    id: str
    state: State
    revision: Annotated[int | None, Meta(description="The current revision's number. Null until it is finished.")]
    title: str | None
    external_id: str | None
    played_at: Annotated[datetime, Meta(description="The record's time, or else when it arrived.")]
    day: Annotated[date, Meta(description="In the club's zone.")]
    season: SeasonRef | None
    meet: MeetRef | None
    players: Annotated[list[PlayerRef], Meta(description="In seat order, by today's names and after merges.")]
    variant: Variant
    status: engine.Status
    evidence: Annotated[engine.Evidence | None, Meta(description="That of the weakest hand.")]
    hand_count: int
    totals: list[int]
    best_points: int
    items: Annotated[list[engine.ItemId], Meta(description="Every item that some hand scored.")]
    standard_rules: Annotated[bool, Meta(description="False under other rules than its season's or club's.")]
    ranked: Annotated[bool, Meta(description="Whether it counts on leaderboards while it is finished.")]
    ranked_override: Annotated[bool | None, Meta(description="A referee's decision, if there is one.")]
    created_at: datetime

    @classmethod
    def of(cls, game: Game, players: Sequence[Player], **more: Any) -> Self:
        return from_row(
            cls,
            game,
            revision=game.revision_number or None,
            title=game.title or None,
            external_id=game.external_id or None,
            season=game.season and from_row(SeasonRef, game.season),
            meet=game.meet and from_row(MeetRef, game.meet),
            players=[PlayerRef.of(player.main) for player in players],
            evidence=game.evidence or None,
            items=items_in(game.item_mask),
            **more,
        )


# A request may give totals in place of hands, but an answer always has the list.
RecordOut = Annotated[engine.Record, Meta(extra_json_schema={"required": ["hands"]})]


class GameOut(GameSummary, kw_only=True):
    """A game with its current record and verdict."""

    club: str
    etag: Annotated[str, Meta(description="The same as the header. Send it in `If-Match`.")]
    digest: Annotated[str | None, Meta(description="SHA-256 of the record as RFC 8785 JSON. Null until finished.")]
    sealed: Annotated[bool, Meta(description="Whether only its opener can read the tiles of a hand in progress.")]
    record: RecordOut
    hand_ids: Annotated[list[int], Meta(description="One for each hand, which it keeps through every edit.")]
    verdict: engine.Verdict
    commitments: Annotated[list[Commitment], Meta(description="One for each wall that was dealt in the open game.")]
    new_players: Annotated[list[PlayerRef], Meta(description="The players whom this request made.")]


def present_game(content: Content, actor: Actor, players: Sequence[Player] | None = None) -> GameOut:
    game, players = content.game, players or content.players
    return GameOut.of(
        game,
        players,
        club=game.club.slug,
        etag=game.etag_for((player.main for player in players), actor.is_member, content.is_concealed),
        digest=content.revision.digest if content.revision else None,
        sealed=bool(content.sealed_by),
        record=visible_record(content, actor),
        hand_ids=content.hand_ids,
        verdict=content.verdict,
        commitments=commitments_of(game),
        new_players=[PlayerRef.of(player) for player in content.new_players],
    )


def visible_record(content: Content, actor: Actor) -> engine.Record:
    """Members get the stored bytes, which saves decoding them and lets a client check the digest."""
    return cast(engine.Record, Raw(content.canonical)) if actor.is_member else content.record


class GameIn(engine.Record, kw_only=True):
    """A record. With no `hands` or `totals`, it opens a game to which hands are then added one at a time."""

    hands: list[engine.Hand] = []
    player_ids: SeatIds | None = None
    meet: MeetKey | None = None
    sealed: Annotated[bool, Meta(description="Hide the tiles of each hand from others while it is played.")] = True


class SubmitQuery(Struct):
    meet: Annotated[str, Meta(description="A meet's id or name, for a record that names none, as text cannot.")] = ""


class GamePatch(Struct, forbid_unknown_fields=True):
    """What is kept beside the record, and so changes with no new revision."""

    meet: MeetKey | None


class _Sealing(Struct):
    sealed: bool | None = None


class GameView(ClubView):
    """Under `games/{game_id}/`."""

    lookup = Lookup(Game, "public_id", ["club", "season", "meet"])
    game: Game

    def find_club(self) -> Club:
        if (game := self.lookup.find(self.kwargs["game_id"])) is None:
            raise NotFound()
        self.game = game
        return game.club

    def read(self, shape: Any) -> Any:
        """A hand is checked against the game's seats and rules, and may be in text notation."""
        if shape is engine.Hand:
            return read_hand(self.game, self.body)
        return super().read(shape)

    @property
    def version_seen(self) -> int | None:
        """The version that `If-Match` asks for, or 0 if it is not the game's. A proxy may have added to the tag."""
        header = self.request.headers.get("If-Match", "").strip()
        if header in ("", "*"):
            return None
        return self.game.version if self.game.stamp in re.findall(_STAMP, header) else 0

    @property
    def version_named(self) -> int | None:
        """The same, but for a tag from before the latest write, the version that the game had then."""
        if self.version_seen != 0:
            return self.version_seen
        named = [int(stamp.partition("-")[0]) for stamp in re.findall(_STAMP, self.request.headers["If-Match"])]
        if earlier := [version for version in named if version < self.game.version]:
            return max(earlier)
        raise game_changed(self.game)

    @property
    def is_guarded(self) -> bool:
        """Whether a retry of this request can be told from a new one. `If-Match: *` matches both."""
        return self.version_seen is not None or bool(self.idempotency_key)

    def require_guard(self) -> None:
        if not self.is_guarded:
            detail = _("A retry would do this twice, so send the game's ETag in If-Match, or an Idempotency-Key.")
            raise PreconditionRequired("precondition_required", detail, etag=self.game.etag)

    def checked(self, hand: engine.Hand, pointer: str) -> engine.Hand:
        """Reading a body checks only its types. This checks the tiles too, and spells them canonically."""
        try:
            return read_hand(self.game, engine.dump(hand))
        except engine.Unreadable as error:
            raise error.under(pointer) from None

    def present(self, content: Content | None = None) -> GameOut:
        return present_game(content or content_of(self.game, reader=self.actor), self.actor)


class GameList(ClubView):
    @endpoint("listGames", public=True)
    def get(self, query: GameQuery) -> Page[GameSummary]:
        """Find a club's games, latest played first."""
        found = page_of_games(self.club, query, *self.page_request())
        players = seated_players(found.rows)
        return self.page([GameSummary.of(game, players[game.pk]) for game in found.rows], found.next, found.previous)

    @endpoint(
        "submitGame",
        role=Role.RECORDER,
        accepts=GameIn,
        returns={201: GameOut, 200: GameOut},
        example=RECORD_EXAMPLE,
        calls_once=True,
    )
    def post(self, body: bytes, query: SubmitQuery) -> HttpResponseBase:
        """Verify and store a game, or open one.

        A record that can be read is stored, however illegal its play. One that the club already has answers 200.
        With no move log, `external_id` or time of day it may be a twin: each new `Idempotency-Key` makes a game, and
        a repeat with no key is 409 `possible_duplicate`. The body may be in text notation.
        """
        (stated, sealed), policy = self._without_sealed(), Policy.remembered(self.club)
        log = read_text_submission(body, policy) if engine.is_text(body) else None
        record, player_ids, meet = Submission(log.record, None) if log else read_submission(stated, policy)
        if sealed and (record.hands or record.totals is not None):
            detail = _("Only a game that is opened with no hands can be sealed.")
            raise BadRequest("not_an_open_game", detail, pointer="/sealed")
        meet = meet or query.meet or None
        request_key = self.idempotency_key and f"{self.actor.credential} {self.idempotency_key}"
        entry = prepare(record, policy, player_ids=player_ids, meet=meet, request_key=request_key)
        return self.once(self.body, lambda: self._submit(entry, sealed is not False, log))

    def _without_sealed(self) -> tuple[bytes | dict[str, Any], bool | None]:
        """`sealed` stands beside a JSON record's keys. Most bodies lack it, and are not decoded twice."""
        if b'"sealed"' not in self.body or not self.body.lstrip().startswith(b"{"):
            return self.body, None
        body = engine.read_as(self.body, dict[str, Any], record_limits())
        sealing = engine.read_as({"sealed": body.pop("sealed", None)}, _Sealing, record_limits())
        return body, sealing.sealed

    def _submit(self, entry: Prepared, sealed: bool, log: engine.Log | None) -> Response:
        stored = submit_prepared(self.club, entry, self.actor, sealed=sealed)
        content = stored.content or content_of(stored.game, reader=self.actor)
        content = replace(content, new_players=stored.new_players)
        if log and content.canonical == entry.judged.canonical:  # not if the game has since been corrected
            content = replace(content, verdict=log.with_lines(content.verdict))
        game = present_game(content, self.actor, stored.players)
        headers = {"Location": reverse("api:game", args=[game.id])}
        return Response(game, 201 if stored.created else 200, headers=headers)


class GameDetail(GameView):
    @endpoint("getGame", public=True)
    def get(self) -> GameOut:
        """Read a game with its current record and verdict."""
        return self.present()

    @endpoint("updateGame", role=Role.RECORDER, example={"meet": None})
    def patch(self, body: GamePatch) -> GameOut:
        """Move a game into a meet, or with null out of its meet."""
        move_game(self.game, body.meet, self.actor, version=self.version_seen)
        return self.present()
