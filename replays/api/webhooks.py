"""A club's webhooks, and the log of their deliveries."""

from datetime import datetime
from typing import Annotated, Any, Self

from django.shortcuts import get_object_or_404
from msgspec import Meta, Struct

from games.api.clubs import ChangeNumber
from games.api.framework import ClubView, Page, endpoint
from games.api.tokens import Secret
from games.common.structs import from_row
from games.models import Role
from replays.models.webhooks import Delivery, DeliveryOutcome, DisabledReason, Webhook
from replays.webhooks import subscriptions


class WebhookIn(Struct, forbid_unknown_fields=True):
    """Without `after`, it sends the changes from now on."""

    url: str
    after: ChangeNumber | None = None


class WebhookPatch(Struct, forbid_unknown_fields=True):
    url: str | None = None
    enabled: bool | None = None


class WebhookOut(Struct):
    id: str
    url: str
    enabled: bool
    disabled_reason: DisabledReason | None
    after: Annotated[int, Meta(description="The number of the last change that the receiver accepted.")]
    pending_changes: int
    failures: Annotated[int, Meta(description="Failed attempts since the last success.")]
    retry_at: datetime | None
    created_by: str
    created_at: datetime

    @classmethod
    def of(cls, webhook: Webhook, /, **more: Any) -> Self:
        return from_row(
            cls,
            webhook,
            disabled_reason=None if webhook.enabled else DisabledReason(webhook.disabled_reason),
            after=webhook.position,
            pending_changes=subscriptions.waiting_changes(webhook),
            retry_at=webhook.retry_at if webhook.enabled else None,
            **more,
        )


class NewWebhookOut(WebhookOut):
    secret: Secret


class DeliveryOut(Struct):
    """One attempt to send a message. A test has no `first_change` or `last_change`."""

    id: str
    outcome: DeliveryOutcome
    first_change: int | None
    last_change: int | None
    http_status: int | None
    milliseconds: int | None
    created_at: datetime

    @classmethod
    def of(cls, delivery: Delivery) -> Self:
        return from_row(cls, delivery)


class WebhookList(ClubView):
    @endpoint("listWebhooks", role=Role.OWNER)
    def get(self) -> Page[WebhookOut]:
        """List a club's webhooks, without their secrets."""
        return self.paginate(subscriptions.webhooks_of(self.club), WebhookOut.of)

    @endpoint(
        "createWebhook",
        role=Role.OWNER,
        status=201,
        problems=[410],
        secrets=["secret"],
        example={"url": "https://scores.example.com/zongyang"},
    )
    def post(self, body: WebhookIn) -> NewWebhookOut:
        """Have the club's changes sent to an address.

        They are sent in order and at least once, signed with `secret` by the Standard Webhooks scheme.
        """
        webhook = subscriptions.create_webhook(self.club, self.actor, body.url, body.after)
        return NewWebhookOut.of(webhook, secret=webhook.secret)


class WebhookView(ClubView):
    def webhook(self) -> Webhook:
        return get_object_or_404(subscriptions.webhooks_of(self.club), public_id=self.kwargs["webhook_id"])


class WebhookDetail(WebhookView):
    @endpoint("getWebhook", role=Role.OWNER)
    def get(self) -> WebhookOut:
        """Read a webhook, without its secret."""
        return WebhookOut.of(self.webhook())

    @endpoint("updateWebhook", role=Role.OWNER, example={"enabled": True})
    def patch(self, body: WebhookPatch) -> WebhookOut:
        """Change a webhook's address, or switch it off or on.

        It goes on from the last change that was accepted, so none is lost.
        """
        subscriptions.update_webhook(self.webhook(), self.actor, url=body.url, enabled=body.enabled)
        return WebhookOut.of(self.webhook())

    @endpoint("deleteWebhook", role=Role.OWNER)
    def delete(self) -> None:
        """Delete a webhook and its log."""
        subscriptions.delete_webhook(self.webhook())


class WebhookTest(WebhookView):
    @endpoint("testWebhook", role=Role.OWNER, status=202)
    def post(self) -> DeliveryOut:
        """Have a test message sent. Its outcome appears among the deliveries."""
        return DeliveryOut.of(subscriptions.request_test(self.webhook()))


class DeliveryList(WebhookView):
    @endpoint("listDeliveries", role=Role.OWNER)
    def get(self) -> Page[DeliveryOut]:
        """List a webhook's recent attempts, newest first."""
        return self.paginate(self.webhook().deliveries.all(), DeliveryOut.of)
