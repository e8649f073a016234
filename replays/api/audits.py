"""Starting and reading audits, and applying their findings."""

from collections.abc import Iterable
from datetime import date
from typing import Annotated, Any, Literal, Self

import msgspec
from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404
from django.utils.functional import cached_property

from games import engine
from games.api.framework import ClubView, Download, Page, endpoint
from games.api.games import PlayerRef
from games.common.spreadsheets import MEDIA_TYPES, spreadsheet_response
from games.common.structs import from_row
from games.models import Role
from replays.api.jobs import JobOut, job_fields
from replays.audits.fairness import Fairness, fairness_of
from replays.audits.findings import (
    ORDER,
    AppliedVerdicts,
    apply_finding,
    apply_findings,
    findings_of,
    findings_sheet,
    with_messages,
)
from replays.audits.fitting import adopt_rules, fit_of, is_adopted
from replays.audits.job import audited_players
from replays.audits.schedule import audits_of, cancel_audit, schedule_of, set_schedule, start_audit
from replays.audits.scope import AuditScope, scope_of
from replays.models.audits import Finding, FindingDetails
from replays.models.jobs import Job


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


class FitOut(engine.RuleFit, kw_only=True):
    """`rules` has every fitted rule that is not the default. `hands` counts the wins that have tiles and a claim."""

    example_games: Annotated[list[str], msgspec.Meta(description="The id of each change's example game.")]
    is_adopted: bool

    @classmethod
    def of(cls, audit: Job) -> Self | None:
        if (found := fit_of(audit)) is None:
            return None
        return cls(**msgspec.structs.asdict(found.fit), example_games=found.example_games, is_adopted=is_adopted(audit))


class AuditSummary(JobOut, kw_only=True):
    """`progress` and `total` count games. `findings` is the number of each kind so far."""

    scope: AuditScope
    nightly: bool
    games_checked: int
    hands_checked: int
    hands_not_rescored: Annotated[int, msgspec.Meta(description="What-if: wins with too little detail to rescore.")]
    games_not_rescored: Annotated[int, msgspec.Meta(description="What-if: games that have only totals.")]
    findings: dict[Finding.Kind, int]
    fairness: Annotated[Fairness | None, msgspec.Meta(description="Null until an ordinary audit is done.")]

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
            fairness=fairness_of(audit),
            **more,
        )


class AuditOut(AuditSummary, kw_only=True):
    """Once it is done, an ordinary audit has `payments`, a what-if audit `standings`, and a fit `fit`."""

    payments: list[PaymentError]
    standings: list[StandingChange]
    fit: FitOut | None = None

    @classmethod
    def in_full(cls, audit: Job) -> Self:
        rows = [(PlayerRef.of(row.player), row.figures) for row in audited_players(audit)]
        if scope_of(audit).is_what_if:
            return cls.of(audit, payments=[], standings=[StandingChange(player, **figures) for player, figures in rows])
        return cls.of(
            audit,
            payments=[PaymentError(player, **figures) for player, figures in rows],
            standings=[],
            fit=FitOut.of(audit),
        )


class FindingOut(msgspec.Struct, kw_only=True):
    """`hand` and `move` count from 0, in that revision of the game."""

    id: str
    kind: Finding.Kind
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
    def all_of(cls, findings: Iterable[Finding]) -> list[Self]:
        return [cls.of(*each) for each in with_messages(findings)]

    @classmethod
    def of(cls, finding: Finding, message: str) -> Self:
        return from_row(
            cls,
            finding,
            message=message,
            game=finding.game.public_id,
            day=finding.game.day,
            resolution=finding.resolution or None,
            resolved_by=finding.resolved_by or None,
        )


class FindingQuery(msgspec.Struct):
    kind: Finding.Kind | None = None
    format: Literal["json", "csv", "xlsx"] = "json"


