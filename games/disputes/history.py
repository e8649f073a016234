"""Finding disputes, and reading and extending their history of events."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated

from django.db.models import Prefetch, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from msgspec import Meta, Struct

from games import engine
from games.archive.storage import lock_game
from games.clubs.access import Actor
from games.clubs.changes import log_change
from games.common.images import Photo
from games.common.problems import Conflict, NotFound
from games.disputes.assessments import Assessment
from games.disputes.notices import notify
from games.disputes.photos import attach_photos
from games.engine import BySeat, Effect
from games.models import Adjustment, Change, Club, Dispute, DisputeEvent, DisputePhoto
from games.models.blobs import pack, unpack

Kind, State = DisputeEvent.Kind, Dispute.State

# Newest first. An imported dispute keeps the time that it was opened.
ORDER = ("-created_at", "-pk")
# The events that set the dispute's assessment. A comment has one only for its move log.
ASSESSED = (Kind.OPENED, Kind.REFRESHED, Kind.REOPENED)
_STATE_AFTER = dict.fromkeys(ASSESSED, State.OPEN) | {Kind.RULED: State.RULED, Kind.WITHDRAWN: State.WITHDRAWN}


class Ruling(Struct, kw_only=True):
    """What a referee decided about a revision. It makes a new one if it corrects the game or undoes a correction."""

    outcome: Dispute.Outcome
    revision: int
    new_revision: Annotated[int | None, Meta(description="The revision that the ruling made.")] = None
    new_digest: str | None = None
    effect: Annotated[Effect | None, Meta(description="What that revision did to each seat.")] = None
    points: Annotated[BySeat | None, Meta(description="`adjusted`: each seat's bonus or penalty.")] = None
    replaces_earlier: Annotated[bool, Meta(description="It undid the hand's rulings in force.")] = False
    voided_game: Annotated[bool | None, Meta(description="`voided`: false if the game was void already.")] = None


@dataclass(frozen=True, slots=True)
class EventContent:
    """The content of an event, without its author and time."""

    kind: DisputeEvent.Kind
    text: str
    assessment: Assessment | None = None
    ruling: Ruling | None = None
    photos: Sequence[Photo] = ()

    @property
    def data(self) -> bytes:
        held = self.assessment or self.ruling
        return pack(engine.dump(held)) if held else b""


class DisputeQuery(Struct):
    state: Dispute.State | None = None
    game: Annotated[str, Meta(description="A game's id.")] | None = None


def find_disputes(club: Club, query: DisputeQuery) -> QuerySet[Dispute]:
    disputes = club.disputes.select_related("game")
    if query.state:
        disputes = disputes.filter(state=query.state)
    if query.game:
        disputes = disputes.filter(game__public_id=query.game)
    return disputes


def find_dispute(public_id: str) -> Dispute:
    try:
        dispute = Dispute.objects.select_related("game__club").get(public_id=public_id)
    except Dispute.DoesNotExist:
        raise NotFound() from None
    dispute.club = dispute.game.club
    return dispute


def assessment_in(event: DisputeEvent) -> Assessment | None:
    return engine.load(unpack(event.data), Assessment) if event.data and event.kind != Kind.RULED else None


def ruling_in(event: DisputeEvent) -> Ruling | None:
    return engine.load(unpack(event.data), Ruling) if event.kind == Kind.RULED else None


def history_of(*disputes: Dispute) -> QuerySet[DisputeEvent]:
    adjustments = Adjustment.objects.select_related("player__counts_as", "game__meet").order_by("pk")
    photos = Prefetch("photos", DisputePhoto.objects.defer("data"))
    events = DisputeEvent.objects.filter(dispute__in=disputes).select_related("dispute__game")
    return events.prefetch_related(Prefetch("adjustments", adjustments), photos).order_by("pk")


def rulings_of(disputes: Sequence[Dispute]) -> list[tuple[DisputeEvent, Ruling]]:
    """Oldest first."""
    events = history_of(*disputes).filter(kind=Kind.RULED).order_by("created_at", "pk")
    return [(event, ruling) for event in events if (ruling := ruling_in(event))]


def current_assessment(dispute: Dispute) -> Assessment:
    event = dispute.events.filter(kind__in=ASSESSED, version__lte=dispute.version).latest("version")
    return engine.load(unpack(event.data), Assessment)


def lock_dispute(dispute: Dispute, kind: DisputeEvent.Kind, version: int | None = None) -> None:
    """Take the club's lock, read the dispute again, and refuse an event that cannot come next."""
    game = dispute.game
    lock_game(game)
    dispute.refresh_from_db()
    dispute.game, dispute.club = game, game.club
    check_turn(dispute, kind)
    if version not in (None, dispute.version):
        detail = _("This dispute has changed since you read it. Read it again first.")
        raise Conflict("dispute_changed", detail, version=dispute.version)


def check_turn(dispute: Dispute, kind: DisputeEvent.Kind) -> None:
    if kind == Kind.COMMENTED or (dispute.state == State.OPEN) != (kind == Kind.REOPENED):
        return
    if dispute.state == State.OPEN:
        raise Conflict("dispute_open", _("This dispute is already open."))
    if dispute.state == State.RULED:
        raise Conflict("dispute_ruled", _("A referee has already ruled on this dispute. It must be reopened first."))
    raise Conflict("dispute_withdrawn", _("This dispute was withdrawn. It must be reopened first."))


def advance(dispute: Dispute, step: EventContent) -> None:
    """Update the dispute's fields for this step, without saving them."""
    if step.kind == Kind.COMMENTED:
        return
    dispute.version += 1
    dispute.state = _STATE_AFTER[step.kind]
    dispute.outcome = step.ruling.outcome if step.ruling else ""
    if found := step.assessment:
        dispute.revision_number, dispute.hand, dispute.move = found.revision, found.hand, found.move


def event_for(dispute: Dispute, step: EventContent, author: str, time: datetime) -> DisputeEvent:
    """An unsaved row for the step that the dispute has just advanced by."""
    return DisputeEvent(
        dispute=dispute,
        kind=step.kind,
        version=dispute.version,
        text=step.text,
        data=step.data,
        author=author,
        created_at=time,
    )


def add_event(dispute: Dispute, actor: Actor, step: EventContent) -> DisputeEvent:
    """The caller holds the club's lock."""
    advance(dispute, step)
    dispute.save()
    event = event_for(dispute, step, actor.name, dispute.created_at if step.kind == Kind.OPENED else timezone.now())
    event.save()
    attach_photos(event, step.photos)
    notify(event, actor)
    log_change(dispute.club, Change.Kind.DISPUTE, step.kind, dispute.public_id, author=actor.name)
    return event
