"""One dispute: its page with the steps that the reader may take, and its printed verdict."""

from contextlib import suppress
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.functional import cached_property
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from games import engine
from games.archive.contents import content_of
from games.archive.hand_corrections import free_deals
from games.common.limits import record_limits
from games.common.problems import BadRequest, Forbidden, Problem
from games.disputes import discussion
from games.disputes.assessments import Assessment
from games.disputes.consequences import uncorrected_record
from games.disputes.discussion import comment_once
from games.disputes.history import current_assessment, find_dispute
from games.disputes.notices import mark_read
from games.disputes.photos import photo_response
from games.disputes.rulings import preview_correction, rule
from games.models import Club, Dispute, Role
from replays.web.base import ClubPage
from replays.web.disputes import forms
from replays.web.disputes.exhibits import exhibit_of
from replays.web.disputes.timeline import net_adjustments, timeline_of
from replays.web.forms import report
from replays.web.middleware import as_problem

_SUCCESS_MESSAGES = {
    "comment": gettext_lazy("Your comment was added."),
    "rule": gettext_lazy("The ruling is on record."),
    "withdraw": gettext_lazy("The dispute was withdrawn."),
    "reopen": gettext_lazy("The dispute is open again."),
    "refresh": gettext_lazy("The dispute is now about the current revision."),
}
_PLAIN_FORMS = {
    "comment": forms.CommentForm,
    "withdraw": forms.WithdrawalForm,
    "reopen": forms.ReopeningForm,
    "refresh": forms.RefreshForm,
}


class DisputePage(ClubPage):
    role = Role.VIEWER
    section = "disputes"
    dispute: Dispute

    def find_club(self) -> Club:
        self.dispute = find_dispute(self.kwargs["dispute_id"])
        return self.dispute.club

    @cached_property
    def record(self) -> engine.Record:
        return content_of(self.dispute.game, self.assessment.revision).record

    @cached_property
    def assessment(self) -> Assessment:
        dispute, found = self.dispute, current_assessment(self.dispute)
        if found.proposal and found.engine != engine.VERSION and dispute.state == Dispute.State.OPEN:
            # A referee must see what the proposal would do now, not what an older release made of it.
            with suppress(Problem, engine.Unreadable):
                found.proposal = preview_correction(dispute, None)
        return found

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        dispute, found = self.dispute, self.assessment
        history = timeline_of(dispute)
        mark_read(self.actor.user, [entry.event for entry in history])
        rulings = [entry for entry in history if entry.ruling]
        decision = rulings[-1] if dispute.state == Dispute.State.RULED else None
        return super().get_context_data(
            dispute=dispute,
            game=dispute.game,
            assessment=found,
            exhibit=exhibit_of(self.record, found.hand, found.move),
            record=self.record,
            names=self.record.players,
            history=history,
            decision=decision,
            earlier=[entry for entry in rulings if entry.consequence and entry is not decision],
            net_adjustments=net_adjustments(rulings),
            **kwargs,
        )


class DisputeDetail(DisputePage):
    template_name = "disputes/detail.html"

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return self.show({})

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        step = request.POST.get("step", "")
        if step not in _SUCCESS_MESSAGES:
            raise BadRequest("unknown_step", _("That cannot be done to a dispute."))
        if step == "rule":
            self.actor.require(Role.REFEREE)
        form, status = self.form(step, request.POST, request.FILES), 400
        try:
            if form.is_valid():
                return self.preview(form) if step == "rule" and "preview" in request.POST else self.take(step, form)
        except Forbidden:
            raise
        except (Problem, engine.Unreadable) as error:
            report(form, error)
            status = as_problem(error).status
        # Reload: the step may have failed because the dispute changed during this request.
        self.find_club()
        vars(self).pop("assessment", None)
        vars(self).pop("record", None)
        return self.show({step: form}, status=status, refused=form)

    def take(self, step: str, form: Any) -> HttpResponse:
        dispute, actor, given = self.dispute, self.actor, form.cleaned_data
        match step:
            case "comment":
                log = engine.read_hand(given["log"].encode(), self.record.variant, record_limits()) if given["log"] else None
                comment_once(dispute, actor, text=given["text"], photos=given["photos"], log=log)
            case "rule":
                terms = {name: given[name] for name in ("reason", "points", "replaces_earlier", "version")}
                terms |= {"correction": form.corrected_hand(), "keep_deals": form.keep_deals}
                rule(dispute, actor, Dispute.Outcome(given["outcome"]), **terms)
            case "withdraw":
                discussion.withdraw(dispute, actor, given["reason"], version=given["version"])
            case "reopen":
                discussion.reopen(dispute, actor, given["reason"], hand=form.chosen_hand, version=given["version"])
            case "refresh":
                discussion.refresh(dispute, actor, hand=form.chosen_hand, version=given["version"])
        messages.success(self.request, _SUCCESS_MESSAGES[step])
        return redirect("dispute", dispute.public_id)

    def preview(self, form: forms.RulingForm) -> HttpResponse:
        replaces_earlier = form.cleaned_data["replaces_earlier"]
        proposal = preview_correction(
            self.dispute, form.corrected_hand(), keep_deals=form.keep_deals, replaces_earlier=replaces_earlier
        )
        return self.show({"rule": form}, preview=proposal)

    def form(self, step: str, data: Any = None, files: Any = None) -> Any:
        if step in _PLAIN_FORMS:
            return _PLAIN_FORMS[step](data, files, auto_id=f"{step}_%s")
        found = self.assessment
        form = forms.RulingForm(data, auto_id="rule_%s", record=self.record, index=found.hand, move=found.move)
        if found.proposal:
            form.offer_no_correction(_("As proposed"))
        return form

    def show(self, sent: dict[str, Any], status: int = 200, **more: Any) -> HttpResponse:
        shown = {step: sent.get(step) or self.form(step) for step in _SUCCESS_MESSAGES}
        dispute, actor = self.dispute, self.actor
        can_rule = actor.can(Role.REFEREE) and dispute.state == Dispute.State.OPEN and not dispute.is_outdated
        if can_rule:
            free_now = free_deals(self.record, dispute.hand)
            free_at_first = free_deals(uncorrected_record(dispute), dispute.hand)
            # If an earlier ruling kept the deals, one that replaces it starts from the same choice.
            shown["rule"].initial["later_deals"] = "keep" if free_at_first > free_now else "follow"
            more["asks_deals"] = bool(free_now or free_at_first)
        context = self.get_context_data(
            forms=shown, can_rule=can_rule, can_steer=discussion.can_steer(dispute, actor), **more
        )
        return self.render_to_response(context, status=status)


class PrintedVerdict(DisputePage):
    template_name = "disputes/verdict.html"


class PhotoFile(DisputePage):
    write_role = Role.REFEREE

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return photo_response(request, self.dispute, self.kwargs["photo_id"])

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        discussion.remove_photo(self.dispute, self.actor, self.kwargs["photo_id"])
        return redirect("dispute", self.dispute.public_id)
