"""Games as the API gives them."""

from collections.abc import Sequence
from datetime import date, datetime
from typing import Annotated, Any, Self, cast

from msgspec import Meta, Raw, Struct

from games import engine
from games.actors import Actor
from games.models import Game, Player
from games.models.games import State
from games.services.contents import Content
from games.services.search import Variant
from games.services.summaries import items_in


class PlayerRef(Struct):
    id: str
    name: str

    @classmethod
    def of(cls, player: Player) -> Self:
        return cls(player.public_id, player.name)


class SeasonRef(Struct):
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
        return cls(
            id=game.public_id,
            state=cast(State, game.state),
            revision=game.revision_number or None,
            title=game.title or None,
            external_id=game.external_id or None,
            played_at=game.played_at,
            day=game.day,
            season=SeasonRef(game.season.public_id, game.season.name) if game.season else None,
            players=[PlayerRef.of(player.main) for player in players],
            variant=game.variant,
            status=cast(engine.Status, game.status),
            evidence=cast(engine.Evidence, game.evidence) or None,
            hand_count=game.hand_count,
            totals=game.totals,
            best_points=game.best_points,
            items=cast(list[engine.ItemId], items_in(game.item_mask)),
            standard_rules=game.standard_rules,
            ranked=game.ranked,
            ranked_override=game.ranked_override,
            created_at=game.created_at,
            **more,
        )


class GameOut(GameSummary, kw_only=True):
    """A game with its current record and verdict."""

    club: str
    etag: Annotated[str, Meta(description="As the `ETag` header. Send it in `If-Match`.")]
    digest: Annotated[str | None, Meta(description="SHA-256 of the record as RFC 8785 JSON. Null until finished.")]
    record: engine.Record
    verdict: engine.Verdict
    new_players: Annotated[list[PlayerRef], Meta(description="The players whom this request made.")]


def present_game(content: Content, actor: Actor, players: Sequence[Player] | None = None) -> GameOut:
    game = content.game
    return GameOut.of(
        game,
        players or content.players,
        club=game.club.slug,
        etag=game.etag,
        digest=content.revision.digest if content.revision else None,
        record=visible_record(content, actor),
        verdict=content.verdict,
        new_players=[PlayerRef.of(player) for player in content.new_players],
    )


def visible_record(content: Content, actor: Actor) -> engine.Record:
    """Members get the stored bytes, which saves decoding them and lets a client check the digest."""
    return cast(engine.Record, Raw(content.canonical)) if actor.is_member else engine.without_metadata(content.record)
