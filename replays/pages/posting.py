"""The two ways that a page writes: a form that is shown again with its faults, and a single button."""

from typing import Any

from django.contrib import messages
from django.forms import Form
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from games import engine
from games.problems import BadRequest, Conflict, Forbidden, NotFound, Problem
from replays.pages.base import ClubPage, Page
from replays.pages.errors import as_problem
from replays.pages.forms import report


class FormPage(Page):
    form_class: type[Form]

    def form_options(self) -> dict[str, Any]:
        return {}

    def save(self, form: Any) -> HttpResponse:
        """Call the service. Its refusal is shown on the form."""
        raise NotImplementedError

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return self.show(self.form_class(**self.form_options()))

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        form = self.form_class(request.POST, request.FILES, **self.form_options())
        if not form.is_valid():
            return self.show(form, status=400)
        try:
            return self.save(form)
        except (Forbidden, NotFound):
            raise
        except (Problem, engine.Unreadable) as error:
            report(form, error)
            problem = as_problem(error)
            # A 401 would have to name an HTTP authentication scheme.
            status = 400 if problem.status == 401 else problem.status
            return self.show(form, status=status, headers=problem.headers if status == 429 else None)

    def show(self, form: Form, status: int = 200, headers: dict[str, str] | None = None, **more: Any) -> HttpResponse:
        return self.render_to_response(self.get_context_data(form=form, **more), status=status, headers=headers)

    def done(self, message: object, *where: Any) -> HttpResponse:
        """`where` is a URL name and its arguments; with none, this same page."""
        messages.success(self.request, str(message))
        return redirect(*where or [self.request.path])


class Action(ClubPage):
    """A button. Done or refused, it leads back to a page that says which."""

    http_method_names = ["post"]

    def act(self) -> str:
        """Call the service, and say what was done."""
        raise NotImplementedError

    def back(self) -> HttpResponse:
        raise NotImplementedError

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        try:
            messages.success(request, self.act())
        except (BadRequest, Conflict) as problem:
            messages.error(request, problem.detail)
        return self.back()
