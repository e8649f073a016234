"""Importing a file: the upload, its preview and report, and undoing it."""

from collections.abc import Iterable
from itertools import zip_longest
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.functional import cached_property
from django.utils.translation import gettext_lazy as _
from msgspec import Struct
from msgspec.structs import replace

from games.api.framework.requests import read_query
from games.common.problems import Conflict
from games.models import Game, Role
from replays.imports.job import NEEDS_ANSWERS
from replays.imports.lifecycle import Plan, cancel_import, follow_preview, imports_of, start_import
from replays.imports.options import ImportOptions, given_mapping
from replays.imports.results import (
    agrees_with_sheets,
    counts_of,
    flagged,
    questions_of,
    ranking_warning,
    readings_of,
    totals_of,
)
from replays.imports.sheets.grid import MAX_FILE_BYTES
from replays.imports.sheets.mapping import SheetMapping
from replays.imports.sources import files_of
from replays.imports.undo import changes_by, left_behind, overtaken, void_import, void_left_behind
from replays.imports.wording import game_in, place_of, remarks_on
from replays.jobs.runner import run_here
from replays.models.imports import ImportResult, Upload
from replays.models.jobs import Job
from replays.web.base import Action, ClubPage, FormPage, paged
from replays.web.games.sheet_views import SheetViews
from replays.web.games.upload_forms import MOST_LEFT_BEHIND, LeftBehindForm, PreviewForm, UndoForm, UploadForm
from replays.web.namesakes import shared_name_keys

FIRST_ENTRIES = 5
FIRST_FLAGGED = 10
# A sheet of up to this many lines and bytes is previewed again within the request, so that a tap shows at once.
QUICK_LINES, QUICK_BYTES = 1000, 256 << 10
# An export holds these beside its games.
ENTRY_NAMES = {
    "club": _("Club settings"),
    "season": _("Season"),
    "player": _("Player"),
    "adjustment": _("Adjustments"),
    "dispute": _("Disputes"),
}


class ResultQuery(Struct):
    status: ImportResult.Status | None = None
    flagged: bool = False


class Uploads(ClubPage, FormPage):
    template_name = "uploads/list.html"
    section = "games"
    role = Role.RECORDER
    form_class = UploadForm

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        page = paged(self.request, imports_of(self.club).exclude(summary__has_key="followed_by"))
        uploads = [(job, _tally(job)) for job in page.rows]
        return super().get_context_data(
            page=page, uploads=uploads, limit=settings.MAX_IMPORT_BYTES, sheet_limit=MAX_FILE_BYTES, **kwargs
        )

    def save(self, form: UploadForm) -> HttpResponse:
        file, name, encoding = form.content()
        # Where players share a name, the file may need to be told which of them it means. A preview asks that.
        dry_run = form.cleaned_data["dry_run"] or bool(shared_name_keys(self.club))
        plan = Plan(name, dry_run, ImportOptions(encoding=encoding), preview=True)
        job = start_import(self.club, self.actor, file, plan)
        return redirect("upload", self.club.slug, job.public_id)


class UploadPage(ClubPage):
    section = "games"
    role = Role.RECORDER

    @cached_property
    def job(self) -> Job:
        return get_object_or_404(imports_of(self.club), public_id=self.kwargs["job_id"])


