"""Sending what is due, signed by the Standard Webhooks scheme.

Each webhook is served by a thread of its own, so a slow receiver holds up no worker. Its position moves only after the
receiver has accepted the message, so a worker that dies causes a repeat and no loss. A message holds rows of the feed
and nothing of their subjects, so it can show no tile of a sealed game.
"""

import logging
import threading
import time
from dataclasses import dataclass
from datetime import datetime, timedelta

import msgspec
from django.conf import settings
from django.db import connection, transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone
from standardwebhooks import Webhook as Signer

from games.clubs.feed import ChangeOut, FeedPosition
from replays.jobs import leases
from replays.models.webhooks import Delivery, DeliveryOutcome, DisabledReason, Webhook
from replays.webhooks import transport
from replays.webhooks.subscriptions import switch_off_with_tokens, with_ended_token

logger = logging.getLogger(__name__)

BATCH_CHANGES = 100
MAX_THREADS = 64
# A webhook with a long backlog gives up its thread after this long.
TURN_SECONDS = 10
LONGEST_BACKOFF_SECONDS = 4 * 3600
LONGEST_RETRY_AFTER_SECONDS = 24 * 3600
DELIVERIES_KEPT = 100

_free_threads = threading.BoundedSemaphore(MAX_THREADS)


@dataclass(frozen=True)
class Payload:
    id: str
    body: bytes
    # Its row in the log, still without an outcome.
    delivery: Delivery

    def headers(self, secret: str) -> dict[str, str]:
        now = timezone.now()
        return {
            "Content-Type": "application/json",
            "User-Agent": "Zongyang-Records",
            "webhook-id": self.id,
            "webhook-timestamp": str(int(now.timestamp())),
            "webhook-signature": Signer(secret).sign(self.id, now, self.body),
        }


def has_work() -> bool:
    """It is asked every second, and most servers have no webhook."""
    every = Webhook.objects.all()
    return every.exists() and any(
        rows.exists() for rows in (_due(), with_ended_token(every), leases.from_the_future(every))
    )


def start_deliveries() -> list[threading.Thread]:
    """Returns at once. Those who have waited longest go first, and any that get no thread wait for the next sweep."""
    switch_off_with_tokens(Webhook.objects.all())
    leases.from_the_future(Webhook.objects.all()).update(free_at=leases.expiry(), retry_at=None)
    due = _due().order_by("free_at").values_list("pk", flat=True)[:MAX_THREADS]
    threads = [threading.Thread(target=_serve, args=[pk], name="webhook", daemon=True) for pk in due]
    for thread in threads:
        thread.start()
    return threads


def _due() -> QuerySet[Webhook]:
    """Those with something to send now, and nobody sending it."""
    has_paused = Q(retry_at=None) | Q(retry_at__lte=timezone.now())
    has_changes = Q(has_paused, disabled_reason="", position__lt=F("club__last_change"))
    has_test = Exists(Delivery.objects.filter(webhook=OuterRef("pk"), outcome=DeliveryOutcome.PENDING))
    return leases.free(Webhook.objects.filter(has_changes | Q(has_test)))


def _serve(pk: int) -> None:
    if not _free_threads.acquire(blocking=False):
        return
    try:
        if webhook := leases.claim(Webhook.objects.filter(pk=pk)):
            with leases.renewing(webhook):
                _take_turn(leases.held(webhook))
            leases.release(webhook)
    except Exception:
        logger.exception("Webhook %d will be tried again when its lease ends", pk)
    finally:
        _free_threads.release()
        connection.close()


def _take_turn(held: QuerySet[Webhook]) -> None:
    turn_ends = time.monotonic() + TURN_SECONDS
    while time.monotonic() < turn_ends:
        switch_off_with_tokens(held)
        webhook = held.select_related("club").first()
        if webhook is None or (message := _next_message(webhook)) is None:
            return
        if not message.delivery.is_test:
            held.update(sending_to=message.delivery.last_change)
        connection.close()  # Waiting receivers must not use up the database's connections.
        started = time.monotonic()
        result = transport.post(webhook.url, message.headers(webhook.secret), message.body)
        message.delivery.milliseconds = round(1000 * (time.monotonic() - started))
        _record(webhook, message.delivery, result)


def _next_message(webhook: Webhook) -> Payload | None:
    if test := webhook.deliveries.filter(outcome=DeliveryOutcome.PENDING).first():
        return Payload(f"msg_{test.public_id}", _body("test", test.created_at, webhook), test)
    is_pausing = webhook.retry_at and webhook.retry_at > timezone.now()
    return _next_changes(webhook) if webhook.enabled and not is_pausing else None


def _next_changes(webhook: Webhook) -> Payload | None:
    """The changes after the webhook's position. After a failure, the same ones as before."""
    log = webhook.club.changes.order_by("number")
    waiting = log.filter(number__gt=webhook.position)
    if webhook.sending_to > webhook.position:
        waiting = waiting.filter(number__lte=webhook.sending_to)
    changes = [ChangeOut.of(change) for change in waiting[:BATCH_CHANGES]]
    if not changes:
        return None
    # A receiver that holds another position has missed a message, or seen changes that a restored backup lacks.
    position = FeedPosition.of(log.filter(number=webhook.position).first())
    first, last = changes[0], changes[-1]
    return Payload(
        # Made of ids, not numbers, so that after a restore no new message is taken for a repeat.
        id=f"msg_{webhook.public_id}{first.id}{last.id}",
        body=_body("changes", last.created_at, webhook, **msgspec.structs.asdict(position), changes=changes),
        delivery=Delivery(webhook=webhook, first_change=first.number, last_change=last.number),
    )


def _body(kind: str, time: datetime, webhook: Webhook, **data: object) -> bytes:
    about = {"club": webhook.club.slug, "webhook": webhook.public_id}
    return msgspec.json.encode({"type": kind, "timestamp": time, "data": about | data})


@transaction.atomic
def _record(webhook: Webhook, delivery: Delivery, result: transport.DeliveryResult) -> None:
    if not leases.lock(webhook):  # Deleted, or taken over.
        return
    webhook.refresh_from_db()
    if result.outcome == DeliveryOutcome.DELIVERED:
        webhook.failures, webhook.retry_at, webhook.position = 0, None, delivery.last_change or webhook.position
    elif not delivery.is_test and webhook.enabled:
        _back_off(webhook, result)
    webhook.save()
    delivery.outcome, delivery.http_status = result.outcome, result.http_status
    delivery.save()
    finished = webhook.deliveries.exclude(outcome=DeliveryOutcome.PENDING)
    Delivery.objects.filter(pk__in=finished.order_by("-pk")[DELIVERIES_KEPT:]).delete()


def _back_off(webhook: Webhook, result: transport.DeliveryResult) -> None:
    backoff = min(settings.WEBHOOK_RETRY_SECONDS * 2 ** min(webhook.failures, 30), LONGEST_BACKOFF_SECONDS)
    webhook.failures, webhook.retry_at = webhook.failures + 1, None
    if result.http_status == 410:  # By the Standard Webhooks scheme, the receiver wants no more.
        webhook.disabled_reason = DisabledReason.GONE
    elif webhook.failures >= settings.WEBHOOK_MAX_ATTEMPTS:
        webhook.disabled_reason = DisabledReason.FAILING
    else:
        pause = max(backoff, min(result.retry_after, LONGEST_RETRY_AFTER_SECONDS))
        webhook.retry_at = timezone.now() + timedelta(seconds=pause)
