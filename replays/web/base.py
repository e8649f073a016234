"""What every page is built on. A page is a function of a visit, and access is checked by the same code as the API's."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import wraps
from typing import Any, Literal, TypeVar
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib import messages
from django.core.paginator import Page, Paginator
from django.db.models import Model, QuerySet
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponseNotAllowed
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import reverse
from django.utils import timezone
from django.utils.cache import patch_cache_control
from django.utils.translation import gettext as _
from msgspec import MsgspecError

from games import engine
from games.api.framework.requests import read_query
from games.clubs.access import Actor, actor_in, find_club
from games.common.paging import Row, Slice, slice_of
from games.common.problems import BadRequest, Conflict, Forbidden, NotFound, Problem
from games.common.rows import Lookup
from games.disputes.history import find_dispute
from games.models import Club, Game, Role, StoredVerdict, User
from games.models.blobs import DamagedBlob
from replays.web.forms import report
from replays.web.middleware import as_problem
from replays.web.repeats import act_once

T = TypeVar("T")
F = TypeVar("F", bound=BaseForm)
M = TypeVar("M", bound=Model)
View = Callable[..., HttpResponseBase]
Who = Role | Literal["anyone", "public"]
# A page that belongs to no club.
ANYONE: Who = "anyone"
# Every member, and anyone at all in a public club.
PUBLIC: Who = "public"
# In a request's META: a club, when all who may read it would get the same answer. `serve` then shares that.
SAME_FOR_ALL = "zongyang.same_for_all"
_GAMES = Lookup(Game, "public_id", ["club"])
_LOOPBACK = ("localhost", "127.0.0.1", "::1")


class Visit:
    """One request for a page. Only a club's pages have `club` and `actor`."""

    club: Club
    actor: Actor

    def __init__(self, request: HttpRequest) -> None:
        self.request, self.is_post = request, request.method == "POST"
        self.GET, self.POST = request.GET, request.POST
        # What `show` gives to any template, and the status and headers that it answers with.
        self.context: dict[str, Any] = {}
        self.status, self.headers = 200, dict[str, str]()

    @property
    def user(self) -> User | None:
        return self.request.user if isinstance(self.request.user, User) else None

    def query(self, shape: type[T]) -> T:
        return read_query(self.GET, shape)

    def paged(self, rows: QuerySet[Row], order: Sequence[str] = ("-pk",), size: int = 0) -> Slice[Row]:
        """One page of a list, for pager.html."""
        return slice_of(rows, order, self.GET.get("cursor"), size or settings.PAGE_SIZE)

    def numbered(self, rows: Sequence[Any] | QuerySet[Any]) -> "Page[Any]":
        """One page of a list whose rows are ranked, for numbered_pager.html."""
        return Paginator(rows, settings.PAGE_SIZE).get_page(self.GET.get("page"))

    def link_to(self, path: str) -> dict[str, Any]:
        """What a template needs to offer a link for passing on."""
        link = self.request.build_absolute_uri(path)
        return {"link": link, "is_local": urlsplit(link).hostname in _LOOPBACK}

    def form(self, kind: type[F], **options: Any) -> F:
        """With what was posted, if anything was."""
        return kind(self.POST, self.request.FILES, **options) if self.is_post else kind(**options)

    def accepts(self, form: BaseForm) -> bool:
        """Whether the form was posted, and is valid."""
        self.status = 400 if form.errors else 200
        return form.is_valid()

    @contextmanager
    def saving(self, form: BaseForm) -> Iterator[None]:
        """Put a service's refusal on the form, which the page goes on to show again."""
        try:
            yield
        except (Forbidden, NotFound):
            raise
        except (Problem, engine.Unreadable) as error:
            report(form, problem := as_problem(error))
            # A 401 would have to name an HTTP authentication scheme.
            self.status = 400 if problem.status == 401 else problem.status
            self.headers = problem.headers if problem.status == 429 else {}

    @contextmanager
    def acting(self, success: object = "") -> Iterator[None]:
        """For a button with no form to show again: a service's refusal becomes a message on the next page."""
        try:
            yield
        except (BadRequest, Conflict) as problem:
            self.refuse(problem)
        else:
            if success:
                self.tell(success)

    def refuse(self, problem: Problem) -> None:
        self.status = problem.status
        messages.error(self.request, problem.detail)

    def tell(self, message: object) -> None:
        messages.success(self.request, str(message))

    def show(self, template: str, /, **context: Any) -> HttpResponse:
        response = TemplateResponse(
            self.request, template, self.context | context, None, self.status, headers=self.headers
        )
        return response.render()

    def done(self, message: object, *where: Any) -> HttpResponse:
        """`where` is a URL name and its arguments; with none, this same page."""
        self.tell(message)
        return redirect(*where or [self.request.path])

    def back_to(self, name: str) -> HttpResponse:
        """To the club's page that had the button. It keeps its query."""
        return redirect(reverse(name, args=[self.club.slug], query=self.GET))