class UploadReport(UploadPage, FormPage):
    """The report on an import. That of a preview also has the form that answers its questions or confirms it."""

    template_name = "uploads/report.html"
    form_class = PreviewForm

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return self._following() or super().get(request, *args, **kwargs)

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return self._following() or super().post(request, *args, **kwargs)

    def form_options(self) -> dict[str, Any]:
        return {"job": self.job}

    @cached_property
    def sheet(self) -> SheetViews:
        return SheetViews(self.job)

    def save(self, form: PreviewForm) -> HttpResponse:
        job, mapping = self.job, self.sheet.changed(self.request.POST)
        # What is stored must be what was shown, so changed answers get a preview of their own.
        is_confirmed = "confirm" in self.request.POST and form.options == form.before and not mapping
        options = form.options
        if mapping:  # Other rows may now have changed or gone, so that is asked again.
            sheet = "" if self.sheet.moves_sheets(mapping) else options.sheet
            options = replace(options, sheet=sheet, changed=None, gone=None, alike=None)
        # The form has every setting, so one that was cleared there must not live on in the mapping.
        mapping = (mapping := mapping or given_mapping(job)) and SheetMapping(
            tables=mapping.tables, digest=mapping.digest
        )
        plan = Plan(job.params["name"], not is_confirmed, options, form.matches, preview=True, mapping=mapping)
        is_quick = plan.dry_run and 0 < self.sheet.line_count <= QUICK_LINES and (job.total or 0) <= QUICK_BYTES
        try:
            following = follow_preview(job, self.actor, plan, here=is_quick)
        except Conflict as expired:
            messages.error(self.request, expired.detail)
            return redirect("uploads", self.club.slug)
        if is_quick:
            run_here(following)
        return redirect("upload", self.club.slug, following.public_id)

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        job, query = self.job, read_query(self.request.GET, ResultQuery)
        is_own = job.params["actor"] == self.actor.key
        context = {"job": job, "can_cancel": is_own or self.actor.can(Role.REFEREE)}
        if job.is_over:
            results = flagged(job) if query.flagged else job.import_results.all()
            results = results.filter(status=query.status) if query.status else results
            is_kept = job.status != Job.Status.CANCELLED and Upload.objects.filter(job=job).exists()
            is_open = is_kept and (is_own or self.actor.can(Role.OWNER))
            is_first_look = not self.request.GET
            page = paged(self.request, results, ["number"], FIRST_ENTRIES if is_first_look else 0)
            context |= self._summary() | {
                "is_open": is_open,
                "query": query,
                "page": page,
                "results": _entries(page.rows),
                "tables": self.sheet.tables() if is_open else [],
                "can_void": self.actor.can(Role.REFEREE),
                "can_undo": self.actor.can(Role.REFEREE) and changes_by(job).exists(),
            }
        return super().get_context_data(**context | kwargs)

    def _summary(self) -> dict[str, Any]:
        job = self.job
        questions, totals, counts = questions_of(job), totals_of(job), counts_of(job)
        return {
            "tally": _tally(job),
            "counts": counts,
            "has_changes": job.status == Job.Status.DONE and bool(counts.created or counts.corrected or counts.gone),
            "sources": [file.source for file in files_of(job) if file.source],
            "has_sheets": bool(files_of(job)),
            "questions": questions,
            "is_undecided": job.error == NEEDS_ANSWERS,
            "readings": readings_of(job),
            "totals": totals,
            "ranking_warning": ranking_warning(job),
            "flagged_count": flagged(job).count(),
            "first_flagged": _entries(flagged(job).order_by("number")[:FIRST_FLAGGED]),
            "totals_agree": agrees_with_sheets(job),
            "left_behind": [(result.game_id, game_in(result)) for result in left_behind(job)[:FIRST_FLAGGED]],
        }

    def _following(self) -> HttpResponse | None:
        """A preview that has been answered leads to what came of it, so that a second tap does no harm."""
        following = self.job.summary.get("followed_by")
        return redirect("upload", self.club.slug, following) if following else None


class UndoUpload(UploadPage, FormPage):
    """Undoes an import, or with `?left_behind` voids the earlier ones that it replaced."""

    template_name = "uploads/undo.html"
    role = Role.REFEREE

    @property
    def is_for_left_behind(self) -> bool:
        return "left_behind" in self.request.GET

    def setup(self, request: HttpRequest, *args: Any, **kwargs: Any) -> None:
        super().setup(request, *args, **kwargs)
        self.form_class = LeftBehindForm if self.is_for_left_behind else UndoForm

    def form_options(self) -> dict[str, Any]:
        return {"job": self.job} if self.is_for_left_behind else {}

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        kept = [] if self.is_for_left_behind else overtaken(self.job)
        games = [(result.game_id, game_in(result)) for result in kept[:MOST_LEFT_BEHIND]]
        return super().get_context_data(job=self.job, counts=counts_of(self.job), kept=games, **kwargs)

    def save(self, form: UndoForm) -> HttpResponse:
        reason = form.cleaned_data["reason"]
        if self.is_for_left_behind:
            count = void_left_behind(self.job, self.actor, reason=reason, only=form.cleaned_data["games"])
            message = _("Games voided: %(count)d.")
        else:
            count = void_import(self.job, self.actor, reason=reason, keep_changed="keep_changed" in self.request.POST)
            message = _("The import is undone. Games voided: %(count)d.")
        return self.done(message % {"count": count}, "upload", self.club.slug, self.job.public_id)


class CancelUpload(UploadPage, Action):
    def act(self) -> str:
        is_cancelled = cancel_import(self.job, self.actor).status == Job.Status.CANCELLED
        return str(_("The upload is cancelled. What was stored stays.") if is_cancelled else _("It had already ended."))

    def back(self) -> HttpResponse:
        return redirect("upload", self.club.slug, self.job.public_id)


def _entries(results: Iterable[ImportResult]) -> list[dict[str, Any]]:
    results = list(results)
    games = Game.objects.filter(public_id__in=[result.game_id for result in results], state=Game.State.VOID)
    void = set(games.values_list("public_id", flat=True))
    return [
        {
            "result": result,
            "kind": ENTRY_NAMES.get(result.type),
            "place": place_of(result),
            "players": list(zip_longest(result.players, result.totals)),
            "remarks": remarks_on(result),
            "is_void": result.game_id in void,
        }
        for result in results
    ]


def _tally(job: Job) -> list[tuple[str, object, int]]:
    """Each status that some entry has, with its name and count."""
    counts, names = counts_of(job), dict(ImportResult.Status.choices)
    if job.params["dry_run"]:
        names[ImportResult.Status.CREATED] = _("Would be added")
    return [(status, name, getattr(counts, status)) for status, name in names.items() if getattr(counts, status)]
