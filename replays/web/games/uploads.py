"""Importing a file of records, and the report on each entry."""

from typing import Any

from django import forms
from django.conf import settings
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.functional import cached_property
from django.utils.translation import gettext_lazy as _
from msgspec import Struct

from games.api.core.requests import read_query
from games.models import Role
from replays.imports.lifecycle import cancel_import, imports_of, start_import
from replays.imports.results import counts_of
from replays.models.imports import ImportResult
from replays.models.jobs import Job
from replays.web.base import Action, ClubPage, FormPage, paged

# An export holds these beside its games.
ENTRY_NAMES = {
    "club": _("Club settings"),
    "season": _("Season"),
    "player": _("Player"),
    "adjustment": _("Adjustments"),
    "dispute": _("Disputes"),
}


class UploadForm(forms.Form):
    file = forms.FileField(
        label=_("File of records"),
        help_text=_("JSON, JSON Lines, or a zip or gzip of them. Uploading a file again adds nothing twice."),
    )
    dry_run = forms.BooleanField(label=_("Only check the file, and store nothing"), required=False)


class ResultQuery(Struct):
    status: ImportResult.Status | None = None


class Uploads(ClubPage, FormPage):
    template_name = "uploads/list.html"
    section = "games"
    role = Role.RECORDER
    form_class = UploadForm

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        page = paged(self.request, imports_of(self.club))
        uploads = [(job, _tally(job)) for job in page.rows]
        return super().get_context_data(page=page, uploads=uploads, limit=settings.MAX_IMPORT_BYTES, **kwargs)

    def save(self, form: UploadForm) -> HttpResponse:
        file = form.cleaned_data["file"]
        job = start_import(self.club, self.actor, file, name=file.name, dry_run=form.cleaned_data["dry_run"])
        return redirect("upload", self.club.slug, job.public_id)


class UploadPage(ClubPage):
    section = "games"
    role = Role.RECORDER

    @cached_property
    def job(self) -> Job:
        return get_object_or_404(imports_of(self.club), public_id=self.kwargs["job_id"])


class UploadReport(UploadPage):
    template_name = "uploads/report.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        status, results = read_query(self.request.GET, ResultQuery).status, self.job.import_results.all()
        page = paged(self.request, results.filter(status=status) if status else results, ["number"])
        return super().get_context_data(
            job=self.job,
            tally=_tally(self.job),
            chosen_status=status,
            page=page,
            results=[(result, ENTRY_NAMES.get(result.type)) for result in page.rows],
            can_cancel=self.job.params["actor"] == self.actor.key or self.actor.can(Role.REFEREE),
            **kwargs,
        )


class CancelUpload(UploadPage, Action):
    def act(self) -> str:
        is_cancelled = cancel_import(self.job, self.actor).status == Job.Status.CANCELLED
        return str(_("The upload is cancelled. What was stored stays.") if is_cancelled else _("It had already ended."))

    def back(self) -> HttpResponse:
        return redirect("upload", self.club.slug, self.job.public_id)


def _tally(job: Job) -> list[tuple[str, object, int]]:
    """Each status that some entry has, with its name and count."""
    counts, names = counts_of(job), dict(ImportResult.Status.choices)
    if job.params["dry_run"]:
        names[ImportResult.Status.CREATED] = _("Would be added")
    return [(status, name, getattr(counts, status)) for status, name in names.items() if getattr(counts, status)]
