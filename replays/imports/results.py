"""The result of each entry, and the summary of an import: its counts, sheets, questions and players' totals."""

from collections.abc import Sequence

import msgspec
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from games import engine
from games.archive.players import name_key
from games.archive.submit import Prepared
from games.transfer.game_restore import ReadyGame
from games.transfer.outcomes import Outcome
from replays.imports.erasure import relabel_repeats
from replays.imports.faults import MOST_ERRORS, date_and_players, illegal_moves, place_in_words
from replays.imports.items import Item
from replays.imports.lifecycle import options_of
from replays.imports.sheets.description import SheetReading
from replays.imports.sheets.options import Question
from replays.imports.storage import Batch, Work
from replays.models.imports import ImportResult
from replays.models.jobs import Job
from replays.standings.counting import is_enough

MOST_PLAYERS = 500
# Notes that ask nothing of the reader.
UNFLAGGED = ("", "totals_agree", "starting_figures")


class ImportCounts(msgspec.Struct):
    """Entries by the status of their result."""

    created: int = 0
    existing: int = 0
    refused: int = 0
    skipped: int = 0


class PlayerTotal(msgspec.Struct):
    """What the file's games add up to for one name, whether they were added now or were there already."""

    name: str
    games: int = 0
    points: int = 0
    is_new: bool = False


def counts_of(job: Job) -> ImportCounts:
    return ImportCounts(**job.summary.get("counts", {}))


def readings_of(job: Job) -> list[SheetReading]:
    return msgspec.convert(job.summary.get("sheets", []), list[SheetReading])


def questions_of(job: Job) -> list[Question]:
    return msgspec.convert(job.summary.get("questions", []), list[Question])


def totals_of(job: Job) -> list[PlayerTotal]:
    """Highest first."""
    totals = msgspec.convert(list(job.summary.get("players", {}).values()), list[PlayerTotal])
    return sorted(totals, key=lambda total: (-total.points, total.name))


def flagged(job: Job) -> QuerySet[ImportResult]:
    """The entries that were refused or left out, or taken with a warning."""
    return job.import_results.exclude(code__in=UNFLAGGED)


def ranking_warning(job: Job) -> str:
    """Says so if the club or one of its seasons would not rank what a spreadsheet holds."""
    evidence = "reported" if options_of(job).rows == "hands" else "totals"
    standards = {job.club.min_evidence, *job.club.seasons.values_list("min_evidence", flat=True)}
    if not readings_of(job) or not totals_of(job) or all(is_enough(evidence, least) for least in standards):
        return ""
    return _(
        "This club, or one of its seasons, does not rank games without tiles, so these may not count. "
        "An owner can change that on the leaderboard."
    )


def save_results(job: Job, first_number: int, batch: Batch, outcomes: Sequence[Outcome]) -> None:
    counts, rows = msgspec.structs.asdict(counts_of(job)), []
    for number, ((item, work), outcome) in enumerate(zip(batch, outcomes, strict=True), first_number):
        counts[outcome.status] += 1
        rows.append(_result(job, number, item, work, outcome))
    relabel_repeats(rows)
    for row in rows:
        if row.totals and row.status != "refused":
            _add_to_totals(job, row)
    job.summary["counts"] = counts
    ImportResult.objects.bulk_create(rows)


def _result(job: Job, number: int, item: Item, work: Work, outcome: Outcome) -> ImportResult:
    played_at, players, totals = item.played_at, item.players, []
    if isinstance(work, Prepared):
        played_at, players, totals = work.record.played_at or "", work.record.players, list(work.verdict.totals)
    elif isinstance(work, ReadyGame):
        played_at, players = work.record.played_at or "", work.record.players
    elif item.type == "record":
        played_at, players = date_and_players(item.data)
    code, detail, faults = outcome.code, outcome.detail, outcome.errors
    is_illegal_text = outcome.verdict == "illegal" and engine.is_text(item.data)
    if is_illegal_text and isinstance(work, Prepared) and (faults := illegal_moves(item.data, item.line or 1, work)):
        code, detail = "illegal", faults[0].message
    if item.notes and not code:
        code, detail = item.notes[0][0], " ".join(text for _code, text in item.notes[:MOST_ERRORS])
    errors = [
        {
            "pointer": _storable(fault.pointer),
            "code": fault.code,
            "message": _storable(fault.message),
            "line": fault.line,
            "column": fault.column,
            "place": _storable(place_in_words(fault.pointer)),
        }
        for fault in faults[:MOST_ERRORS]
    ]
    return ImportResult(
        job=job,
        number=number,
        file=item.file,
        sheet=_storable(item.sheet),
        line=item.line,
        type=item.type,
        played_at=_storable(played_at),
        players=list(map(_storable, players)),
        totals=totals,
        status=outcome.status,
        game_id=outcome.game_id,
        verdict=outcome.verdict,
        new_players=list(outcome.new_players),
        new_player_ids=list(outcome.new_player_ids),
        code=code,
        detail=_storable(detail),
        errors=errors,
    )


def _add_to_totals(job: Job, result: ImportResult) -> None:
    totals = job.summary.setdefault("players", {})
    for name, points in zip(result.players, result.totals, strict=True):
        if (key := name_key(name)[:16]) in totals or len(totals) < MOST_PLAYERS:
            total = totals.setdefault(key, {"name": name, "games": 0, "points": 0, "is_new": False})
            total["games"] += 1
            total["points"] += points
            total["is_new"] |= name.strip() in result.new_players


def _storable(text: str) -> str:
    """A fault quotes what was sent, and PostgreSQL holds neither a NUL nor half a surrogate pair."""
    return text.replace("\0", "\ufffd").encode(errors="replace").decode()
