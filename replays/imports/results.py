"""The result of each entry, and the summary of an import: its counts, sheets, questions and players' totals."""

from collections import Counter
from collections.abc import Sequence
from typing import Annotated, Any

import msgspec
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from games import engine
from games.archive.players import name_key
from games.archive.submit import Prepared
from games.common.rows import insert_values
from games.models import Game, Seat
from games.transfer.game_restore import ReadyGame
from games.transfer.outcomes import Outcome
from replays.imports.descriptions import SheetReading
from replays.imports.erasure import relabel_repeats
from replays.imports.plan import plan_of
from replays.imports.sheets.mapping import Question
from replays.imports.sources import HeldGame, People, chunks, files_of, held_by_id, trace_of
from replays.imports.staging import StagedItem
from replays.imports.storage import Batch, Work
from replays.imports.wording import MOST_ERRORS, date_and_players, illegal_moves, place_in_words
from replays.models.imports import ImportResult
from replays.models.jobs import Job
from replays.standings.counting import is_enough

MOST_TOTALS = 500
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


class ResultQuery(msgspec.Struct):
    status: ImportResult.Status | None = None
    flagged: Annotated[bool, msgspec.Meta(description="Only entries with a fault or a warning.")] = False


def counts_of(job: Job) -> ImportCounts:
    return ImportCounts(**dict.fromkeys(ImportResult.Status.values, 0) | job.summary.get("counts", {}))


def readings_of(job: Job) -> list[SheetReading]:
    return msgspec.convert(job.summary.get("sheets", []), list[SheetReading])


def questions_of(job: Job) -> list[Question]:
    return msgspec.convert(job.summary.get("questions", []), list[Question])


def totals_of(job: Job) -> list[PlayerTotal]:
    """Highest first. An import that was undone gives nobody anything."""
    players = {} if job.summary.get("is_voided") else job.summary.get("players", {})
    totals = msgspec.convert(list(players.values()), list[PlayerTotal])
    return sorted(totals, key=lambda total: (-total.points, total.name))


def results_of(job: Job, query: ResultQuery) -> QuerySet[ImportResult]:
    """Flagged entries were refused or left out, or taken with a warning."""
    results = job.import_results.exclude(code__in=UNFLAGGED if query.flagged else ())
    return results.filter(status=query.status) if query.status else results


def show_as_held(results: Sequence[ImportResult]) -> dict[str, HeldGame]:
    """Makes a row's result show its game as it now is, if that has been changed or voided. Returns the games."""
    held = held_by_id(result.game_id for result in results)
    for result in results:
        game = held.get(result.game_id)
        if not game or result.type not in ("row", "column") or result.status in ("gone", "refused"):
            continue
        shown = result.played_at[:10], sorted(zip(result.players, result.totals, strict=False))
        differs = shown != (game.day, sorted(zip(game.said.players, game.said.totals, strict=True)))
        if is_changed := differs and game.revision > max(trace_of(result).revision, 1):
            result.played_at, result.players, result.totals = game.said
        if is_changed or game.state == Game.State.VOID:
            result.code, result.detail = game.departure
    return held


def agrees_with_sheets(job: Job) -> bool:
    """Whether the sheets state totals for all their games, and the club holds just those."""
    files, is_whole = files_of(job), job.status == Job.Status.DONE and not counts_of(job).refused
    departures = job.import_results.filter(code__in=["void", "differs", "gone_kept"])
    return bool(files) and is_whole and all(file.totals_agree for file in files) and not departures.exists()


def ranking_warning(job: Job) -> str:
    """Says so if the club or one of its seasons would not rank what a spreadsheet holds."""
    evidence = "reported" if plan_of(job).options.rows == "hands" else "totals"
    standards = {job.club.min_evidence, *job.club.seasons.values_list("min_evidence", flat=True)}
    if not readings_of(job) or not totals_of(job) or all(is_enough(evidence, least) for least in standards):
        return ""
    return _(
        "This club, or one of its seasons, does not rank games without tiles, so these may not count. "
        "An owner can change that on the leaderboard."
    )


def save_results(job: Job, first_number: int, batch: Batch, outcomes: Sequence[Outcome]) -> None:
    counts = Counter(msgspec.structs.asdict(counts_of(job)))
    counts.update(outcome.status for outcome in outcomes)
    job.summary["counts"] = dict(counts)
    rows = [_result(item, work, outcome) for (item, work), outcome in zip(batch, outcomes, strict=True)]
    relabel_repeats([row for row in rows if row["status"] != "created"])
    for number, ((item, _work), row) in enumerate(zip(batch, rows, strict=True), first_number):
        row |= {"job_id": job.pk, "number": number}
        _add_to_totals(job.summary.setdefault("players", {}), item, row)
    insert_values(ImportResult, rows)


def _result(item: StagedItem, work: Work, outcome: Outcome) -> dict[str, Any]:
    played_at, players, totals = item.played_at, item.players, item.totals if outcome.status != "refused" else []
    if isinstance(work, Prepared) and not item.target:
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
    errors = [msgspec.to_builtins(each) | {"place": place_in_words(each.pointer)} for each in faults[:MOST_ERRORS]]
    return {
        "file": item.file,
        "sheet": _storable(item.sheet),
        "line": item.line,
        "type": item.type,
        "played_at": _storable(played_at),
        "players": list(map(_storable, players)),
        "totals": totals,
        "status": outcome.status,
        "game_id": outcome.game_id,
        "verdict": outcome.verdict,
        "new_players": list(outcome.new_players),
        "new_player_ids": list(outcome.new_player_ids),
        "code": code,
        "detail": _storable(detail),
        "errors": [{key: _storable(v) if isinstance(v, str) else v for key, v in each.items()} for each in errors],
        "trace": msgspec.to_builtins(item.trace) or None,
    }


def _add_to_totals(totals: dict[str, Any], item: StagedItem, result: dict[str, Any]) -> None:
    """Until `settle_totals`, a name's `change` is what the import adds to it."""

    def add(names: Sequence[str], figures: Sequence[int], *, games: int, change: int) -> None:
        for name, points in zip(names, figures, strict=False):
            if (key := name_key(name)[:16]) in totals or len(totals) < MOST_TOTALS:
                total = totals.setdefault(key, {"name": name, "games": 0, "points": 0, "is_new": False})
                total["games"] += games
                total["points"] += games * points
                total["change"] = total.get("change", 0) + change * points
                total["is_new"] |= name.strip() in result["new_players"]

    if (status := result["status"]) in ("created", "corrected", "existing") and result["code"] != "void":
        add(result["players"], result["totals"], games=1, change=status != "existing")
    if item.target and status in ("corrected", "gone"):
        add(item.target.said.players, item.target.said.totals, games=0, change=-1)


def settle_totals(job: Job) -> None:
    """Joins the names that mean one player, and adds each player's total in the club before and after."""
    totals, matches = job.summary.get("players", {}), job.params.get("matches", {})
    if not job.summary.get("files"):
        return
    people = People(job.club, [total["name"] for total in totals.values()]).meant(matches)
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
