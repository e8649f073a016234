"""How forms are drawn, and how a service's refusal reaches their fields."""

from django.forms import BaseForm
from django.forms.renderers import DjangoTemplates

from games import engine
from games.problems import Problem
from replays.pages.errors import as_problem


class Renderer(DjangoTemplates):
    form_template_name = "forms/form.html"
    field_template_name = "forms/field.html"


def report(form: BaseForm, error: Problem | engine.Unreadable) -> None:
    """Show each fault at the field that its pointer ends in, or else above the form."""
    problem = as_problem(error)
    if not problem.errors:
        form.add_error(None, problem.detail)
    for fault in problem.errors:
        fields = [part for part in fault.pointer.split("/") if part in form.fields and not form[part].is_hidden]
        form.add_error(fields[-1] if fields else None, fault.message)
