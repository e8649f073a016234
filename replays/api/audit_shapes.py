"""Audits and their findings as the API gives them."""

from datetime import date
from typing import Annotated, Any, Literal, Self

import msgspec

from games.api.games import PlayerRef
from replays.api.jobs import JobOut, job_fields
from replays.audits.findings import message_of
from replays.audits.scope import AuditScope, scope_of
from replays.audits.totals import audited_players
from replays.models.audits import Finding, FindingDetails
from replays.models.jobs import Job

FindingKind = Literal[
    "illegal_move",
    "false_win",
    "wrong_score",
    "incomplete_hand",
    "digest_mismatch",
    "broken_chain",
    "verdict_changed",
    "duplicate_deal",
    "unreadable",
    "score_changed",
]


class PaymentError(msgspec.Struct):
    """What a player got at the table beyond (`overpaid`) or short of (`underpaid`) the engine's figures."""

    player: PlayerRef
    hands: int
    overpaid: int
    underpaid: int
    net: int


class StandingChange(msgspec.Struct):
    """A player's leaderboard row as it is, and as it would be. A rank is null below the season's least games."""

    player: PlayerRef
    games: int
    points_before: int
    points_after: int
    rank_before: int | None
    rank_after: int | None


class AuditSummary(JobOut, kw_only=True):
    """`progress` and `total` count games. `findings` is the number of each kind so far."""

    scope: AuditScope
    nightly: bool
    games_checked: int
    hands_checked: int
    hands_not_rescored: Annotated[int, msgspec.Meta(description="What-if: wins with too little detail to rescore.")]
    games_not_rescored: Annotated[int, msgspec.Meta(description="What-if: games that have only totals.")]
    findings: dict[FindingKind, int]

    @classmethod
    def of(cls, audit: Job, **more: Any) -> Self:
        return cls(
            **job_fields(audit),
            scope=scope_of(audit),
            nightly=audit.params["nightly"],
            games_checked=audit.progress,
            hands_checked=audit.summary.get("hands", 0),
            hands_not_rescored=audit.summary.get("hands_not_rescored", 0),
            games_not_rescored=audit.summary.get("games_not_rescored", 0),
            findings=audit.summary.get("findings", {}),
            **more,
        )


class AuditOut(AuditSummary, kw_only=True):
    """Once it is done, an ordinary audit has `payments` and a what-if audit has `standings`."""

    payments: list[PaymentError]
    standings: list[StandingChange]

    @classmethod
    def in_full(cls, audit: Job) -> Self:
        rows = [(PlayerRef.of(row.player), row.figures) for row in audited_players(audit)]
        if scope_of(audit).is_what_if:
            return cls.of(audit, payments=[], standings=[StandingChange(player, **figures) for player, figures in rows])
        return cls.of(audit, payments=[PaymentError(player, **figures) for player, figures in rows], standings=[])


class FindingOut(msgspec.Struct, kw_only=True):
    """`hand` and `move` count from 0, in that revision of the game."""

    id: str
    kind: FindingKind
    message: str
    game: str
    day: date
    revision: int
    hand: int | None
    move: int | None
    details: FindingDetails
    can_apply: bool
    resolution: Literal["applied", "outdated"] | None
    resolved_by: str | None

    @classmethod
    def of(cls, finding: Finding) -> Self:
        stored: dict[str, Any] = {"kind": finding.kind, "resolution": finding.resolution or None}
        return cls(
            id=finding.public_id,
            message=message_of(finding),
            game=finding.game.public_id,
            day=finding.game.day,
            revision=finding.revision,
            hand=finding.hand,
            move=finding.move,
            details=finding.details,
            can_apply=finding.can_apply,
            resolved_by=finding.resolved_by or None,
            **stored,
        )


class FindingQuery(msgspec.Struct):
    kind: FindingKind | None = None
    format: Literal["json", "csv", "xlsx"] = "json"


class AppliedVerdicts(msgspec.Struct):
    """Post again while `remaining` is above 0."""

    applied: int
    outdated: int
    remaining: int


class NightlyAudit(msgspec.Struct, forbid_unknown_fields=True):
    enabled: bool
    hour: Annotated[int, msgspec.Meta(ge=0, le=23, description="In the club's time zone.")] = 3
