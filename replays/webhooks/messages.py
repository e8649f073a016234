"""What a webhook sends, signed by the Standard Webhooks scheme.

A message holds rows of the feed and nothing of their subjects, so it can show no tile of a sealed game.
"""

from dataclasses import dataclass
from datetime import datetime

import msgspec
from django.utils import timezone
from standardwebhooks import Webhook as Signer

from games.clubs.feed import ChangeOut, FeedPosition
from replays.models.webhooks import Delivery, Webhook

BATCH_CHANGES = 100


@dataclass(frozen=True)
class Message:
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


def next_changes(webhook: Webhook) -> Message | None:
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
    return Message(
        # Made of ids, not numbers, so that after a restore no new message is taken for a repeat.
        id=f"msg_{webhook.public_id}{first.id}{last.id}",
        body=_body("changes", last.created_at, webhook, **msgspec.structs.asdict(position), changes=changes),
        delivery=Delivery(webhook=webhook, first_change=first.number, last_change=last.number),
    )


def requested_test(webhook: Webhook, delivery: Delivery) -> Message:
    return Message(f"msg_{delivery.public_id}", _body("test", delivery.created_at, webhook), delivery)


def _body(kind: str, time: datetime, webhook: Webhook, **data: object) -> bytes:
    about = {"club": webhook.club.slug, "webhook": webhook.public_id}
    return msgspec.json.encode({"type": kind, "timestamp": time, "data": about | data})
