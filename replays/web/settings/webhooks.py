"""A club's webhooks, each with its log of deliveries and a test button."""

from datetime import timedelta

from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache

from games.models import Role
from replays.models.webhooks import DeliveryOutcome, Webhook
from replays.web.base import Visit, find, page
from replays.web.settings.members import SHOWN_MINUTES
from replays.webhooks import subscriptions
from replays.webhooks.delivery import DELIVERIES_KEPT

# The session remembers which webhook it made last, since only its maker is shown the secret.
NEW_WEBHOOK = "new_webhook"


class WebhookForm(forms.Form):
    url = forms.CharField(
        label=_("Receiver's address"),
        widget=forms.TextInput({"inputmode": "url", "autocapitalize": "none", "placeholder": "https://"}),
    )


@page(get=Role.OWNER, post=Role.OWNER, section="settings")
def club_webhooks(visit: Visit) -> HttpResponse:
    if visit.accepts(form := visit.form(WebhookForm)):
        with visit.saving(form):
            webhook = subscriptions.create_webhook(visit.club, visit.actor, form.cleaned_data["url"])
            visit.request.session[NEW_WEBHOOK] = webhook.public_id
            return redirect("webhook", visit.club.slug, webhook.public_id)
    webhooks = subscriptions.webhooks_of(visit.club).order_by("pk")
    return visit.show("settings/webhooks.html", tab="webhooks", form=form, webhooks=webhooks)


@never_cache
@page(get=Role.OWNER, post=Role.OWNER, section="settings")
def one_webhook(visit: Visit, webhook_id: str) -> HttpResponse:
    webhook = _webhook(visit, webhook_id)
    if visit.accepts(form := visit.form(WebhookForm, initial={"url": webhook.url})):
        with visit.saving(form):
            subscriptions.update_webhook(webhook, visit.actor, url=form.cleaned_data["url"])
            return visit.done(_("The address is saved."))
    is_new = timezone.now() - webhook.created_at < timedelta(minutes=SHOWN_MINUTES)
    return visit.show(
        "settings/webhook.html",
        tab="webhooks",
        form=form,
        webhook=webhook,
        secret=webhook.secret if is_new and visit.request.session.get(NEW_WEBHOOK) == webhook_id else None,
        shown_minutes=SHOWN_MINUTES,
        waiting=subscriptions.waiting_changes(webhook),
        is_testing=webhook.deliveries.filter(outcome=DeliveryOutcome.PENDING).exists(),
        page=visit.paged(webhook.deliveries.all(), size=20),
        kept=DELIVERIES_KEPT,
    )


@page(post=Role.OWNER)
def send_test(visit: Visit, webhook_id: str) -> HttpResponse:
    with visit.acting(_("A test is on its way.")):
        subscriptions.request_test(_webhook(visit, webhook_id))
    return redirect("webhook", visit.club.slug, webhook_id)


@page(post=Role.OWNER)
def switch(visit: Visit, webhook_id: str) -> HttpResponse:
    enabled = "on" in visit.POST
    with visit.acting(_("The webhook is on.") if enabled else _("The webhook is off.")):
        subscriptions.update_webhook(_webhook(visit, webhook_id), visit.actor, enabled=enabled)
    return redirect("webhook", visit.club.slug, webhook_id)


@page(post=Role.OWNER)
def delete(visit: Visit, webhook_id: str) -> HttpResponse:
    with visit.acting(_("The webhook is deleted.")):
        subscriptions.delete_webhook(_webhook(visit, webhook_id))
    return redirect("webhooks", visit.club.slug)


def _webhook(visit: Visit, webhook_id: str) -> Webhook:
    return find(subscriptions.webhooks_of(visit.club), webhook_id)
