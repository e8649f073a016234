"""The spreadsheets of an import: each is read by its mapping, and compared with the club, to give items to store."""

import msgspec
from django.utils.translation import gettext as _

from games.archive.policy import Policy
from games.clubs.access import Actor
from games.common.problems import BadRequest, TooLarge
from games.common.unpacking import Part
from games.models import Role
from games.transfer.outcomes import Outcome
from replays.imports.comparison import Comparison
from replays.imports.descriptions import Excerpt, SheetReading, describe, excerpts_of
from replays.imports.options import given_mapping, options_of
from replays.imports.sheets.grid import read_grids
from replays.imports.sheets.mapping import Answer, Question, Undecided, once_each
from replays.imports.sheets.read import SheetResults, read
from replays.imports.sheets.suggest import suggest
from replays.imports.sources import SheetFile, original_of, source_name, uploads_of
from replays.imports.staging import Item
from replays.models.imports import Upload
from replays.models.jobs import Job

MOST_READINGS = 200


class Spreadsheets:
    def __init__(self, job: Job, policy: Policy) -> None:
        self.job, self.policy, self.options = job, policy, options_of(job)
        self.files: list[SheetFile] = []
        self.readings: list[SheetReading] = []
        self.questions: list[Question] = []
        self.excerpts: list[Excerpt] = []

    def items(self, part: Part, size: int) -> list[Item]:
        try:
            items, questions = self._read(part)
        except Undecided as undecided:
            items, questions = [], [undecided.question]
        except (BadRequest, TooLarge) as problem:
            is_stray = part.name and not part.is_workbook and problem.code == "unsupported_file"
            return [Item(part.name, "file", outcome=_no_results(part) if is_stray else Outcome.of(problem))]
        self.questions = once_each(self.questions + questions)
        if required := [question.message for question in questions if question.required]:
            return [
                Item(part.name, "file", outcome=Outcome("refused", code="needs_answers", detail=" ".join(required)))
            ]
        for item in items:
            item.size = size // len(items)
        return items or [Item(part.name, "file", outcome=_no_results(part))]

    def save(self) -> None:
        """Call inside the job's step."""
        summary = self.job.summary
        summary["questions"] = msgspec.to_builtins(self.questions)
        summary["sheets"] = msgspec.to_builtins(self.readings[:MOST_READINGS])
        if self.files:
            summary["files"] = msgspec.to_builtins(self.files, str_keys=True)
        Upload.objects.filter(job=self.job).update(excerpts=msgspec.to_builtins(self.excerpts))

    def _read(self, part: Part) -> tuple[list[Item], list[Question]]:
        job, options = self.job, self.options
        with part.open() as stream:
            grids = read_grids(stream, options.encoding)
        source = options.source.strip() or source_name(job.params["name"])
        if part.name:
            source = "/".join(filter(None, (options.source.strip(), source_name(part.name))))
        uploads = uploads_of(job.club, source)
        mapping, questions = suggest(grids, options, given_mapping(job), uploads[-1].file.mapping if uploads else None)
        reading = SheetResults(questions=questions) if questions else read(grids, mapping)
        if part.name and not (reading.entries or reading.questions or part.is_workbook):
            return [], []
        self.files.append(file := SheetFile(part.name, source, mapping))
        self.readings += [describe(part.name, table, mapping) for table in mapping.tables]
        if job.params.get("is_preview") and not part.name:
            self.excerpts = excerpts_of(grids, mapping, reading.entries)
        if not reading.entries:
            return [], reading.questions
        is_referee = Actor(Role(job.params["role"]), job.requested_by).can(Role.REFEREE)
        comparison = Comparison(job.club, self.policy, options, job.params.get("matches", {}), is_referee=is_referee)
        comparison.compare(part.name, reading.entries, uploads)
        file.totals_agree = reading.totals_agree
        is_new_name = not (uploads or options.source or part.name)
        if is_new_name and any(item.data for item in comparison.items) and (original := original_of(job.club, source)):
            return [], [_about_copy(source, original)]
        return comparison.items, reading.questions + comparison.questions


def _about_copy(source: str, original: str) -> Question:
    """As a source of its own, a copy would add each corrected row as another game."""
    message = _("“%(name)s” looks like a copy of “%(original)s”, which was uploaded before. Is it the same sheet?")
    choices = [Answer(original, _("Yes, it is the same sheet")), Answer(source, _("No, it is another sheet"))]
    return Question("source", message % {"name": source, "original": original}, choices)


def _no_results(part: Part) -> Outcome:
    if part.name and not part.is_workbook:
        return Outcome("skipped", code="not_json", detail=_("This file holds neither records nor a table of results."))
    detail = _("No results were found. Say what each column is: tap it in the preview, or give a mapping.")
    return Outcome("refused", code="no_results", detail=detail)
