from dataclasses import dataclass
from typing import Self

from django.utils.translation import gettext as _

from games.models import Role, Token, User
from games.problems import Forbidden


@dataclass(frozen=True, slots=True)
class Actor:
    """Who is acting in one club. `name` is written into every change as its author.

    No role means someone from outside, looking at a public club.
    """

    role: Role | None
    name: str
    user: User | None = None
    token: Token | None = None

    @classmethod
    def operator(cls, name: str = "operator") -> Self:
        """Whoever runs a command on the server."""
        return cls(Role.OWNER, name)

    @property
    def is_member(self) -> bool:
        return self.role is not None

    @property
    def key(self) -> str:
        """The same for a member on any device and under any name."""
        if self.user:
            return f"user:{self.user.pk}"
        return f"token:{self.token.pk}" if self.token else f"name:{self.name}"

    def can(self, least: Role) -> bool:
        return self.role is not None and Role(self.role).includes(least)

    def require(self, least: Role) -> None:
        if not self.can(least):
            detail = _("This needs at least the role “%(role)s” in the club.") % {"role": least.label}
            raise Forbidden("role_required", detail, required_role=least.value)
