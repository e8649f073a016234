"""How forms are drawn, and how a service's refusal reaches their fields."""

from typing import Any

from django.conf import settings
from django.forms import BaseForm, CharField, Textarea
from django.forms.renderers import DjangoTemplates

from games import engine
from games.problems import Problem
from replays.pages.errors import as_problem


class Renderer(DjangoTemplates):
    form_template_name = "forms/form.html"
    field_template_name = "forms/field.html"


class TextField(CharField):
    """The services check the text. A browser sends each line break as two characters, but counts it as one."""

    def __init__(self, **options: Any) -> None:
        super().__init__(widget=Textarea({"maxlength": settings.MAX_TEXT_LENGTH}), **options)

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n")


def report(form: BaseForm, error: Problem | engine.Unreadable) -> None:
    """Show each fault at the field that its pointer ends in, or else above the form."""
    problem = as_problem(error)
    if not problem.errors:
        form.add_error(None, problem.detail)
    for fault in problem.errors:
        fields = [part for part in fault.pointer.split("/") if part in form.fields and not form[part].is_hidden]
        form.add_error(fields[-1] if fields else None, fault.message)
