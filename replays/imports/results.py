"""The result of each entry, and their counts."""

from collections.abc import Sequence

import msgspec

from games.transfer.outcomes import Outcome
from replays.imports.items import Item
from replays.models.imports import ImportResult
from replays.models.jobs import Job

MOST_ERRORS = 20


class ImportCounts(msgspec.Struct):
    """Entries by the status of their result."""

    created: int = 0
    existing: int = 0
    refused: int = 0
    skipped: int = 0


def counts_of(job: Job) -> ImportCounts:
    return ImportCounts(**job.summary.get("counts", {}))


def save_results(job: Job, first_number: int, items: Sequence[Item], outcomes: Sequence[Outcome]) -> None:
    counts = msgspec.structs.asdict(counts_of(job))
    for outcome in outcomes:
        counts[outcome.status] += 1
    job.summary["counts"] = counts
    ImportResult.objects.bulk_create(
        _row(job, number, item, outcome)
        for number, (item, outcome) in enumerate(zip(items, outcomes, strict=True), first_number)
    )


def _row(job: Job, number: int, item: Item, outcome: Outcome) -> ImportResult:
    errors = [
        {"pointer": _storable(fault.pointer), "code": fault.code, "message": _storable(fault.message)}
        for fault in outcome.errors[:MOST_ERRORS]
    ]
    return ImportResult(
        job=job,
        number=number,
        file=item.file,
        line=item.line,
        type=item.type,
        status=outcome.status,
        game_id=outcome.game_id,
        verdict=outcome.verdict,
        new_players=list(outcome.new_players),
        code=outcome.code,
        detail=_storable(outcome.detail),
        errors=errors,
    )


def _storable(text: str) -> str:
    """A fault quotes what was sent, and PostgreSQL holds neither a NUL nor half a surrogate pair."""
    return text.replace("\0", "\ufffd").encode(errors="replace").decode()