def page(
    *,
    get: Who | None = None,
    post: Who | None = None,
    section: str = "games",
    costly: Sequence[str] = (),
    polled: bool = False,
) -> Callable[[View], View]:
    """Makes a view of `function(visit, **address)`. It is given `game` for a `game_id`, and `dispute` likewise.

    get, post: who may use each method. section: the entry of the club's navigation that the page belongs under.
    costly: the query parameters with which it waits for separate threads.
    polled: whether a crowd asks for it again and again. Its answer must not depend on who asks.
    """
    methods = {method: who for method, who in {"GET": get, "HEAD": get, "POST": post}.items() if who}

    def decorate(function: View) -> View:
        @wraps(function)
        def view(request: HttpRequest, **address: Any) -> HttpResponseBase:
            # PostgreSQL cannot compare text that contains a NUL character.
            if "%00" in request.get_full_path():
                raise BadRequest("nul_in_address", _("The address holds a character that is not allowed."))
            visit, who = Visit(request), methods.get(request.method or "", get or post or ANYONE)

            def answer() -> HttpResponseBase:
                if request.method not in methods:
                    return HttpResponseNotAllowed(methods)
                return act_once(request, lambda: function(visit, **address), is_refused=lambda: visit.status != 200)

            if who == ANYONE:
                return answer()
            visit.club = club = _club_in(address)
            is_shared = polled and who == PUBLIC
            # Where anyone gets this answer, a poll need not read its session.
            user = None if is_shared and club.is_public else request.user
            visit.actor = actor = actor_in(club, user, least=None if who == PUBLIC else Role(who))
            can = {role.value: actor.can(role) for role in Role}
            visit.context = {"club": club, "actor": actor, "section": section, "can": can, **address}
            with timezone.override(club.zone):
                response = answer()
            if is_shared:
                request.META[SAME_FOR_ALL] = club
            patch_cache_control(response, private=True, no_cache=True)
            return response

        vars(view).update(methods=methods, costly=costly, polled=polled)
        return view

    return decorate


def _club_in(address: dict[str, Any]) -> Club:
    """Takes out of the address the part that says which club, and puts in any game or dispute that it names."""
    if "game_id" in address:
        if not (game := _GAMES.find(address.pop("game_id"))):
            raise NotFound()
        address["game"] = game
        return game.club
    if "dispute_id" in address:
        dispute = address["dispute"] = find_dispute(address.pop("dispute_id"))
        return dispute.club
    return find_club(address.pop("slug"))


def find(rows: QuerySet[M], public_id: str) -> M:
    if row := rows.filter(public_id=public_id).first():
        return row
    raise NotFound()


def index_of(number: int, count: int) -> int:
    """Addresses count hands from 1."""
    if not 1 <= number <= count:
        raise NotFound()
    return number - 1


@contextmanager
def damage_reported() -> Iterator[None]:
    """Report damaged stored data as a Conflict. Audits link to such games, so their pages must explain."""
    try:
        yield
    except (DamagedBlob, MsgspecError, StoredVerdict.DoesNotExist):
        detail = _("What is stored of this game is damaged. Ask whoever runs this server to restore it from a backup.")
        raise Conflict("damaged_game", detail) from None
