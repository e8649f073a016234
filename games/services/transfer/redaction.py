"""What a visitor to a public club may take away: no metadata, no member's name or words, and no dispute."""

from hashlib import sha256

from msgspec import Raw
from msgspec.structs import replace

from games import engine
from games.envelope.lines import AdjustmentLine, GameLine, Line
from games.services.snapshots import GameSnapshot, RevisionSnapshot

# Stands where the archive requires some text.
WITHHELD = "-"


def redacted(line: Line) -> Line:
    if isinstance(line, GameLine):
        return GameLine(_game(line.game), [_adjustment(each) for each in line.adjustments], disputes=[])
    return _adjustment(line) if isinstance(line, AdjustmentLine) else line


def _game(game: GameSnapshot) -> GameSnapshot:
    revisions: list[RevisionSnapshot] = []
    for revision in game.revisions:
        revisions.append(_revision(revision, revisions[-1].digest if revisions else ""))
    return replace(
        game,
        keys=[],
        revisions=revisions,
        events=[replace(event, author=WITHHELD, reason=WITHHELD) for event in game.events],
        draft=game.draft and replace(game.draft, record=_record(game.draft.record), author=WITHHELD),
    )


def _revision(revision: RevisionSnapshot, previous_digest: str) -> RevisionSnapshot:
    """A record that loses its metadata needs a new digest. Any other keeps the one that was stored."""
    record = _record(revision.record)
    return replace(
        revision,
        record=record,
        digest=revision.digest if record == revision.record else sha256(record).hexdigest(),
        previous_digest=previous_digest,
        author=WITHHELD,
        reason=revision.reason and WITHHELD,
        verdicts=[replace(verdict, author=WITHHELD) for verdict in revision.verdicts],
    )


def _record(record: Raw) -> Raw:
    if b'"metadata":' not in (canonical := bytes(record)):
        return record
    return Raw(engine.canonical_json(engine.without_metadata(engine.load_record(canonical))))


def _adjustment(adjustment: AdjustmentLine) -> AdjustmentLine:
    cancelled = WITHHELD if adjustment.cancelled_at else ""
    return replace(adjustment, reason=WITHHELD, author=WITHHELD, cancelled_by=cancelled, cancel_reason=cancelled)
