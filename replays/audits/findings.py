"""An audit's findings: as sentences, as a spreadsheet, and accepting the verdicts that they offer."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _
from msgspec import Struct

from games import engine
from games.archive.decisions import accept_verdict
from games.clubs.access import Actor
from games.clubs.changes import lock_club
from games.common.limits import engine_language
from games.common.paging import slice_of
from games.common.problems import Conflict
from games.common.spreadsheets import Cell, Sheet
from games.models import Player, Revision, Role
from replays.audits.checks import Report, check_integrity, proposal_of
from replays.audits.fairness import luck_message
from replays.audits.stored import read_players, stored_games
from replays.models.audits import Finding, FindingDetails, HandChange
from replays.models.jobs import Job

# One chunk finds all of a game's faults, so this order does not depend on which worker was quicker.
ORDER = ("game_id", "pk")
ROWS_PER_QUERY = 500
MOST_AT_ONCE = 100

Names = Mapping[int, str]  # by seat


def findings_of(audit: Job, kind: str | None = None) -> QuerySet[Finding]:
    findings = audit.findings.select_related("game").order_by(*ORDER)
    return findings.filter(kind=kind) if kind else findings


def with_messages(findings: Iterable[Finding], *, links_games: bool = False) -> list[tuple[Finding, str]]:
    """A page that `links_games` has no need of another game's id."""
    findings = list(findings)
    names = _names(findings)
    return [(each, _message(each, names.get((each.game_id, each.revision), []), links_games)) for each in findings]


def _message(finding: Finding, seated: Sequence[str | None], links_games: bool) -> str:
    details, revision = finding.details, {"revision": finding.revision}
    names = {seat: name for seat, name in enumerate(seated) if name}
    if said := details.error or details.note:
        by_wind = {engine.Seating(len(seated)).wind(seat): name for seat, name in names.items()}
        return said.message.text(engine_language(), by_wind)
    match finding.kind:
        case Finding.Kind.WRONG_SCORE:
            return _wrong_score(details, names)
        case Finding.Kind.UNLIKELY_LUCK:
            return luck_message(details, names.get(details.seat or 0, "?"))
        case Finding.Kind.INCOMPLETE_HAND:
            return _("The log stops before the hand is over, so the hand pays nothing.")
        case Finding.Kind.DIGEST_MISMATCH:
            return (
                _("Revision %(revision)d no longer matches its digest: it was changed after it was stored.") % revision
            )
        case Finding.Kind.BROKEN_CHAIN if details.stored_digest is not None:
            return _("Revision %(revision)d does not name the digest of the revision before it.") % revision
        case Finding.Kind.BROKEN_CHAIN:
            return _("Revision %(revision)d is missing from the game's history.") % revision
        case Finding.Kind.VERDICT_CHANGED:
            return _changed_verdict(details.changes or [], names)
        case Finding.Kind.DUPLICATE_DEAL:
            other = {"hand": (details.other_hand or 0) + 1, "game": details.other_game}
            if links_games:
                return _("This is the same wall or deal as hand %(hand)d of the other game.") % other
            return _("This is the same wall or deal as hand %(hand)d of game %(game)s.") % other
        case Finding.Kind.SCORE_CHANGED if details.changes:
            return _("The payments would change from %(before)s to %(after)s.") % _payments(details.changes[0], names)
    if details.unreadable == "verdict":
        return _("The stored verdict cannot be read.")
    if details.unreadable == "replay":
        return _("The game could not be replayed. The server's log has the cause.")
    if details.unreadable == "players":
        return _("The list of players in revision %(revision)d cannot be read.") % revision
    return _("The record of revision %(revision)d cannot be read.") % revision


def _signed(deltas: Sequence[int] | None, names: Names) -> str:
    """Each figure after its player's name, or its seat's if the list of players is damaged."""
    seats = engine.Seating(len(deltas or ())).names(engine_language())
    figures = (f"{delta:+d}" if delta else "0" for delta in deltas or [])
    return _(", ").join(f"{names.get(seat, seats[seat])} {figure}" for seat, figure in enumerate(figures))


def _wrong_score(details: FindingDetails, names: Names) -> str:
    if details.claimed_points not in (None, details.points):
        points = {"claimed": details.claimed_points, "points": details.points}
        if winner := names.get(details.seat) if details.seat is not None else None:
            wording = _("The table counted %(claimed)s points for %(name)s, but the hand is worth %(points)s.")
            return wording % (points | {"name": winner})
        return _("The table counted %(claimed)s points, but the hand is worth %(points)s.") % points
    payments = {"paid": _signed(details.paid, names), "owed": _signed(details.owed, names)}
    return _("The table paid %(paid)s, but should have paid %(owed)s.") % payments


def _changed_verdict(changes: Sequence[HandChange], names: Names) -> str:
    if moved := [change for change in changes if change.before.deltas != change.after.deltas]:
        facts = _payments(moved[0], names) | {"hand": moved[0].hand + 1}
        return _("Today's engine gives another verdict: hand %(hand)d pays %(after)s instead of %(before)s.") % facts
    return _("Today's engine gives another verdict, with the same payments for each hand.")


