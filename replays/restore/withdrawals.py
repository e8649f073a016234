"""What a restore carries over from the database that it replaces: who has access, and what has been taken down.

Only what that database states is carried over. A row that it merely lacks is left alone, since it may be a new
installation's, or an older backup.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from django.contrib.sessions.models import Session
from django.db import DatabaseError, connections, transaction
from django.db.models import Model, QuerySet

from games.clubs.changes import lock_club
from games.erasure.erase import erase
from games.models import (
    Club,
    Demotion,
    DisputePhoto,
    Erasure,
    Invitation,
    Membership,
    PasswordReset,
    Player,
    ShareLink,
    Token,
    User,
)
from replays.models.installation import Withdrawal
from replays.models.webhooks import Webhook


@dataclass(frozen=True)
class Kind:
    model: type[Model]
    name: str
    # Names a row in both databases. A primary key does not, since a restore lets it be used again.
    key: str
    # These keep the value that they have now.
    fields: tuple[str, ...] = ()
    # Deleting a row leaves a `Withdrawal`.
    removable: bool = True

    def rows(self, alias: str | None = None) -> QuerySet[Any]:
        return self.model._default_manager.using(alias).all()

    def label(self, value: object) -> str:
        return f"{self.model._meta.model_name}:{value}"


KINDS = (
    Kind(Club, "clubs' visibility", "created_at", ("is_public",), removable=False),
    Kind(User, "passwords", "date_joined", ("password", "is_active"), removable=False),
    Kind(Token, "tokens", "public_id", ("revoked_at",)),
    Kind(Invitation, "invitations", "public_id", ("revoked_at", "uses")),
    Kind(PasswordReset, "password links", "public_id", ("revoked_at",)),
    Kind(Membership, "members", "public_id", ("role",)),
    Kind(ShareLink, "share links", "secret", ("expires_at",)),
    Kind(Webhook, "webhooks", "public_id", ("url", "disabled_reason")),
    Kind(DisputePhoto, "photos", "public_id"),
)


@dataclass
class Carried:
    # How many rows of each kind were changed or removed.
    counts: dict[str, int] = field(default_factory=dict)
    # The kinds that could not be read, which someone must check.
    unread: list[str] = field(default_factory=list)


def remember_removal(kind: Kind, instance: Model, **_signal: object) -> None:
    """Receives `post_delete`."""
    Withdrawal.objects.update_or_create(key=kind.label(getattr(instance, kind.key)), defaults={"values": None})


def carry_over(newer: str) -> Carried:
    """From the connection `newer` to the default one. A damaged file may still give some kinds."""
    carried = Carried()
    for name, step in _steps():
        try:
            with transaction.atomic():
                carried.counts[name] = step(newer)
        except DatabaseError:
            carried.unread.append(name)
            connections[newer].close()
    return carried


def _steps() -> Iterator[tuple[str, Callable[[str], int]]]:
    for kind in KINDS:
        yield kind.name, partial(_carry_rows, kind)
    yield "members' bars on older invitations", _carry_demotions
    yield "sign-ins", _end_sessions
    yield "erased players", _carry_erasures


def _carry_rows(kind: Kind, newer: str) -> int:
    latest = _remembered(newer, kind.label(""))
    for row in kind.rows(newer).values(kind.key, *kind.fields):
        label = kind.label(row.pop(kind.key))
        latest[label] = {name: value for name, value in row.items() if value is not None}
    count = 0
    for row in list(kind.rows().values("pk", kind.key, *kind.fields)):
        values, ours = latest.pop(kind.label(row[kind.key]), {}), kind.rows().filter(pk=row["pk"])
        if values is None:
            ours.delete()
            count += 1
        elif not values.items() <= row.items():
            count += ours.update(**values)
    _remember(latest)
    return count


def _carry_demotions(newer: str) -> int:
    latest, count = _remembered(newer, "demotion/"), 0
    demotions = Demotion.objects.using(newer).values_list("club__created_at", "user__date_joined", "time")
    latest |= {f"demotion/{created}/{joined}": {"time": time} for created, joined, time in demotions}
    for key in list(latest):
        _, created, joined = key.split("/")
        club, user = Club.objects.filter(created_at=created).first(), User.objects.filter(date_joined=joined).first()
        if club and user:
            count += Demotion.objects.update_or_create(club=club, user=user, defaults=latest.pop(key))[1]
    _remember(latest)
    return count


def _carry_erasures(newer: str) -> int:
    """Each player alone: someone who was merged with them at the time of the backup may be another person."""
    latest, count = _remembered(newer, "erasure:"), 0
    if has_table(newer, Erasure):
        erasures = Erasure.objects.using(newer).values("player__public_id", "author", "reason")
        latest |= {f"erasure:{row.pop('player__public_id')}": row for row in map(dict, erasures)}
    for key in list(latest):
        if player := Player.objects.filter(public_id=key.removeprefix("erasure:")).first():
            count += not player.is_erased
            lock_club(player.club)
            erase([player], **latest.pop(key))
    _remember(latest)
    return count


def _end_sessions(newer: str) -> int:
    ended = set(Session.objects.values_list("pk", flat=True)) - set(
        Session.objects.using(newer).values_list("pk", flat=True)
    )
    for key in ended:
        Session.objects.filter(pk=key).delete()
    return len(ended)


def has_table(alias: str, model: type[Model]) -> bool:
    return model._meta.db_table in connections[alias].introspection.table_names()


def _remembered(alias: str, prefix: str) -> dict[str, Any]:
    rows = Withdrawal.objects.using(alias).filter(key__startswith=prefix)
    return dict(rows.values_list("key", "values")) if has_table(alias, Withdrawal) else {}


def _remember(absent: dict[str, Any]) -> None:
    """A later backup has these rows, and may be the next to be restored."""
    rows = [Withdrawal(key=key, values=values) for key, values in absent.items() if values != {}]
    Withdrawal.objects.bulk_create(rows, update_conflicts=True, unique_fields=["key"], update_fields=["values"])
