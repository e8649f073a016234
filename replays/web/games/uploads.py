"""Importing a file: the upload, its preview and report, and undoing it."""

from collections.abc import Iterable
from itertools import zip_longest
from typing import Any

from django.conf import settings
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _
from msgspec.structs import replace

from games.common.problems import Conflict
from games.models import Game, Role
from replays.imports import results
from replays.imports.job import NEEDS_ANSWERS, cancel_import, follow_preview, start_import
from replays.imports.plan import ImportOptions, Plan, imports_of
from replays.imports.results import ResultQuery, counts_of, results_of
from replays.imports.sheets.grid import MAX_FILE_BYTES
from replays.imports.sheets.mapping import SheetMapping
from replays.imports.sources import files_of
from replays.imports.undo import changes_by, left_behind, overtaken, void_import, void_left_behind
from replays.imports.wording import game_in, place_of, remarks_on
from replays.jobs.runner import run_here
from replays.models.imports import ImportResult, Upload
from replays.models.jobs import Job
from replays.web.base import Visit, find, page
from replays.web.games.sheet_views import SheetViews
from replays.web.games.upload_forms import MOST_LEFT_BEHIND, LeftBehindForm, PreviewForm, UndoForm, UploadForm
from replays.web.namesakes import shared_name_keys

FIRST_ENTRIES, FIRST_FLAGGED = 5, 10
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


@page(get=Role.RECORDER, post=Role.RECORDER)
def club_uploads(visit: Visit) -> HttpResponse:
    club = visit.club
    if visit.accepts(form := visit.form(UploadForm)):
        with visit.saving(form):
            file, name, encoding = form.content()
            # Where players share a name, the file may need to be told which of them it means. A preview asks that.
            dry_run = form.cleaned_data["dry_run"] or bool(shared_name_keys(club))
            plan = Plan(name, dry_run, ImportOptions(encoding=encoding), is_preview=True)
            return redirect("upload", club.slug, start_import(club, visit.actor, file, plan).public_id)
    found = visit.paged(imports_of(club).exclude(summary__has_key="followed_by"))
    uploads, limit = [(job, _tally(job)) for job in found.rows], settings.MAX_IMPORT_BYTES
    return visit.show(
        "uploads/list.html", form=form, page=found, uploads=uploads, limit=limit, sheet_limit=MAX_FILE_BYTES
    )


@page(get=Role.RECORDER, post=Role.RECORDER)
def one_upload(visit: Visit, job_id: str) -> HttpResponse:
    """The report on an import. That of a preview also has the form that answers its questions or confirms it."""
    job, actor = find(imports_of(visit.club), job_id), visit.actor
    # A preview that has been answered leads to what came of it, so that a second tap does no harm.
    if following := job.summary.get("followed_by"):
        return redirect("upload", visit.club.slug, following)
    if visit.accepts(form := visit.form(PreviewForm, job=job)):
        with visit.saving(form):
            return _follow(visit, job, form)
    query, is_own = visit.query(ResultQuery), job.params["actor"] == actor.key
    if job.is_over:
        is_kept = job.status != Job.Status.CANCELLED and Upload.objects.filter(job=job).exists()
        is_open = is_kept and (is_own or actor.can(Role.OWNER))
        found = visit.paged(results_of(job, query), ["number"], 0 if visit.GET else FIRST_ENTRIES)
        if is_open:
            sheet = SheetViews(job)
            visit.context |= {"tables": sheet.tables(), "encoding": sheet.encoding()}
        visit.context |= _summary(job) | {
            "is_open": is_open,
            "query": query,
            "totals": visit.numbered(results.totals_of(job)),
            "page": found,
            "results": _entries(found.rows),
            "can_void": actor.can(Role.REFEREE),
            "can_undo": actor.can(Role.REFEREE) and changes_by(job).exists(),
        }
    return visit.show("uploads/report.html", form=form, job=job, can_cancel=is_own or actor.can(Role.REFEREE))


