"""Reading an upload once through, as items that hold all that is needed to store each entry later."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import IO

import msgspec
from django.utils.translation import gettext as _

from games import engine
from games.archive.identity import ImportKey, counts_copies, play_digest
from games.archive.policy import Policy
from games.archive.submit import read_submission
from games.common.encodings import to_utf8
from games.common.files import is_envelope, is_text_log, read_entries
from games.common.limits import record_limits
from games.common.problems import BadRequest, Problem, TooLarge
from games.common.unpacking import PADDING, Part, parts_of
from games.transfer import envelope
from games.transfer.outcomes import Outcome
from replays.imports.comparison import Comparison
from replays.imports.descriptions import Excerpt, SheetReading, describe, excerpts_of
from replays.imports.plan import plan_of
from replays.imports.sheets.grid import read_grids
from replays.imports.sheets.mapping import Question, Undecided
from replays.imports.sheets.read import SheetResults, read
from replays.imports.sheets.suggest import suggest
from replays.imports.sources import SheetFile, source_name, uploads_of
from replays.imports.staging import StagedItem
from replays.imports.wording import refusal
from replays.models.imports import Upload
from replays.models.jobs import Job

_JSON_NAME = re.compile(r"\.(json|jsonl|ndjson)(\.gz)?$", re.IGNORECASE)
# An array or an object, perhaps after the byte-order mark of GB18030, or else an object on a later line.
_JSON = re.compile(rb'\A(\x841\x953)?\s*(\{|\[(?![^\]{\n]*\] ?\S))|\n[ \t]*\{\s*"')
_MOVE_LOG = re.compile(rb'"moves"\s*:\s*\[\s*\{')
_SHORTEST_LOG = 400
MOST_READINGS = 200


class ItemReader:
    def __init__(self, job: Job) -> None:
        self.job, self.plan, self.policy = job, plan_of(job), Policy.current(job.club)
        self.options = self.plan.options
        self.files: list[SheetFile] = []
        self.readings: list[SheetReading] = []
        self.questions: list[Question] = []
        self.excerpts: list[Excerpt] = []
        self._count = 0
        self._undated: Counter[str] = Counter()

    def items(self, file: IO[bytes]) -> Iterator[StagedItem]:
        for part in parts_of(file):
            for item in self._items_in(part):
                yield item
                self._count += 1

    def save(self) -> None:
        """Keeps what was learnt of the spreadsheets. Call it inside the job's step, once `items` is exhausted."""
        summary = self.job.summary
        summary["questions"] = msgspec.to_builtins(self.questions)
        summary["sheets"] = msgspec.to_builtins(self.readings[:MOST_READINGS])
        if self.files:
            summary["files"] = msgspec.to_builtins(self.files, str_keys=True)
        Upload.objects.filter(job=self.job).update(excerpts=msgspec.to_builtins(self.excerpts))

    def _items_in(self, part: Part) -> Iterable[StagedItem]:
        if part.fault:
            return [StagedItem(part.name, "file", outcome=Outcome.of(part.fault))]
        if is_spreadsheet(part, self.options.encoding):
            return self._rows(part)
        return self._envelope(part) if is_envelope(part.head) else self._records(part)

    def _rows(self, part: Part) -> list[StagedItem]:
        try:
            items, questions = self._read_sheet(part)
        except Undecided as undecided:
            items, questions = [], [*undecided.args]
        except (BadRequest, TooLarge) as problem:
            is_stray = part.name and not part.is_workbook and problem.code == "unsupported_file"
            return [StagedItem(part.name, "file", outcome=_no_results(part) if is_stray else Outcome.of(problem))]
        self.questions = once_each(self.questions + questions)
        if detail := " ".join(question.message for question in once_each(questions) if question.required):
            return [StagedItem(part.name, "file", outcome=Outcome("refused", code="needs_answers", detail=detail))]
        for item in items:
            item.size = part.size // len(items)
        return items or [StagedItem(part.name, "file", outcome=_no_results(part))]

    def _read_sheet(self, part: Part) -> tuple[list[StagedItem], list[Question]]:
        club, plan, options = self.job.club, self.plan, self.plan.options
        with part.open() as stream:
            grids = read_grids(stream, options.encoding)
        source = options.source.strip() or source_name(plan.name)
        if part.name:
            source = "/".join(filter(None, (options.source.strip(), source_name(part.name))))
        uploads = uploads_of(club, source)
        mapping, questions = suggest(grids, options, plan.mapping, uploads[-1].file.mapping if uploads else None)
        reading = SheetResults(questions) if questions else read(grids, mapping)
        if part.name and not (reading.entries or reading.questions or part.is_workbook):
            return [], []
        self.files.append(file := SheetFile(part.name, source, mapping, reading.totals_agree))
        self.readings += [describe(part.name, table, mapping) for table in mapping.tables]
        if plan.is_preview and not part.name:
            self.excerpts = excerpts_of(grids, mapping, reading.entries)
        if not reading.entries:
            return [], reading.questions
        comparison = Comparison(club, plan, file, uploads)
        comparison.compare(reading.entries, self.policy)
        return comparison.items, reading.questions + comparison.questions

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
        reader, players_entry = envelope.EnvelopeReader(), None
        with part.open() as stream:
            for number, data in read_entries(stream, envelope.line_limits(record_limits()), self.options.encoding):
                try:
                    if not isinstance(data, bytes):
                        raise data
                    line = reader.read(data)
                except (Problem, engine.Unreadable) as error:
                    yield StagedItem(part.name, "line", number, outcome=refusal(error))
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


def once_each(questions: list[Question]) -> list[Question]:
    """One answer serves the whole file, so each option is asked for once. The finest scale is the longest."""
    asked: dict[str, Question] = {}
    for question in sorted(questions, key=lambda each: (not each.required, -len(each.suggestion))):
        asked.setdefault(question.option, question)
    return list(asked.values())


def _no_results(part: Part) -> Outcome:
    if part.name and not part.is_workbook:
        return Outcome("skipped", code="not_json", detail=_("This file holds neither records nor a table of results."))
    detail = _("No results were found. Say what each column is: tap it in the preview, or give a mapping.")
    return Outcome("refused", code="no_results", detail=detail)


def is_spreadsheet(part: Part, encoding: str = "") -> bool:
    """Whatever is not JSON or a text log is tried as a spreadsheet."""
    if part.is_workbook:
        return True
    if _JSON_NAME.search(part.name) or _JSON.search(part.head.translate(None, PADDING)):
        return False
    return not is_text_log(to_utf8(part.head, encoding))
