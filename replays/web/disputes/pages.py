"""A club's disputes, opening one, and its page with the steps that the reader may take."""

from contextlib import suppress
from typing import Annotated, Any

from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _
from msgspec import Meta, Struct

from games import engine
from games.archive.contents import content_of, seated_players
from games.clubs.access import Actor
from games.common.problems import BadRequest, Problem
from games.disputes import discussion
from games.disputes.assessments import assess, proposal_of, propose
from games.disputes.history import (
    ORDER,
    DisputeQuery,
    Kind,
    check_turn,
    current_assessment,
    find_dispute,
    find_disputes,
)
from games.disputes.notices import mark_read, unread_disputes
from games.disputes.photos import photo_response
from games.disputes.rulings import Terms, preview_ruling, rule, rulings_in_force
from games.models import Dispute, Game, Role
from replays.web.base import Visit, page
from replays.web.disputes import forms
from replays.web.disputes.correction_form import asks_deals, hand_from
from replays.web.disputes.exhibits import exhibit_of, net_adjustments, timeline_of

_STEPS = {
    "comment": (forms.CommentForm, _("Your comment was added.")),
    "rule": (forms.RulingForm, _("The ruling is on record.")),
    "withdraw": (forms.WithdrawalForm, _("The dispute was withdrawn.")),
    "reopen": (forms.ReopeningForm, _("The dispute is open again.")),
    "refresh": (forms.RefreshForm, _("The dispute is now about the current revision.")),
}


class Place(Struct):
    """Hands and moves count from 1. Move 0, the deal in the replay viewer, means the whole hand."""

    hand: Annotated[int, Meta(ge=1)] | None = None
    move: Annotated[int, Meta(ge=0)] = 0


@page(get=Role.VIEWER, section="disputes")
def club_disputes(visit: Visit) -> HttpResponse:
    query = visit.query(DisputeQuery)
    found = visit.paged(find_disputes(visit.club, query), ORDER)
    players = seated_players(dispute.game for dispute in found.rows)
    rows = [(dispute, players[dispute.game_id]) for dispute in found.rows]
    unread = unread_disputes(visit.actor.user).filter(club=visit.club).select_related("game").order_by("pk")
    return visit.show(
        "disputes/list.html", unread=unread, query=query, page=found, rows=rows, states=Dispute.State.choices
    )


@page(get=Role.VIEWER, post=Role.VIEWER, section="disputes")
def new_dispute(visit: Visit, game: Game) -> HttpResponse:
    place = visit.query(Place)
    discussion.require_disputable(game)
    content = content_of(game)
    record, number = content.shown_record, 1 if game.evidence == "totals" else place.hand
    visit.context |= {"record": record, "names": record.players}
    if number is None and not visit.is_post:
        return visit.show("disputes/choose.html", hands=content.verdict.hands)
    found = assess(content, (number or 0) - 1, place.move - 1 if place.move else None)
    if visit.accepts(form := visit.form(forms.OpeningForm, record=record, index=found.hand, move=found.move)):
        with visit.saving(form):
            given = form.cleaned_data
            about: dict[str, Any] = {"hand": found.hand, "move": form.chosen_move, "base_revision": given["revision"]}
            about["correction"] = form.corrected_hand()
            if "preview" not in visit.POST:
                opened = discussion.open_once(
                    game, visit.actor, statement=given["statement"], photos=given["photos"], **about
                )
                message = _("The dispute is open. Members can comment, and a referee will rule on it.")
                return visit.done(message, "dispute", opened.public_id)
            visit.context["preview"] = discussion.preview_dispute(game, **about).proposal
    return visit.show(
        "disputes/new.html", form=form, assessment=found, exhibit=exhibit_of(record, found.hand, found.move)
    )


class DisputeCase:
    """A dispute as it stands, with the revision that it is about."""

    def __init__(self, dispute: Dispute, actor: Actor) -> None:
        self.dispute, self.content = dispute, content_of(dispute.game, dispute.revision_number)
        self.record, self.in_force = self.content.shown_record, rulings_in_force(dispute)
        self.assessment = found = current_assessment(dispute)
        is_open = dispute.state == Dispute.State.OPEN
        self.can_rule = is_open and actor.can(Role.REFEREE) and not dispute.is_outdated
        if is_open and (stored := found.proposal):
            # A referee must see what the proposal would do now, not what an older release made of it.
            with suppress(Problem, engine.Unreadable):
                found.proposal = propose(self.content, found.hand, stored.correction, stored.added_hands)

    def form(self, step: str, *sent: Any) -> Any:
        if step != "rule":
            return _STEPS[step][0](*sent, auto_id=f"{step}_%s")
        others = sum(each.event.dispute_id != self.dispute.pk for each in self.in_force)
        return forms.RulingForm(
            *sent, auto_id="rule_%s", content=self.content, assessment=self.assessment, others=others
        )


