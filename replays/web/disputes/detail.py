"""One dispute: its page with the steps that the reader may take, and its printed verdict."""

from contextlib import suppress
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.functional import cached_property
from django.utils.translation import gettext_lazy as _

from games import engine
from games.archive.contents import Content, content_of
from games.common.limits import record_limits
from games.common.problems import BadRequest, Forbidden, Problem
from games.disputes import discussion
from games.disputes.assessments import Assessment, proposal_of, propose
from games.disputes.history import Kind, check_turn, current_assessment, find_dispute
from games.disputes.notices import mark_read
from games.disputes.photos import photo_response
from games.disputes.rulings import RulingInForce, Terms, preview_ruling, rule, rulings_in_force
from games.models import Club, Dispute, Role
from replays.web.base import ClubPage
from replays.web.disputes import forms
from replays.web.disputes.correction_form import asks_deals
from replays.web.disputes.exhibits import exhibit_of
from replays.web.disputes.timeline import net_adjustments, timeline_of
from replays.web.forms import report
from replays.web.middleware import as_problem

_STEPS = {
    "comment": (forms.CommentForm, _("Your comment was added.")),
    "rule": (forms.RulingForm, _("The ruling is on record.")),
    "withdraw": (forms.WithdrawalForm, _("The dispute was withdrawn.")),
    "reopen": (forms.ReopeningForm, _("The dispute is open again.")),
    "refresh": (forms.RefreshForm, _("The dispute is now about the current revision.")),
}


class DisputePage(ClubPage):
    role = Role.VIEWER
    section = "disputes"
    dispute: Dispute

    def find_club(self) -> Club:
        self.dispute = find_dispute(self.kwargs["dispute_id"])
        return self.dispute.club

    @cached_property
    def content(self) -> Content:
        return content_of(self.dispute.game, self.dispute.revision_number)

    @cached_property
    def assessment(self) -> Assessment:
        found = current_assessment(self.dispute)
        if (stored := found.proposal) and self.dispute.state == Dispute.State.OPEN:
            # A referee must see what the proposal would do now, not what an older release made of it.
            with suppress(Problem, engine.Unreadable):
                found.proposal = propose(self.content, found.hand, stored.correction, stored.added_hands)
        return found

    @cached_property
    def in_force(self) -> list[RulingInForce]:
        return rulings_in_force(self.dispute)

    @property
    def record(self) -> engine.Record:
        return self.content.shown_record

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        dispute, found, record = self.dispute, self.assessment, self.record
        history, in_force = timeline_of(dispute, self.in_force)
        mark_read(self.actor.user, [shown.event for shown in history])
        decision = [shown for shown in history if shown.ruling][-1] if dispute.state == Dispute.State.RULED else None
        return super().get_context_data(
            dispute=dispute,
            game=dispute.game,
            assessment=found,
            exhibit=exhibit_of(record, found.hand, found.move),
            record=record,
            names=record.players,
            history=history,
            decision=decision,
            earlier=[shown for shown in in_force if shown is not decision],
            has_correction=any(each.edits for each in self.in_force),
            net_adjustments=net_adjustments(in_force),
            **kwargs,
        )


class DisputeDetailPage(DisputePage):
    template_name = "disputes/detail.html"

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return self.show({})

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        step = request.POST.get("step", "")
        if step not in _STEPS:
            raise BadRequest("unknown_step", _("That cannot be done to a dispute."))
        if step == "rule":
            self.actor.require(Role.REFEREE)
        form, status = self.form(step, request.POST, request.FILES), 400
        try:
            if form.is_valid():
                return (step == "rule" and self.preview(form)) or self.take(step, form)
        except Forbidden:
            raise
        except (Problem, engine.Unreadable) as error:
            report(form, error)
            status = as_problem(error).status
        # Reload: the step may have failed because the dispute changed during this request.
        self.find_club()
        for cached in ("assessment", "content", "in_force"):
            vars(self).pop(cached, None)
        return self.show({step: form}, status=status, refused=form)

    def take(self, step: str, form: Any) -> HttpResponse:
        dispute, actor, given = self.dispute, self.actor, form.cleaned_data
        match step:
            case "comment":
                text, record = given["log"].encode(), self.record
                log = engine.read_hand(text, record.rules, record_limits(), record.seating) if text else None
                discussion.comment_once(dispute, actor, **given | {"log": log})
            case "rule":
                rule(dispute, actor, reason=given["reason"], version=given["version"], **form.terms())
            case "withdraw":
                discussion.withdraw(dispute, actor, **given)
            case "reopen":
                discussion.reopen(dispute, actor, **given)
            case "refresh":
                discussion.refresh(dispute, actor, **given)
        messages.success(self.request, _STEPS[step][1])
        return redirect("dispute", dispute.public_id)

    def preview(self, form: forms.RulingForm) -> HttpResponse | None:
        """When asked for, and before a ruling undoes a correction or moves other hands' payments unseen."""
        check_turn(self.dispute, Kind.RULED)
        terms, hand, proposal = Terms(**form.terms()), self.dispute.hand, self.assessment.proposal
        edited = preview_ruling(self.dispute, terms)
        digest, is_asked = edited.digest, "preview" in self.request.POST
        is_seen = form.cleaned_data["reviewed"] in ("", digest) or (proposal and proposal.effect == edited.effect)
        undoes = any(isinstance(edit, engine.Revert) for edit in edited.edits)
        moves_others = edited.next_game or any(each.hand != hand for each in edited.effect.hands)
        if not is_asked and (is_seen or not (undoes or moves_others)):
            return None
        preview = proposal_of(edited, hand) if terms.outcome == Dispute.Outcome.CORRECTED else edited
        return self.show({"rule": form}, preview=preview, reviewed=digest, must_review=not is_asked)

    def form(self, step: str, data: Any = None, files: Any = None) -> Any:
        if step != "rule":
            return _STEPS[step][0](data, files, auto_id=f"{step}_%s")
        others = sum(each.event.dispute_id != self.dispute.pk for each in self.in_force)
        return forms.RulingForm(
            data, auto_id="rule_%s", content=self.content, assessment=self.assessment, others=others
        )

    def show(self, sent: dict[str, Any], status: int = 200, **more: Any) -> HttpResponse:
        shown = {step: sent.get(step) or self.form(step) for step in _STEPS}
        dispute, can_steer = self.dispute, discussion.can_steer(self.dispute, self.actor)
        can_rule = self.actor.can(Role.REFEREE) and dispute.state == Dispute.State.OPEN and not dispute.is_outdated
        asks = can_rule and asks_deals(self.content, dispute.hand)
        context = self.get_context_data(forms=shown, can_rule=can_rule, can_steer=can_steer, asks_deals=asks, **more)
        return self.render_to_response(context, status=status)


class PrintedVerdict(DisputePage):
    template_name = "disputes/verdict.html"


class PhotoDownload(DisputePage):
    write_role = Role.REFEREE

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return photo_response(request, self.dispute, self.kwargs["photo_id"])

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        discussion.remove_photo(self.dispute, self.actor, self.kwargs["photo_id"])
        return redirect("dispute", self.dispute.public_id)