class NightlyAudit(msgspec.Struct, forbid_unknown_fields=True):
    enabled: bool
    hour: Annotated[int, msgspec.Meta(ge=0, le=23, description="In the club's time zone.")] = 3


class AuditList(ClubView):
    @endpoint("listAudits", role=Role.VIEWER)
    def get(self) -> Page[AuditSummary]:
        """List audits, newest first."""
        return self.paginate(audits_of(self.club), AuditSummary.of)

    @endpoint(
        "startAudit", role=Role.REFEREE, status=202, example={"date_from": "2026-01-01", "rules": {"minimum_points": 5}}
    )
    def post(self, body: AuditScope) -> AuditOut:
        """Start an audit.

        An empty body audits the whole club. Poll the audit until its `status` is `done`.
        """
        return AuditOut.in_full(start_audit(self.club, self.actor, body))


class AuditView(ClubView):
    @cached_property
    def audit(self) -> Job:
        return get_object_or_404(audits_of(self.club), public_id=self.kwargs["audit_id"])


class AuditDetail(AuditView):
    @endpoint("getAudit", role=Role.VIEWER)
    def get(self) -> AuditOut:
        """Read an audit's progress and totals."""
        return AuditOut.in_full(self.audit)


class AuditCancel(AuditView):
    @endpoint("cancelAudit", role=Role.REFEREE)
    def post(self) -> AuditOut:
        """Cancel an audit.

        The findings so far are kept. An audit that is already over stays as it is.
        """
        return AuditOut.in_full(cancel_audit(self.audit, self.actor))


class AdoptRules(AuditView):
    @endpoint("adoptFittedRules", role=Role.OWNER, problems=[409])
    def post(self) -> AuditOut:
        """Make the rules that a fit found the house rules. Stored games keep their scores."""
        adopt_rules(self.audit, self.actor)
        return AuditOut.in_full(self.audit)


class AuditScheduleView(ClubView):
    @endpoint("getAuditSchedule", role=Role.VIEWER)
    def get(self) -> NightlyAudit:
        """Read when the club is audited each night."""
        schedule = schedule_of(self.club)
        return NightlyAudit(schedule.enabled, schedule.hour)

    @endpoint("setAuditSchedule", role=Role.OWNER, example={"enabled": True, "hour": 3})
    def put(self, body: NightlyAudit) -> NightlyAudit:
        """Turn the nightly audit on or off."""
        set_schedule(self.club, self.actor, enabled=body.enabled, hour=body.hour)
        return body


class FindingList(AuditView):
    @endpoint("listFindings", role=Role.VIEWER, returns=(Page[FindingOut], Download(*MEDIA_TYPES.values())))
    def get(self, query: FindingQuery) -> Page[FindingOut] | HttpResponseBase:
        """List or export an audit's findings.

        They come game by game, in the order that the games were stored. The list is complete once the audit is `done`.
        """
        findings = findings_of(self.audit, query.kind)
        if query.format == "json":
            page = self.paginate(findings, lambda finding: finding, ORDER)
            return Page(page.next, page.previous, page.next_cursor, FindingOut.all_of(page.results))
        name = f"{self.club.slug}-audit-{self.audit.public_id}"
        return spreadsheet_response(findings_sheet(findings), query.format, name)


class ApplyOne(AuditView):
    @endpoint("applyFinding", role=Role.REFEREE)
    def post(self) -> FindingOut:
        """Accept the verdict that a finding offers.

        The old verdict is kept. A finding is refused if the game, its verdict or the engine has changed since.
        """
        finding = get_object_or_404(findings_of(self.audit), public_id=self.kwargs["finding_id"])
        return FindingOut.all_of([apply_finding(finding, self.actor)])[0]


class ApplyAll(AuditView):
    @endpoint("applyFindings", role=Role.REFEREE)
    def post(self) -> AppliedVerdicts:
        """Accept the verdicts that an audit offers, up to 100 at a time."""
        return apply_findings(self.audit, self.actor)
