"""Checks a case file or an export with no database or server. docs/rules/case-files.md says what that proves."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from hashlib import sha256
from typing import Any, Literal

import msgspec
from django.utils.translation import gettext as _

from games import engine
from games.archive.commitments import Commitment
from games.common.files import Entry
from games.common.limits import engine_language
from games.common.problems import BadRequest, Problem
from games.common.structs import from_row
from games.models import Dispute
from games.transfer.checks import CheckedRevision, check_line_disputes, check_snapshot, first_fault
from games.transfer.envelope import (
    DamagedLine,
    End,
    EnvelopeLine,
    EnvelopeReader,
    GameLine,
    Kind,
    damaged_game,
    line_limits,
    wrong_checksum,
)

MOST_FINDINGS = 200


class CaseFault(msgspec.Struct):
    line: int | None
    pointer: str
    code: str
    message: str


class CaseRevision(msgspec.Struct):
    number: int
    digest: str
    players: list[str]
    status: engine.Status
    totals: list[int]
    engine: str
    author: str
    reason: str
    created_at: datetime


class RulingSummary(msgspec.Struct):
    outcome: Dispute.Outcome
    revision: int
    author: str
    reason: str
    created_at: datetime
    replaces_earlier: bool


class CaseGame(msgspec.Struct):
    id: str
    state: str
    revisions: list[CaseRevision]
    rulings: list[RulingSummary]
    commitments: list[Commitment]


class Case(msgspec.Struct, kw_only=True):
    """`digest` and `game` are left out of a file that was altered, since nothing vouches for them."""

    status: Literal["intact", "engine_differs", "altered"]
    valid: bool
    kind: Kind
    club: str
    redacted: bool
    digest: str | None
    games: int
    game: CaseGame | None
    findings: list[CaseFault]


def check_case(entries: Iterable[Entry], limits: engine.Limits) -> Case:
    """Raises BadRequest if the first entry is not a header that this release can read."""
    checker = _Checker(line_limits(limits))
    for number, data in entries:
        checker.take(number, data)
    return checker.conclude()


class _Checker:
    def __init__(self, limits: engine.Limits) -> None:
        self.limits = limits
        self.reader = EnvelopeReader()
        self.faults: list[CaseFault] = []
        self.differences: list[CaseFault] = []
        self.digest: str | None = None
        self.games = 0
        self.game: CaseGame | None = None

    def take(self, number: int, data: bytes | engine.Unreadable) -> None:
        try:
            line, is_intact = self._parse(data)
            if not is_intact:
                self._fault(number, wrong_checksum())
            if isinstance(line, GameLine):
                self._check_game(number, line)
            elif isinstance(line, DamagedLine):
                raise damaged_game(line)
            elif isinstance(line, End):
                self.digest = _chained(self.digest, line.digest)
        except Problem as problem:
            if self.reader.header is None:
                raise
            self._fault(number, problem)

    def conclude(self) -> Case:
        try:
            self.reader.finish()
        except Problem as problem:
            self._fault(None, problem)
        header, is_altered = self.reader.header, bool(self.faults)
        assert header
        return Case(
            status="altered" if is_altered else "engine_differs" if self.differences else "intact",
            valid=not (is_altered or self.differences),
            kind=header.kind,
            club=header.club.name,
            redacted=header.redacted,
            digest=None if is_altered else self.digest,
            games=self.games,
            game=self.game if self.games == 1 and not is_altered else None,
            # Only a file that is as it was written can put a difference down to the engine.
            findings=self.faults or self.differences,
        )

    def _parse(self, data: bytes | engine.Unreadable) -> tuple[EnvelopeLine, bool]:
        try:
            if not isinstance(data, bytes):
                raise data
            # Refuses a repeated key, which would show a person one value and the checksum another.
            engine.read_as(data, dict[str, Any], self.limits)
        except engine.Unreadable as error:
            raise first_fault(error) from error
        return self.reader.parse(data)

    def _check_game(self, number: int, line: GameLine) -> None:
        self.games += 1
        try:
            revisions = check_snapshot(line.game)
        except Problem as problem:
            return self._fault(number, problem, "/game")
        for place, revision in enumerate(revisions):
            self._replay(number, revision, f"/game/revisions/{place}/verdicts")
        try:
            rulings = list(_rulings(line, revisions))
        except Problem as problem:
            return self._fault(number, problem, "/disputes")
        # An open game's walls are checked only when it is imported, so they are not vouched for here.
        commitments = list(line.game.commitments or ()) if revisions else []
        self.game = CaseGame(line.game.id, line.game.state, list(map(_summary, revisions)), rulings, commitments)

    def _replay(self, number: int, revision: CheckedRevision, pointer: str) -> None:
        stated, replayed = revision.accepted, engine.verify(revision.record)
        if engine.same_outcome(stated, replayed):
            return
        figures = {"revision": revision.snapshot.number, "then": _brief(stated), "now": _brief(replayed)}
        if stated.engine == engine.VERSION:
            detail = _("Revision %(revision)d has a verdict that its engine does not give: %(then)s, not %(now)s.")
            self._fault(number, BadRequest("wrong_verdict", detail % figures), pointer)
        elif len(self.differences) < MOST_FINDINGS:
            detail = _("Revision %(revision)d: engine %(old)s gave %(then)s, and engine %(new)s gives %(now)s.")
            message = detail % (figures | {"old": stated.engine, "new": engine.VERSION})
            self.differences.append(CaseFault(number, pointer, "engine_differs", message))

    def _fault(self, number: int | None, problem: Problem, under: str = "") -> None:
        if len(self.faults) < MOST_FINDINGS:
            pointer = under + (problem.errors[0].pointer if problem.errors else "")
            self.faults.append(CaseFault(number, pointer, problem.code, problem.detail))


def _chained(before: str | None, digest: str) -> str:
    """Envelopes may follow one another, and the digest of one must not vouch for the others."""
    return digest if before is None else sha256(f"{before}{digest}".encode()).hexdigest()


def _rulings(line: GameLine, revisions: list[CheckedRevision]) -> Iterator[RulingSummary]:
    for dispute in check_line_disputes(line, revisions):
        for event, step in zip(dispute.snapshot.events, dispute.events, strict=True):
            if ruling := step.ruling:
                signed = {"author": event.author, "reason": event.text, "created_at": event.created_at}
                yield from_row(RulingSummary, ruling, **signed)


def _summary(revision: CheckedRevision) -> CaseRevision:
    verdict = revision.accepted
    outcome = {"status": verdict.status, "totals": verdict.totals, "engine": verdict.engine}
    return from_row(CaseRevision, revision.snapshot, players=revision.record.players, **outcome)


def _brief(verdict: engine.Verdict) -> str:
    status = engine.Message(f"status.{verdict.status}").text(engine_language())
    return f"{status} {verdict.totals}"
