"""Links that show a finished game's or a meet's result to people outside the club."""

from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from msgspec import UNSET, UnsetType

from games.archive.results import games_of
from games.archive.storage import lock_game, require_state
from games.clubs.access import Actor, lock_row
from games.clubs.changes import lock_club
from games.clubs.credentials import clean_expiry, new_secret
from games.common.problems import Gone, NotFound
from games.models import Game, Meet, Role, ShareLink

LINK_DAYS = 30


def link_to(subject: Game | Meet) -> ShareLink | None:
    return ShareLink.objects.filter(**_naming(subject)).exclude(expires_at__lte=timezone.now()).first()


@transaction.atomic
def share(
    subject: Game | Meet, actor: Actor, expires_at: datetime | UnsetType | None = UNSET
) -> tuple[ShareLink, bool]:
    """The subject's one link, and whether it was made just now. An `expires_at` applies to it either way."""
    actor.require(Role.RECORDER)
    if isinstance(subject, Game):
        lock_game(subject)
        require_state(subject, Game.State.FINISHED)
    else:
        lock_row(subject)
    ShareLink.objects.filter(expires_at__lte=timezone.now(), **_naming(subject)).delete()
    chosen = {} if expires_at is UNSET else {"expires_at": clean_expiry(subject.club, expires_at)}
    made = {"club": subject.club, "secret": new_secret(""), "created_by": actor.name}
    usual = {"expires_at": timezone.now() + timedelta(LINK_DAYS)}
    return ShareLink.objects.update_or_create(chosen, made | usual | chosen, **_naming(subject))


@transaction.atomic
def revoke_link(subject: Game | Meet, actor: Actor) -> None:
    """Sharing again makes a new link, so the old one never works again."""
    actor.require(Role.RECORDER)
    lock_club(subject.club)
    ShareLink.objects.filter(**_naming(subject)).delete()


def find_link(secret: str) -> ShareLink:
    """A revoked link, and one to a game that is void, look like any unknown address."""
    link = ShareLink.objects.select_related("club", "game", "meet").filter(secret=secret).first()
    if link is None or (link.game and link.game.state != Game.State.FINISHED):
        raise NotFound()
    if link.has_expired:
        raise Gone("link_expired", _("This link has expired. Ask the club for a new one."))
    return link


def shared_games(link: ShareLink) -> QuerySet[Game]:
    """All that a link opens. An open game is never among them, so neither is a sealed hand."""
    return games_of(link.subject).filter(state=Game.State.FINISHED)


def _naming(subject: Game | Meet) -> dict[str, Game | Meet]:
    return {"game" if isinstance(subject, Game) else "meet": subject}
