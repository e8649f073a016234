"""Reading an upload once through, as items that hold all that is needed to store each entry later."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import IO

from django.utils.translation import gettext as _

from games import engine
from games.archive.identity import ImportKey, counts_copies, play_digest
from games.archive.policy import Policy
from games.archive.submit import read_submission
from games.common.encodings import to_utf8
from games.common.files import is_envelope, is_text_log, read_entries
from games.common.limits import record_limits
from games.common.problems import Problem
from games.common.unpacking import PADDING, Part, parts_of
from games.transfer import envelope
from games.transfer.envelope import EnvelopeReader
from games.transfer.outcomes import Outcome
from replays.imports.spreadsheets import Spreadsheets
from replays.imports.staging import StagedItem
from replays.imports.wording import refusal
from replays.models.jobs import Job

_JSON_NAME = re.compile(r"\.(json|jsonl|ndjson)(\.gz)?$", re.IGNORECASE)
# An array or an object, perhaps after the byte-order mark of GB18030, or else an object on a later line.
_JSON = re.compile(rb'\A(\x841\x953)?\s*(\{|\[(?![^\]{\n]*\] ?\S))|\n[ \t]*\{\s*"')
_MOVE_LOG = re.compile(rb'"moves"\s*:\s*\[\s*\{')
_SHORTEST_LOG = 400


class ItemReader:
    """`sheets` knows about every spreadsheet once `items` is exhausted."""

    def __init__(self, job: Job) -> None:
        self.policy = Policy.current(job.club)
        self.sheets = Spreadsheets(job, self.policy)
        self.options = self.sheets.plan.options
        self._count = 0
        self._undated: Counter[str] = Counter()

    def items(self, file: IO[bytes]) -> Iterator[StagedItem]:
        for part in parts_of(file):
            for item in self._items_in(part):
                yield item
                self._count += 1

    def _items_in(self, part: Part) -> Iterable[StagedItem]:
        if part.fault:
            return [StagedItem(part.name, "file", outcome=Outcome.of(part.fault))]
        if is_spreadsheet(part, self.options.encoding):
            return self.sheets.items(part)
        return self._envelope(part) if is_envelope(part.head) else self._records(part)

    def _records(self, part: Part) -> Iterator[StagedItem]:
        place, dated = -1, Counter[str]()
        with part.open() as stream:
            for place, (line, data) in enumerate(read_entries(stream, record_limits(), self.options.encoding)):
                item = StagedItem(part.name, "record", line)
                try:
                    if not isinstance(data, bytes):
                        raise data
                    item.size, item.data = len(data), memoryview(data).tobytes()
                    item.key = ImportKey(f"{part.sha256}:{part.name}:{place}", self._copy_number(data, dated))
                except engine.Unreadable as unreadable:
                    item.outcome = refusal(unreadable, item.data, line)
                yield item
        if place < 0:
            outcome = Outcome("refused", code="empty_file", detail=_("The file holds no records."))
            yield StagedItem(part.name, "file", outcome=outcome)

    def _copy_number(self, data: bytes, dated: Counter[str]) -> int:
        """Which of several identical records this is. Undated ones are counted through all the files of a zip."""
        if len(data) > _SHORTEST_LOG and _MOVE_LOG.search(data):
            return 1  # Most of what is imported, and too slow to read twice.
        record = read_submission(data, self.policy).record
        if not counts_copies(record):
            return 1
        counts, digest = dated if record.played_at else self._undated, play_digest(record)[:20]
        counts[digest] += 1
        return counts[digest]

    def _envelope(self, part: Part) -> Iterator[StagedItem]:
        reader, players_entry = EnvelopeReader(), None
        with part.open() as stream:
            for number, data in read_entries(stream, envelope.line_limits(record_limits()), self.options.encoding):
                try:
                    if not isinstance(data, bytes):
                        raise data
                    line = reader.read(data)
                except (Problem, engine.Unreadable) as error:
                    yield StagedItem(part.name, "line", number, outcome=Outcome.of(error))
                    if reader.header is None:
                        return  # Nothing says how to read the rest.
                    continue
                if isinstance(line, envelope.Header | envelope.PlayersLine):
                    players_entry = self._count if isinstance(line, envelope.PlayersLine) else None
                if not isinstance(line, envelope.End):
                    kind = envelope.type_of(line)
                    yield StagedItem(part.name, kind, number, len(data), data, players_entry=players_entry)
        try:
            reader.finish()
        except Problem as problem:
            yield StagedItem(part.name, "file", outcome=Outcome.of(problem))


def is_spreadsheet(part: Part, encoding: str = "") -> bool:
    """Whatever is not JSON or a text log is tried as a spreadsheet."""
    if part.is_workbook:
        return True
    if _JSON_NAME.search(part.name) or _JSON.search(part.head.translate(None, PADDING)):
        return False
    return not is_text_log(to_utf8(part.head, encoding))
