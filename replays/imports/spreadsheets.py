"""The spreadsheets of an import: each is read by its mapping, and compared with the club, to give items to store."""

import msgspec
from django.utils.translation import gettext as _

from games.archive.policy import Policy
from games.common.problems import BadRequest, TooLarge
from games.common.unpacking import Part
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
from replays.models.imports import Upload
from replays.models.jobs import Job

MOST_READINGS = 200


class Spreadsheets:
    def __init__(self, job: Job, policy: Policy) -> None:
        self.job, self.policy, self.plan = job, policy, plan_of(job)
        self.files: list[SheetFile] = []
        self.readings: list[SheetReading] = []
        self.questions: list[Question] = []
        self.excerpts: list[Excerpt] = []

    def items(self, part: Part) -> list[StagedItem]:
        try:
            items, questions = self._read(part)
        except Undecided as undecided:
            items, questions = [], [undecided.question]
        except (BadRequest, TooLarge) as problem:
            is_stray = part.name and not part.is_workbook and problem.code == "unsupported_file"
            return [StagedItem(part.name, "file", outcome=_no_results(part) if is_stray else Outcome.of(problem))]
        self.questions = once_each(self.questions + questions)
        if detail := " ".join(question.message for question in once_each(questions) if question.required):
            return [StagedItem(part.name, "file", outcome=Outcome("refused", code="needs_answers", detail=detail))]
        for item in items:
            item.size = part.size // len(items)
        return items or [StagedItem(part.name, "file", outcome=_no_results(part))]

    def save(self) -> None:
        """Call inside the job's step."""
        summary = self.job.summary
        summary["questions"] = msgspec.to_builtins(self.questions)
        summary["sheets"] = msgspec.to_builtins(self.readings[:MOST_READINGS])
        if self.files:
            summary["files"] = msgspec.to_builtins(self.files, str_keys=True)
        Upload.objects.filter(job=self.job).update(excerpts=msgspec.to_builtins(self.excerpts))

    def _read(self, part: Part) -> tuple[list[StagedItem], list[Question]]:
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
