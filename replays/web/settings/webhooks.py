"""A club's webhooks, each with its log of deliveries and a test button."""

from datetime import timedelta
from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils import timezone
from django.utils.decorators import method_decorator
from django.utils.functional import cached_property
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache

from games.models import Role
from replays.models.webhooks import DeliveryOutcome, Webhook
from replays.web.base import Action, ClubPage, FormPage, paged
from replays.web.settings.club import SettingsPage
from replays.web.settings.new_secrets import SHOWN_MINUTES
from replays.webhooks import subscriptions
from replays.webhooks.delivery import DELIVERIES_KEPT

# The session remembers which webhook it made last, since only its maker is shown the secret.
NEW_WEBHOOK = "new_webhook"


class WebhookForm(forms.Form):
    url = forms.CharField(
        label=_("Receiver's address"),
        widget=forms.TextInput({"inputmode": "url", "autocapitalize": "none", "placeholder": "https://"}),
    )


class Webhooks(SettingsPage, FormPage):
    template_name = "settings/webhooks.html"
    role = Role.OWNER
    tab = "webhooks"
    form_class = WebhookForm

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(webhooks=subscriptions.webhooks_of(self.club).order_by("pk"), **kwargs)

    def save(self, form: WebhookForm) -> HttpResponse:
        webhook = subscriptions.create_webhook(self.club, self.actor, form.cleaned_data["url"])
        self.request.session[NEW_WEBHOOK] = webhook.public_id
        return redirect("webhook", self.club.slug, webhook.public_id)


class WebhookPage(ClubPage):
    @cached_property
    def webhook(self) -> Webhook:
        return get_object_or_404(subscriptions.webhooks_of(self.club), public_id=self.kwargs["webhook_id"])


@method_decorator(never_cache, "get")
class WebhookDetailPage(WebhookPage, SettingsPage, FormPage):
    template_name = "settings/webhook.html"
    role = Role.OWNER
    tab = "webhooks"
    form_class = WebhookForm

    def form_options(self) -> dict[str, Any]:
        return {"initial": {"url": self.webhook.url}}

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        webhook = self.webhook
        is_new = timezone.now() - webhook.created_at < timedelta(minutes=SHOWN_MINUTES)
        is_own = self.request.session.get(NEW_WEBHOOK) == webhook.public_id
        return super().get_context_data(
            webhook=webhook,
            secret=webhook.secret if is_new and is_own else None,
            shown_minutes=SHOWN_MINUTES,
            waiting=subscriptions.waiting_changes(webhook),
            is_testing=webhook.deliveries.filter(outcome=DeliveryOutcome.PENDING).exists(),
            page=paged(self.request, webhook.deliveries.all(), size=20),
            kept=DELIVERIES_KEPT,
            **kwargs,
        )

    def save(self, form: WebhookForm) -> HttpResponse:
        subscriptions.update_webhook(self.webhook, self.actor, url=form.cleaned_data["url"])
        return self.done(_("The address is saved."))


class WebhookAction(WebhookPage, Action):
    role = Role.OWNER

    def back(self) -> HttpResponse:
        return redirect("webhook", self.club.slug, self.webhook.public_id)


class SendTest(WebhookAction):
    def act(self) -> str:
        subscriptions.request_test(self.webhook)
        return str(_("A test is on its way."))


class SwitchWebhook(WebhookAction):
    def act(self) -> str:
        enabled = "on" in self.request.POST
        subscriptions.update_webhook(self.webhook, self.actor, enabled=enabled)
        return str(_("The webhook is on.") if enabled else _("The webhook is off."))


class DeleteWebhook(WebhookAction):
    def act(self) -> str:
        subscriptions.delete_webhook(self.webhook)
        return str(_("The webhook is deleted."))

    def back(self) -> HttpResponse:
        return redirect("webhooks", self.club.slug)
