"""What owners do with webhooks, and switching one off when the member or token that set it up has ended."""

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from games.clubs.access import Actor
from games.clubs.changes import lock_club
from games.clubs.credentials import ended, lock_as, makers_of
from games.clubs.feed import check_position
from games.common.problems import Conflict
from games.models import Club, Membership, Role, Token, User
from replays.models.webhooks import Delivery, DeliveryOutcome, DisabledReason, Webhook
from replays.webhooks.addresses import clean_url

MAX_WEBHOOKS = 5


def webhooks_of(club: Club) -> QuerySet[Webhook]:
    switch_off_with_tokens(club.webhooks.all())
    return club.webhooks.all()


@transaction.atomic
def create_webhook(club: Club, actor: Actor, url: str, after: int | None = None) -> Webhook:
    """It sends the changes after number `after`, or else those from now on."""
    url = clean_url(url)
    lock_as(club, actor, Role.OWNER)
    if club.webhooks.count() >= MAX_WEBHOOKS:
        detail = _("A club can have %(limit)d webhooks. Delete one first.") % {"limit": MAX_WEBHOOKS}
        raise Conflict("too_many_webhooks", detail, limit=MAX_WEBHOOKS)
    if after is not None:
        check_position(club, after)
    webhook = club.webhooks.create(
        url=url, created_by=actor.name, position=club.last_change if after is None else after
    )
    _add_maker(webhook, actor)
    return webhook


@transaction.atomic
def update_webhook(webhook: Webhook, actor: Actor, *, url: str | None = None, enabled: bool | None = None) -> None:
    """It keeps its position. A new address, or switching it on, ends any pause."""
    lock_as(webhook.club, actor, Role.OWNER)
    row = Webhook.objects.filter(pk=webhook.pk)
    if url is not None:
        row.update(url=clean_url(url))
    if enabled:
        row.update(disabled_reason="")
        webhook.tokens.remove(*ended(webhook.tokens.all()))
    elif enabled is False:
        row.filter(disabled_reason="").update(disabled_reason=DisabledReason.OWNER)
    if url is not None or enabled:
        row.update(failures=0, retry_at=None)
        _add_maker(webhook, actor)


def _add_maker(webhook: Webhook, actor: Actor) -> None:
    webhook.makers.add(*makers_of(actor))
    if actor.token:
        webhook.tokens.add(actor.token)


@transaction.atomic
def delete_webhook(webhook: Webhook) -> None:
    lock_club(webhook.club)
    # Locks the row, so that no worker logs a delivery between the two deletions.
    Webhook.objects.filter(pk=webhook.pk).update(lease=None)
    webhook.delete()


@transaction.atomic
def request_test(webhook: Webhook) -> Delivery:
    """A worker sends it, also if the webhook is off. At most one test waits at a time."""
    lock_club(webhook.club)
    return webhook.deliveries.get_or_create(outcome=DeliveryOutcome.PENDING)[0]


def waiting_changes(webhook: Webhook) -> int:
    return webhook.club.changes.filter(number__gt=webhook.position).count()


def switch_off_made_by(membership: Membership, **_signal: object) -> None:
    """Receives `owner_leaving`. The address may be the member's own, so another owner must approve it again."""
    made = membership.club.webhooks.filter(makers=membership.user_id)
    made.update(disabled_reason=DisabledReason.MAKER_REMOVED)


def switch_off_after_reset(user: User, **_signal: object) -> None:
    """Receives `password_reset`. Whoever had the old password may have chosen the address."""
    Webhook.objects.filter(makers=user, disabled_reason="").update(disabled_reason=DisabledReason.PASSWORD_RESET)


def with_ended_token(webhooks: QuerySet[Webhook]) -> QuerySet[Webhook]:
    return webhooks.filter(disabled_reason="", tokens__in=ended(Token.objects.all()))


def switch_off_with_tokens(webhooks: QuerySet[Webhook]) -> None:
    """Call it before showing or sending: a token expires without any event that could have done this."""
    if with_ended_token(webhooks).exists():
        with_ended_token(webhooks).update(disabled_reason=DisabledReason.TOKEN_ENDED)
