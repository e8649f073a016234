"""One table of method, path and who may call it, put together from the modules in `sections`.

A section has `ROWS`, and may have `populate(world)` to make the objects that its paths name.
"""

import pkgutil
from dataclasses import dataclass, field
from importlib import import_module
from urllib.parse import parse_qsl

from django.urls import resolve

from games.clubs.access import Actor
from games.models import Role
from tests.effort import THOROUGH

PUBLIC = "any member, and anyone at all if the club is public"
ANYONE = "anyone"
IDENTIFIED = "anyone with a token or a session"
SIGNED_IN = "anyone with a session"


@dataclass(frozen=True)
class Row:
    """`path` is under /api/v1/, with `{name}` for `world.ids[name]`. `body` may be a function of the world."""

    method: str
    path: str
    who: Role | str
    body: object = None
    # What a permitted caller gets; any success if left out.
    status: int | None = None
    headers: dict = field(default_factory=dict)
    content_type: str = "application/json"
    # Members who are refused get this rather than 403.
    refusal: int = 403

    def url(self, world):
        return "/api/v1/" + self.path.format(**world.ids)

    def query(self, world):
        return dict(parse_qsl(self.url(world).partition("?")[2]))

    def match(self, world):
        return resolve(self.url(world).partition("?")[0])


def roles_to_ask(who):
    """The lowest role that is let in, and the one below it. A thorough run asks them all."""
    roles = list(Role)
    lowest = roles.index(who) if who in roles else 0
    return roles if THOROUGH else roles[max(lowest - 1, 0) : lowest + 1]


def sections():
    package = import_module("tests.permissions.sections")
    names = sorted(module.name for module in pkgutil.iter_modules(package.__path__))
    return {name: import_module(f"{package.__name__}.{name}") for name in names}


def all_rows():
    return [row for section in sections().values() for row in section.ROWS]


class World:
    """A club with one of everything."""

    def __init__(self, club):
        self.club = club
        self.actor = Actor.operator()
        self.ids = {"slug": club.slug}
        self._populated = set()

    def need(self, *names):
        """Populate these sections, if that has not been done yet."""
        for name in names:
            if name not in self._populated:
                self._populated.add(name)
                getattr(sections()[name], "populate", lambda world: None)(self)
        return self

    def complete(self):
        return self.need(*sections())