def _follow(visit: Visit, job: Job, form: PreviewForm) -> HttpResponse:
    sheet = SheetViews(job)
    mapping = sheet.changed(visit.POST)
    # What is stored must be what was shown, so changed answers get a preview of their own.
    is_confirmed = "confirm" in visit.POST and form.options == form.before and not mapping
    options = form.options
    if mapping:  # Other rows may now have changed or gone, so that is asked again.
        chosen = "" if sheet.moves_sheets(mapping) else options.sheet
        options = replace(options, sheet=chosen, changed=None, gone=None, alike=None)
    # The form has every setting, so one that was cleared there must not live on in the mapping.
    mapping = (mapping := mapping or form.plan.mapping) and SheetMapping(tables=mapping.tables, digest=mapping.digest)
    plan = Plan(form.plan.name, not is_confirmed, options, form.matches, mapping, is_preview=True)
    is_quick = plan.dry_run and 0 < sheet.line_count <= QUICK_LINES and (job.total or 0) <= QUICK_BYTES
    try:
        following = follow_preview(job, visit.actor, plan, here=is_quick)
    except Conflict as expired:
        visit.refuse(expired)
        return redirect("uploads", visit.club.slug)
    if is_quick:
        run_here(following)
    return redirect("upload", visit.club.slug, following.public_id)


def _summary(job: Job) -> dict[str, Any]:
    counts, flagged = counts_of(job), results_of(job, ResultQuery(flagged=True))
    return {
        "tally": _tally(job),
        "counts": counts,
        "has_changes": job.status == Job.Status.DONE and bool(counts.created or counts.corrected or counts.gone),
        "sources": [file.source for file in files_of(job) if file.source],
        "has_sheets": bool(files_of(job)),
        "questions": results.questions_of(job),
        "is_undecided": job.error == NEEDS_ANSWERS,
        "readings": results.readings_of(job),
        "ranking_warning": results.ranking_warning(job),
        "flagged_count": flagged.count(),
        "first_flagged": _entries(flagged.order_by("number")[:FIRST_FLAGGED]),
        "totals_are_cut": len(job.summary.get("players", ())) >= results.MOST_TOTALS,
        "totals_agree": results.agrees_with_sheets(job),
        "left_behind": [(result.game_id, game_in(result)) for result in left_behind(job)[:FIRST_FLAGGED]],
    }


@page(get=Role.REFEREE, post=Role.REFEREE)
def undo(visit: Visit, job_id: str) -> HttpResponse:
    """Undoes an import, or with `?left_behind` voids the earlier ones that it replaced."""
    job, is_for_left_behind = find(imports_of(visit.club), job_id), "left_behind" in visit.GET
    form = visit.form(LeftBehindForm, job=job) if is_for_left_behind else visit.form(UndoForm)
    if visit.accepts(form):
        with visit.saving(form):
            reason = form.cleaned_data["reason"]
            if is_for_left_behind:
                count = void_left_behind(job, visit.actor, reason=reason, only=form.cleaned_data["games"])
                message = _("Games voided: %(count)d.")
            else:
                count = void_import(job, visit.actor, reason=reason, keep_changed="keep_changed" in visit.POST)
                message = _("The import is undone. Games voided: %(count)d.")
            return visit.done(message % {"count": count}, "upload", visit.club.slug, job_id)
    kept = [] if is_for_left_behind else overtaken(job)
    visit.context["kept"] = [(result.game_id, game_in(result)) for result in kept[:MOST_LEFT_BEHIND]]
    return visit.show(
        "uploads/undo.html", form=form, job=job, counts=counts_of(job), is_for_left_behind=is_for_left_behind
    )


@page(post=Role.RECORDER)
def cancel(visit: Visit, job_id: str) -> HttpResponse:
    with visit.acting():
        is_cancelled = cancel_import(find(imports_of(visit.club), job_id), visit.actor).status == Job.Status.CANCELLED
        visit.tell(_("The upload is cancelled. What was stored stays.") if is_cancelled else _("It had already ended."))
    return redirect("upload", visit.club.slug, job_id)


def _entries(rows: Iterable[ImportResult]) -> list[dict[str, Any]]:
    rows = list(rows)
    void = {key for key, game in results.show_as_held(rows).items() if game.state == Game.State.VOID}
    return [
        {
            "result": result,
            "kind": ENTRY_NAMES.get(result.type),
            "place": place_of(result),
            "players": list(zip_longest(result.players, result.totals)),
            "remarks": remarks_on(result),
            "is_void": result.game_id in void,
        }
        for result in rows
    ]


def _tally(job: Job) -> list[tuple[str, object, int]]:
    """Each status that some entry has, with its name and count."""
    counts, names = counts_of(job), dict(ImportResult.Status.choices)
    if job.params["dry_run"]:
        names[ImportResult.Status.CREATED] = _("Would be added")
    return [(status, name, getattr(counts, status)) for status, name in names.items() if getattr(counts, status)]
