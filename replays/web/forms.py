"""Form rendering, shared fields, and showing a service's errors on a form."""

import unicodedata
from collections.abc import Iterable
from typing import Any

from django import forms
from django.conf import settings
from django.core.validators import EMPTY_VALUES
from django.forms import BaseForm, CharField, Textarea
from django.forms.renderers import DjangoTemplates
from django.forms.utils import flatatt
from django.utils.functional import lazy
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import gettext_lazy as _

from games import engine
from games.archive.adjustments import MAX_POINTS
from games.archive.players import numbered
from games.common.problems import Problem
from games.models import Club
from replays.web.middleware import as_problem
from replays.web.namesakes import player_labels
from replays.web.words import variant_name

Choices = list[tuple[Any, Any]]

ANY: Choices = [("", _("Any"))]
VARIANTS: Choices = [(variant, lazy(variant_name, str)(variant)) for variant in engine.VARIANTS]


class Renderer(DjangoTemplates):
    form_template_name = "forms/form.html"
    field_template_name = "forms/field.html"


class TextField(CharField):
    """Multi-line text. Browsers count a line break as one character but send CRLF, so it is normalised."""

    def __init__(self, **options: Any) -> None:
        super().__init__(widget=Textarea({"maxlength": settings.MAX_TEXT_LENGTH}), **options)

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n")


class DayField(forms.DateField):
    widget = forms.DateInput({"type": "date"}, format="%Y-%m-%d")


class SignedInput(forms.TextInput):
    """A number pad with a ± button beside it, because a phone's pad may have no minus key."""

    template_name = "forms/signed.html"

    def __init__(self, attrs: dict[str, Any] | None = None) -> None:
        super().__init__({"inputmode": "numeric", "autocomplete": "off", **(attrs or {})})


class PointsField(forms.IntegerField):
    """A gain or a loss. The digits and signs of a Chinese keyboard are accepted."""

    widget = SignedInput

    def __init__(self, **options: Any) -> None:
        super().__init__(min_value=-MAX_POINTS, max_value=MAX_POINTS, **options)

    def to_python(self, value: Any) -> int | None:
        if isinstance(value, str):
            value = unicodedata.normalize("NFKC", value).replace("\N{MINUS SIGN}", "-").replace(" ", "")
        return super().to_python(value)


class LongSelect(forms.Select):
    """A fast select for long lists. Django's own widget renders two templates for each option."""

    def render(self, name: str, value: Any, attrs: dict[str, Any] | None = None, renderer: Any = None) -> SafeString:
        chosen = self.format_value(value) or []
        rows = ((key, " selected" if str(key) in chosen else "", label) for key, label in self.choices)
        options = format_html_join("", '<option value="{}"{}>{}</option>', rows)
        return format_html('<select name="{}"{}>{}</select>', name, flatatt(self.attrs | (attrs or {})), options)


class ReasonField(TextField):
    def __init__(self, **options: Any) -> None:
        super().__init__(label=_("Reason"), help_text=_("Kept for good, and shown to members."), **options)


class ChoosingForm(forms.Form):
    def offer(self, name: str, choices: Iterable[tuple[Any, Any]]) -> None:
        self.fields[name].choices = list(choices)  # type: ignore[attr-defined]

    @property
    def given(self) -> dict[str, Any]:
        """The fields that were filled in."""
        return {name: value for name, value in self.cleaned_data.items() if value not in EMPTY_VALUES}


def report(form: BaseForm, error: Problem | engine.Unreadable) -> None:
    """Show each fault at the field that its pointer ends in, or else above the form."""
    problem = as_problem(error)
    if problem.code == "ambiguous_player":
        labels = numbered([(player["id"], player["name"]) for player in problem.extra["candidates"]])
        advice = _("More than one player has that name. Write one of these: %(names)s")
        form.add_error(None, advice % {"names": str(_(", ")).join(labels.values())})
        return
    if not problem.errors:
        form.add_error(None, problem.detail)
    for fault in problem.errors:
        fields = [part for part in fault.pointer.split("/") if part in form.fields and not form[part].is_hidden]
        form.add_error(fields[-1] if fields else None, fault.message)


def season_choices(club: Club) -> Choices:
    return list(club.seasons.values_list("public_id", "name"))


def player_choices(club: Club) -> Choices:
    hidden = set(club.players.filter(is_hidden=True).values_list("public_id", flat=True))
    return sorted((each for each in player_labels(club).items() if each[0] not in hidden), key=lambda each: each[1])
