from django import forms
from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class WebConfig(AppConfig):
    name = "replays.web"

    def ready(self) -> None:
        # Django's own message quotes the option's code or id. From a browser it can only mean that the page is stale.
        stale = _("That choice is no longer available: something changed after the page was opened. Choose again.")
        for field in (forms.ChoiceField, forms.MultipleChoiceField):
            field.default_error_messages["invalid_choice"] = stale