def _payments(change: HandChange, names: Names) -> dict[str, object]:
    return {"before": _signed(change.before.deltas, names), "after": _signed(change.after.deltas, names)}


def findings_sheet(findings: QuerySet[Finding]) -> Sheet:
    """A sheet is read by people, so its hands and moves count from 1."""
    header = [_("Game"), _("Date"), _("Revision"), _("Hand"), _("Move"), _("Finding"), _("Code"), _("Explanation")]
    for seat in (_("East"), _("South"), _("West"), _("North")):
        header += [seat, _("%(seat)s: difference") % {"seat": seat}]
    return Sheet(_("Findings"), header, _rows(findings))


def _rows(findings: QuerySet[Finding]) -> Iterator[list[Cell]]:
    cursor = None
    while True:
        page = slice_of(findings, ORDER, cursor, ROWS_PER_QUERY)
        names = _names(page.rows)
        for finding in page.rows:
            row: list[Cell] = [finding.game.public_id, finding.game.day, finding.revision]
            row += [None if number is None else number + 1 for number in (finding.hand, finding.move)]
            seats = names.get((finding.game_id, finding.revision), [])
            row += [finding.get_kind_display(), finding.kind, _message(finding, seats, links_games=False)]
            if len(seats) in engine.TABLE_SIZES:  # A game of totals may have more players than the sheet has seats.
                seating = engine.Seating(len(seats))
                for seat, cells in enumerate(zip(seats, _differences(finding, len(seats)), strict=True)):
                    row += [None, None, *cells] if seating.wind(seat) != seat else cells
            yield row
        if (cursor := page.next) is None:
            return


def _names(findings: Sequence[Finding]) -> dict[tuple[int, int], list[str | None]]:
    """By game and revision, since a later correction may have changed who sat where."""
    revisions = Revision.objects.filter(game__in={finding.game_id for finding in findings})
    seats = {
        (game, number): read_players(ids) or ()
        for game, number, ids in revisions.values_list("game", "number", "player_ids")
    }
    players = Player.objects.select_related("counts_as").in_bulk({pk for ids in seats.values() for pk in ids})
    return {key: [players[pk].main.name if pk in players else None for pk in ids] for key, ids in seats.items()}


def _differences(finding: Finding, seats: int) -> list[int | None]:
    """What each seat would gain if the finding were acted on."""
    details = finding.details
    if details.paid and details.owed:
        return [owed - paid for paid, owed in zip(details.paid, details.owed, strict=True)]
    changes = details.changes or []
    gains = (sum(hand.after.deltas[seat] - hand.before.deltas[seat] for hand in changes) for seat in range(seats))
    return list(gains) if changes else [None] * seats


class AppliedVerdicts(Struct):
    """Post again while `remaining` is above 0."""

    applied: int
    outdated: int
    remaining: int


def applicable(audit: Job) -> QuerySet[Finding]:
    return audit.findings.filter(resolution="").exclude(proposal="")


def apply_finding(finding: Finding, actor: Actor) -> Finding:
    """Applying a finding again changes nothing."""
    actor.require(Role.REFEREE)
    if not finding.proposal:
        raise Conflict("nothing_to_apply", _("This finding offers no new verdict."))
    _resolve(finding, actor)
    if finding.resolution != "applied":
        detail = _("The game, its verdict or the engine has changed since this audit. Run a new one.")
        raise Conflict("outdated_finding", detail)
    return finding


def apply_findings(audit: Job, actor: Actor) -> AppliedVerdicts:
    """Resolve the next findings that offer a verdict: as many as fit in one request."""
    actor.require(Role.REFEREE)
    findings = list(applicable(audit).order_by("game_id")[:MOST_AT_ONCE])
    for finding in findings:
        _resolve(finding, actor)
    applied = sum(finding.resolution == "applied" for finding in findings)
    return AppliedVerdicts(applied, len(findings) - applied, applicable(audit).count())


@transaction.atomic
def _resolve(finding: Finding, actor: Actor) -> None:
    lock_club(finding.job.club)
    finding.refresh_from_db(fields=["resolution", "resolved_by"])
    if finding.resolution:
        return
    if verdict := _verdict_as_reported(finding):
        accept_verdict(Revision.objects.get(game_id=finding.game_id, number=finding.revision), verdict, actor.name)
    finding.resolution = "applied" if verdict else "outdated"
    finding.resolved_by = actor.name
    finding.save(update_fields=["resolution", "resolved_by"])


def _verdict_as_reported(finding: Finding) -> engine.Verdict | None:
    [game] = stored_games([finding.game_id])
    record, revision = check_integrity(game, Report()), game.current
    if record is None or revision is None or revision.number != finding.revision:
        return None
    verdict = engine.verify(record)
    return verdict if proposal_of(revision, verdict) == finding.proposal else None