@page(get=Role.VIEWER, post=Role.VIEWER, section="disputes")
def one_dispute(visit: Visit, dispute: Dispute) -> HttpResponse:
    case, step = DisputeCase(dispute, visit.actor), visit.POST.get("step", "")
    if not visit.is_post:
        return _show_steps(visit, case, {})
    if step not in _STEPS:
        raise BadRequest("unknown_step", _("That cannot be done to a dispute."))
    if step == "rule":
        visit.actor.require(Role.REFEREE)
    if visit.accepts(form := case.form(step, visit.POST, visit.request.FILES)):
        with visit.saving(form):
            if step == "rule" and (preview := _preview(case, form, is_asked="preview" in visit.POST)):
                return _show_steps(visit, case, {step: form}, **preview)
            _take(step, form, case, visit.actor)
            return visit.done(_STEPS[step][1], "dispute", dispute.public_id)
    # Read again: the step may have failed because the dispute changed during this request.
    return _show_steps(visit, DisputeCase(find_dispute(dispute.public_id), visit.actor), {step: form}, refused=form)


def _take(step: str, form: Any, case: DisputeCase, actor: Actor) -> None:
    dispute, record, given = case.dispute, case.record, form.cleaned_data
    match step:
        case "comment":
            log = hand_from(given["log"].encode(), record) if given["log"] else None
            discussion.comment_once(dispute, actor, **given | {"log": log})
        case "rule":
            rule(dispute, actor, reason=given["reason"], version=given["version"], **form.terms())
        case "withdraw":
            discussion.withdraw(dispute, actor, **given)
        case "reopen":
            discussion.reopen(dispute, actor, **given)
        case "refresh":
            discussion.refresh(dispute, actor, **given)


def _preview(case: DisputeCase, form: forms.RulingForm, *, is_asked: bool) -> dict[str, Any] | None:
    """When asked for, and before a ruling undoes a correction or moves other hands' payments unseen."""
    check_turn(case.dispute, Kind.RULED)
    terms, hand, proposal = Terms(**form.terms()), case.dispute.hand, case.assessment.proposal
    edited = preview_ruling(case.dispute, terms)
    is_seen = form.cleaned_data["reviewed"] in ("", edited.digest) or (proposal and proposal.effect == edited.effect)
    undoes = any(isinstance(edit, engine.Revert) for edit in edited.edits)
    moves_others = edited.next_game or any(each.hand != hand for each in edited.effect.hands)
    if not is_asked and (is_seen or not (undoes or moves_others)):
        return None
    preview = proposal_of(edited, hand) if terms.outcome == Dispute.Outcome.CORRECTED else edited
    return {"preview": preview, "reviewed": edited.digest, "must_review": not is_asked}


def _show_steps(visit: Visit, case: DisputeCase, sent: dict[str, Any], **context: Any) -> HttpResponse:
    context["forms"] = {step: sent.get(step) or case.form(step) for step in _STEPS}
    context["can_steer"] = discussion.can_steer(case.dispute, visit.actor)
    context["asks_deals"] = case.can_rule and asks_deals(case.content, case.dispute.hand)
    return _show(visit, "disputes/detail.html", case, can_rule=case.can_rule, **context)


def _show(visit: Visit, template: str, case: DisputeCase, **context: Any) -> HttpResponse:
    dispute, found, record = case.dispute, case.assessment, case.record
    history, in_force = timeline_of(dispute, case.in_force)
    mark_read(visit.actor.user, [shown.event for shown in history])
    decision = [shown for shown in history if shown.ruling][-1] if dispute.state == Dispute.State.RULED else None
    return visit.show(
        template,
        dispute=dispute,
        game=dispute.game,
        assessment=found,
        exhibit=exhibit_of(record, found.hand, found.move),
        record=record,
        names=record.players,
        history=history,
        decision=decision,
        earlier=[shown for shown in in_force if shown is not decision],
        has_correction=any(each.edits for each in case.in_force),
        net_adjustments=net_adjustments(in_force),
        **context,
    )


@page(get=Role.VIEWER, section="disputes")
def printed_verdict(visit: Visit, dispute: Dispute) -> HttpResponse:
    return _show(visit, "disputes/verdict.html", DisputeCase(dispute, visit.actor))


@page(get=Role.VIEWER, post=Role.REFEREE)
def photo(visit: Visit, dispute: Dispute, photo_id: str) -> HttpResponse:
    """A POST removes it."""
    if not visit.is_post:
        return photo_response(visit.request, dispute, photo_id)
    discussion.remove_photo(dispute, visit.actor, photo_id)
    return redirect("dispute", dispute.public_id)
