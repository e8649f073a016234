"""The result of each entry, and the summary of an import: its counts, sheets, questions and players' totals."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import msgspec
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from games import engine
from games.archive.players import name_key
from games.archive.submit import Prepared
from games.common.rows import insert_rows
from games.models import Game, Seat
from games.transfer.game_restore import ReadyGame
from games.transfer.outcomes import Outcome
from replays.imports.descriptions import SheetReading
from replays.imports.erasure import relabel_repeats
from replays.imports.faults import MOST_ERRORS, date_and_players, illegal_moves, place_in_words
from replays.imports.options import options_of
from replays.imports.sheets.mapping import Question
from replays.imports.sources import People, chunks, files_of
from replays.imports.staging import Item
from replays.imports.storage import Batch, Work
from replays.models.imports import ImportResult
from replays.models.jobs import Job
from replays.standings.counting import is_enough

MOST_PLAYERS = 500
# Notes that ask nothing of the reader.
UNFLAGGED = ("", "totals_agree", "starting_figures", "corrected")


class ImportCounts(msgspec.Struct, omit_defaults=True):
    """Entries by the status of their result. `corrected` and `gone` are left out when they are 0."""

    created: int
    existing: int
    refused: int
    skipped: int
    corrected: int = 0
    gone: int = 0


class PlayerTotal(msgspec.Struct):
    """What the file's games add up to for one player, as the club holds them.

    For a spreadsheet, `before` and `after` are the player's total in all the club's finished games.
    """

    name: str
    games: int = 0
    points: int = 0
    is_new: bool = False
    before: int | None = None
    after: int | None = None


def counts_of(job: Job) -> ImportCounts:
    return ImportCounts(**dict.fromkeys(ImportResult.Status.values, 0) | job.summary.get("counts", {}))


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


def agrees_with_sheets(job: Job) -> bool:
    """Whether the sheets state totals for all their games, and the club holds just those."""
    files, is_whole = files_of(job), job.status == Job.Status.DONE and not counts_of(job).refused
    departures = job.import_results.filter(code__in=["void", "differs", "gone_kept"])
    return bool(files) and is_whole and all(file.totals_agree for file in files) and not departures.exists()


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
    for (item, _work), row in zip(batch, rows, strict=True):
        _add_to_totals(job, item, row)
    job.summary["counts"] = counts
    insert_rows(rows)


def _result(job: Job, number: int, item: Item, work: Work, outcome: Outcome) -> ImportResult:
    played_at, players, totals = item.played_at, item.players, item.totals if outcome.status != "refused" else []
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
    if item.notes and code in UNFLAGGED:
        code, detail = item.notes[0][0], " ".join([detail, *(text for _code, text in item.notes[:MOST_ERRORS])]).strip()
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
        trace=msgspec.to_builtins(item.trace) or None,
    )


def _add_to_totals(job: Job, item: Item, result: ImportResult) -> None:
    """Until `settle_totals`, a name's `change` is what the import adds to it."""
    totals = job.summary.setdefault("players", {})

    def add(names: Sequence[str], figures: Sequence[int], *, games: int, change: int) -> None:
        for name, points in zip(names, figures, strict=False):
            if (key := name_key(name)[:16]) in totals or len(totals) < MOST_PLAYERS:
                total = totals.setdefault(key, {"name": name, "games": 0, "points": 0, "is_new": False})
                total["games"] += games
                total["points"] += games * points
                total["change"] = total.get("change", 0) + change * points
                total["is_new"] |= name.strip() in result.new_players

    if result.status in ("created", "corrected", "existing") and result.code != "void":
        add(result.players, result.totals, games=1, change=result.status != "existing")
    if item.target and result.status in ("corrected", "gone"):
        add(item.target.said.players, item.target.said.totals, games=0, change=-1)


def settle_totals(job: Job) -> None:
    """Joins the names that mean one player, and adds each player's total in the club before and after."""
    totals, matches = job.summary.get("players", {}), job.params.get("matches", {})
    if not job.summary.get("files"):
        return
    people = People(job.club, [total["name"] for total in totals.values()], [matches]).reader(matches)
    held: Counter[object] = Counter()
    for some in chunks([person for person in people.values() if isinstance(person, int)]):
        seats = Seat.objects.filter(player__in=some, game__state=Game.State.FINISHED)
        for player, seat, figures in seats.values_list("player", "seat", "game__totals").iterator():
            held[player] += figures[seat]
    firsts: dict[object, dict[str, Any]] = {}
    for key, total in list(totals.items()):
        first = firsts.setdefault(person := people[total["name"]], total)
        if first is not total:
            first |= {name: first.get(name, 0) + total.get(name, 0) for name in ("games", "points", "change")}
            del totals[key]
        change = first.get("change", 0)
        first["before"] = held[person] - (0 if job.params["dry_run"] else change)
        first["after"] = first["before"] + change


def _storable(text: str) -> str:
    """A fault quotes what was sent, and PostgreSQL holds neither a NUL nor half a surrogate pair."""
    return text.replace("\0", "\ufffd").encode(errors="replace").decode()
