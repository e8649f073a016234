"""Making, finding, renaming and deleting meets."""

from datetime import datetime
from itertools import count

from django.db import transaction
from django.db.models import Count, F, Max, Min, Q, QuerySet
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from games.clubs.access import Actor, lock_row
from games.clubs.changes import game_change, lock_club, log_change, log_changes
from games.common.problems import BadRequest, Conflict
from games.common.text import clean_name
from games.models import Change, Club, Game, Meet, Role
from games.models.games import new_nonce

ORDER = ("-created_at", "-pk")


def find_meet(club: Club, id_or_name: str) -> Meet:
    wanted = clean_name(id_or_name, "/meet")
    if meet := club.meets.filter(public_id=wanted).first() or club.meets.filter(name=wanted).first():
        return meet
    raise BadRequest("unknown_meet", _("The club has no meet with this id or name."), pointer="/meet")


def summarised_meets(club: Club) -> QuerySet[Meet]:
    """Each with the `game_count`, `open_games`, `first_day` and `last_day` of its games, void and abandoned aside."""
    played = Q(games__state__in=[Game.State.OPEN, Game.State.FINISHED])
    played &= Q(games__hand_count=0) | Q(games__hand_count__gt=F("games__abandoned_hands"))
    return club.meets.annotate(
        game_count=Count("games", filter=played),
        open_games=Count("games", filter=Q(games__state=Game.State.OPEN)),
        first_day=Min("games__day", filter=played),
        last_day=Max("games__day", filter=played),
    )


def unused_name(club: Club, moment: datetime) -> str:
    """A name for a meet that begins at `moment`."""
    name = _("Meet of %(day)s") % {"day": date_format(moment.astimezone(club.zone).date())}
    taken = set(club.meets.filter(name__startswith=name).values_list("name", flat=True))
    candidates = (f"{name} ({number})" if number > 1 else name for number in count(1))
    return next(candidate for candidate in candidates if candidate not in taken)


@transaction.atomic
def create_meet(club: Club, actor: Actor, name: str) -> Meet:
    actor.require(Role.RECORDER)
    lock_club(club)
    return _save(Meet(club=club, created_at=timezone.now()), name, "created", actor.name)


@transaction.atomic
def import_meet(club: Club, name: str, created_at: datetime, author: str) -> Meet:
    """The club's copy of an exported meet, made if need be. Every copy keeps the time, so a renamed one is found."""
    lock_club(club)
    name = clean_name(name, "/meet/name")
    known = club.meets.filter(name=name).first() or club.meets.filter(created_at=created_at).first()
    return known or _save(Meet(club=club, created_at=created_at), name, "imported", author)


@transaction.atomic
def rename_meet(meet: Meet, actor: Actor, name: str) -> Meet:
    actor.require(Role.RECORDER)
    lock_row(meet)
    return meet if name == meet.name else _save(meet, name, "updated", actor.name)


@transaction.atomic
def delete_meet(meet: Meet, actor: Actor) -> None:
    """Its games stay, in no meet."""
    actor.require(Role.REFEREE)
    lock_row(meet)
    changes = [game_change(game, "meet_changed", actor.name) for game in meet.games.order_by("pk")]
    changes.append(Change(kind=Change.Kind.MEET, action="deleted", subject=meet.public_id, author=actor.name))
    meet.games.update(meet=None, version=F("version") + 1, nonce=new_nonce())
    log_changes(meet.club, changes)
    meet.delete()


def _save(meet: Meet, name: str, action: str, author: str) -> Meet:
    meet.name = clean_name(name, "/name")
    if other := meet.club.meets.filter(name=meet.name).exclude(public_id=meet.public_id).first():
        detail = _("The club already has a meet of this name. Add the date to tell them apart.")
        raise Conflict("meet_name_taken", detail, pointer="/name", meet=other.public_id)
    meet.save()
    log_change(meet.club, Change.Kind.MEET, action, meet.public_id, author=author)
    return meet
