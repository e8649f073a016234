"""Delivering what is due. Each webhook is served by a thread of its own, so a slow receiver holds up no worker.

A position moves only after the receiver has accepted the message, so a worker that dies causes a repeat and no loss.
"""

import logging
import threading
import time
import uuid
from datetime import timedelta

from django.conf import settings
from django.db import connection, transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone

from replays.models.webhooks import Delivery, DeliveryOutcome, DisabledReason, Webhook
from replays.webhooks import messages, transport
from replays.webhooks.messages import Message

logger = logging.getLogger(__name__)

MAX_THREADS = 64
# A webhook with a long backlog gives up its thread after this long.
TURN_SECONDS = 10
# A lease is this many timeouts long, since a timeout cannot interrupt the lookup of a name.
LEASE_TIMEOUTS = 6
LONGEST_PAUSE_SECONDS = 4 * 3600
DELIVERIES_KEPT = 100

_free_threads = threading.BoundedSemaphore(MAX_THREADS)


def due_webhooks() -> QuerySet[Webhook]:
    """Those with something to send now, and nobody sending it."""
    now = timezone.now()
    lease = timedelta(seconds=LEASE_TIMEOUTS * settings.WEBHOOK_TIMEOUT_SECONDS)
    clock_went_back = Q(attempted_at__gt=now + lease)
    is_free = Q(lease=None) | Q(attempted_at__lt=now - lease) | clock_went_back
    has_paused = Q(retry_at=None) | Q(retry_at__lte=now) | clock_went_back
    has_changes = Q(disabled_reason="", position__lt=F("club__last_change")) & has_paused
    has_test = Exists(Delivery.objects.filter(webhook=OuterRef("pk"), outcome=DeliveryOutcome.PENDING))
    return Webhook.objects.filter(is_free, has_changes | Q(has_test))


def start_deliveries() -> list[threading.Thread]:
    """Returns at once. Those who have waited longest go first, and any that get no thread wait for the next sweep."""
    threads = []
    for webhook in due_webhooks().order_by("attempted_at")[:MAX_THREADS]:
        threads.append(threading.Thread(target=_serve, args=[webhook], name="webhook", daemon=True))
        threads[-1].start()
    return threads


def _serve(webhook: Webhook) -> None:
    if not _free_threads.acquire(blocking=False):
        return
    try:
        _take_turn(webhook)
    except Exception:
        logger.exception("Webhook %s will be tried again when its lease ends", webhook.public_id)
    finally:
        _free_threads.release()
        connection.close()


def _take_turn(seen: Webhook) -> None:
    lease, now = uuid.uuid4(), timezone.now()
    # Every claim changes `attempted_at`, so of two workers that saw it due, one gets it.
    if not Webhook.objects.filter(pk=seen.pk, attempted_at=seen.attempted_at).update(lease=lease, attempted_at=now):
        return
    if seen.attempted_at > now:
        Webhook.objects.filter(pk=seen.pk).update(retry_at=None)  # It was set before the clock went back.
    held = Webhook.objects.filter(pk=seen.pk, lease=lease)
    turn_ends = time.monotonic() + TURN_SECONDS
    while time.monotonic() < turn_ends and (webhook := held.select_related("club").first()):
        if not (message := _next_message(webhook)):
            break
        if not message.delivery.is_test:
            held.update(sending_to=message.delivery.last_change)
        connection.close()  # Waiting receivers must not use up the database's connections.
        started = time.monotonic()
        result = transport.post(webhook.url, message.headers(webhook.secret), message.body)
        message.delivery.outcome, message.delivery.http_status = result
        message.delivery.milliseconds = round(1000 * (time.monotonic() - started))
        _record(held, message.delivery)
    held.update(lease=None)


def _next_message(webhook: Webhook) -> Message | None:
    if test := webhook.deliveries.filter(outcome=DeliveryOutcome.PENDING).first():
        return messages.requested_test(webhook, test)
    is_pausing = webhook.retry_at and webhook.retry_at > timezone.now()
    return messages.next_changes(webhook) if webhook.enabled and not is_pausing else None


@transaction.atomic
def _record(held: QuerySet[Webhook], delivery: Delivery) -> None:
    if not held.update(attempted_at=timezone.now()):  # Deleted, or taken over. Otherwise the row is now locked.
        return
    webhook = held.get()
    if delivery.outcome == DeliveryOutcome.DELIVERED:
        held.update(failures=0, retry_at=None, position=delivery.last_change or webhook.position)
    elif not delivery.is_test and webhook.enabled:
        _back_off(held, webhook.failures + 1, delivery.http_status)
    delivery.save()
    finished = webhook.deliveries.exclude(outcome=DeliveryOutcome.PENDING)
    Delivery.objects.filter(pk__in=finished.order_by("-pk")[DELIVERIES_KEPT:]).delete()


def _back_off(held: QuerySet[Webhook], failures: int, http_status: int | None) -> None:
    if http_status == 410:  # By the Standard Webhooks scheme, the receiver wants no more.
        held.update(failures=failures, retry_at=None, disabled_reason=DisabledReason.GONE)
    elif failures >= settings.WEBHOOK_MAX_ATTEMPTS:
        held.update(failures=failures, retry_at=None, disabled_reason=DisabledReason.FAILING)
    else:
        pause = min(settings.WEBHOOK_RETRY_SECONDS * 2 ** min(failures - 1, 30), LONGEST_PAUSE_SECONDS)
        held.update(failures=failures, retry_at=timezone.now() + timedelta(seconds=pause))
