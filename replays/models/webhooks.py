import base64
import secrets

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from games.models.ids import PublicIdField
from replays.models.jobs import Leased


def new_signing_secret() -> str:
    return "whsec_" + base64.b64encode(secrets.token_bytes(32)).decode()


class DisabledReason(models.TextChoices):
    OWNER = "owner", _("An owner switched it off.")
    FAILING = "failing", _("It was switched off because its deliveries kept failing.")
    GONE = "gone", _("It was switched off because the receiver answered 410 Gone.")
    MAKER_REMOVED = (
        "maker_removed",
        _("It was switched off because someone who set it up is no longer an owner. They may still know its secret."),
    )
    TOKEN_ENDED = "token_ended", _("It was switched off because a token that set it up has expired or been revoked.")
    PASSWORD_RESET = "password_reset", _("It was switched off because someone who set it up had their password reset.")


class DeliveryOutcome(models.TextChoices):
    PENDING = "pending", _("Waiting to be sent")
    DELIVERED = "delivered", _("Delivered")
    REFUSED = "refused", _("The receiver answered with an error")
    REDIRECTED = "redirected", _("The receiver redirected; give the final address")
    TIMED_OUT = "timed_out", _("The receiver took too long")
    UNREACHABLE = "unreachable", _("The connection failed")
    UNKNOWN_HOST = "unknown_host", _("The host name was not found")
    TLS_FAILED = "tls_failed", _("HTTPS failed; check the receiver's certificate")
    PRIVATE_ADDRESS = "private_address", _("Not sent: the host has a private address")


class Webhook(Leased):
    """A reader of a club's change log. It keeps only its position, so however long it is off, nothing piles up.

    Only the holder of its lease sends, which keeps messages in order.
    """

    public_id = PublicIdField()
    club = models.ForeignKey("games.Club", models.CASCADE, related_name="webhooks")
    url = models.TextField()
    # Signing needs the secret itself, so it cannot be stored as a hash.
    secret = models.CharField(max_length=64, default=new_signing_secret)
    created_by = models.TextField()
    # The users and tokens that made it, changed its address or switched it on.
    makers = models.ManyToManyField(settings.AUTH_USER_MODEL, related_name="+", blank=True)
    tokens = models.ManyToManyField("games.Token", related_name="+", blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    disabled_reason = models.CharField(max_length=20, choices=DisabledReason, blank=True)
    # The last change that the receiver has accepted.
    position = models.BigIntegerField()
    # The last change of the message being sent, so that a retry is the same message.
    sending_to = models.BigIntegerField(default=0)
    failures = models.PositiveIntegerField(default=0)
    retry_at = models.DateTimeField(null=True)

    @property
    def enabled(self) -> bool:
        return not self.disabled_reason


class Delivery(models.Model):
    """One attempt to send a message. A test has no changes."""

    public_id = PublicIdField()
    webhook = models.ForeignKey(Webhook, models.CASCADE, related_name="deliveries")
    first_change = models.BigIntegerField(null=True)
    last_change = models.BigIntegerField(null=True)
    outcome = models.CharField(max_length=20, choices=DeliveryOutcome, default=DeliveryOutcome.PENDING)
    http_status = models.PositiveSmallIntegerField(null=True)
    milliseconds = models.PositiveIntegerField(null=True)
    created_at = models.DateTimeField(default=timezone.now)

    @property
    def is_test(self) -> bool:
        return self.last_change is None
