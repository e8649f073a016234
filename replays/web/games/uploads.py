"""Importing a file: the upload, its preview and report, and undoing it."""

from itertools import zip_longest
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.functional import cached_property
from django.utils.translation import gettext_lazy as _
from msgspec import Struct

from games.api.framework.requests import read_query
from games.common.problems import Conflict
from games.models import Role
from replays.imports.job import NEEDS_ANSWERS
from replays.imports.lifecycle import Plan, cancel_import, follow_preview, imports_of, options_of, start_import
from replays.imports.results import counts_of, flagged, questions_of, ranking_warning, readings_of, totals_of
from replays.imports.sheets.grids import MAX_FILE_BYTES
from replays.imports.sheets.options import SheetOptions
from replays.imports.undo import added_by, left_behind, void_import, void_left_behind
from replays.imports.wording import game_in, place_of, remarks_on
from replays.models.imports import ImportResult, Upload
from replays.models.jobs import Job
from replays.web.base import Action, ClubPage, FormPage, paged
from replays.web.games.upload_forms import LeftBehindForm, PreviewForm, UndoForm, UploadForm
from replays.web.namesakes import shared_name_keys

FIRST_ENTRIES = 5
FIRST_FLAGGED = 10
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
        plan = Plan(name, dry_run, SheetOptions(encoding=encoding), preview=True)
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

    def save(self, form: PreviewForm) -> HttpResponse:
        # What is stored must be what was shown, so changed answers get a preview of their own.
        is_confirmed = "confirm" in self.request.POST and form.options == options_of(self.job)
        plan = Plan(self.job.params["name"], not is_confirmed, form.options, form.matches, preview=True)
        try:
            following = follow_preview(self.job, self.actor, plan)
        except Conflict as expired:
            messages.error(self.request, expired.detail)
            return redirect("uploads", self.club.slug)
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
                "results": list(map(_entry, page.rows)),
                "can_void": self.actor.can(Role.REFEREE),
                "can_undo": self.actor.can(Role.REFEREE)
                and not job.summary.get("is_voided")
                and added_by(job).exists(),
            }
        return super().get_context_data(**context | kwargs)

    def _summary(self) -> dict[str, Any]:
        job = self.job
        questions, totals = questions_of(job), totals_of(job)
        return {
            "tally": _tally(job),
            "counts": counts_of(job),
            "questions": questions,
            "is_undecided": job.error == NEEDS_ANSWERS,
            "readings": readings_of(job),
            "totals": totals,
            "ranking_warning": ranking_warning(job),
            "flagged_count": flagged(job).count(),
            "first_flagged": list(map(_entry, flagged(job).order_by("number")[:FIRST_FLAGGED])),
            "totals_agree": job.import_results.filter(code="totals_agree").exists()
            and not flagged(job).filter(code="totals_differ").exists(),
            "left_behind": [(result.game_id, game_in(result)) for result in left_behind(job)[:FIRST_FLAGGED]],
        }

    def _following(self) -> HttpResponse | None:
        """A preview that has been answered leads to what came of it, so that a second tap does no harm."""
        following = self.job.summary.get("followed_by")
        return redirect("upload", self.club.slug, following) if following else None


class UndoUpload(UploadPage, FormPage):
    """Voids the games that an import added, or with `?left_behind` the earlier ones that it replaced."""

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
        return super().get_context_data(job=self.job, count=added_by(self.job).count(), **kwargs)

    def save(self, form: UndoForm) -> HttpResponse:
        reason = form.cleaned_data["reason"]
        if self.is_for_left_behind:
            count = void_left_behind(self.job, self.actor, reason=reason, only=form.cleaned_data["games"])
            message = _("Games voided: %(count)d.")
        else:
            count = void_import(self.job, self.actor, reason=reason)
            message = _("Games voided: %(count)d. The file can be imported afresh.")
        return self.done(message % {"count": count}, "upload", self.club.slug, self.job.public_id)


class CancelUpload(UploadPage, Action):
    def act(self) -> str:
        is_cancelled = cancel_import(self.job, self.actor).status == Job.Status.CANCELLED
        return str(_("The upload is cancelled. What was stored stays.") if is_cancelled else _("It had already ended."))

    def back(self) -> HttpResponse:
        return redirect("upload", self.club.slug, self.job.public_id)


def _entry(result: ImportResult) -> dict[str, Any]:
    return {
        "result": result,
        "kind": ENTRY_NAMES.get(result.type),
        "place": place_of(result),
        "players": list(zip_longest(result.players, result.totals)),
        "remarks": remarks_on(result),
    }


def _tally(job: Job) -> list[tuple[str, object, int]]:
    """Each status that some entry has, with its name and count."""
    counts, names = counts_of(job), dict(ImportResult.Status.choices)
    if job.params["dry_run"]:
        names[ImportResult.Status.CREATED] = _("Would be added")
    return [(status, name, getattr(counts, status)) for status, name in names.items() if getattr(counts, status)]
