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
from django.db.models import Model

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

# By the key of a `Withdrawal`, without its prefix: a row's values, or None if it was deleted.
Statements = dict[str, dict[str, Any] | None]


@dataclass(frozen=True)
class WithdrawalKind:
    model: type[Model]
    name: str
    # Names a row in both databases. A primary key does not, since a restore lets it be used again.
    key: str
    # These keep the value that they have now.
    fields: tuple[str, ...] = ()
    # Deleting a row leaves a `Withdrawal`.
    removable: bool = True

    @property
    def prefix(self) -> str:
        return f"{self.model._meta.model_name}:"

    def stated(self, alias: str) -> Statements:
        """Nothing takes a revocation back, so a database that lacks one is only older than the backup."""
        rows = self.model._default_manager.using(alias).values(self.key, *self.fields)
        return {
            str(row.pop(self.key)): {name: value for name, value in row.items() if value or name != "revoked_at"}
            for row in rows
        }

    def apply(self, key: str, values: dict[str, Any] | None) -> bool | None:
        row = self.model._default_manager.filter(**{self.key: key})
        if not row.exists():
            return None
        return bool(row.delete()[0] if values is None else values and row.exclude(**values).update(**values))


KINDS = (
    WithdrawalKind(Club, "clubs' visibility", "created_at", ("is_public",), removable=False),
    WithdrawalKind(User, "passwords", "date_joined", ("password", "is_active"), removable=False),
    WithdrawalKind(Token, "tokens", "public_id", ("revoked_at",)),
    WithdrawalKind(Invitation, "invitations", "public_id", ("revoked_at", "uses")),
    WithdrawalKind(PasswordReset, "password links", "public_id", ("revoked_at",)),
    WithdrawalKind(Membership, "members", "public_id", ("role",)),
    WithdrawalKind(ShareLink, "share links", "secret", ("expires_at",)),
    WithdrawalKind(Webhook, "webhooks", "public_id", ("url", "disabled_reason")),
    WithdrawalKind(DisputePhoto, "photos", "public_id"),
)


@dataclass
class CarriedWithdrawals:
    # How many rows of each kind were changed or removed.
    counts: dict[str, int] = field(default_factory=dict)
    # The kinds that could not be read, which someone must check.
    unread: list[str] = field(default_factory=list)


def remember_removal(kind: WithdrawalKind, instance: Model, **_signal: object) -> None:
    """Receives `post_delete`."""
    Withdrawal.objects.update_or_create(key=f"{kind.prefix}{getattr(instance, kind.key)}", defaults={"values": None})


def carry_over(newer: str) -> CarriedWithdrawals:
    """From the connection `newer` to the default one. A damaged file may still give some kinds."""
    carried = CarriedWithdrawals()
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
        yield kind.name, partial(_carry, kind.prefix, kind.stated, kind.apply)
    yield "members' bars on older invitations", partial(_carry, "demotion/", _demotions, _demote)
    yield "sign-ins", _end_sessions
    yield "erased players", partial(_carry, "erasure:", _erasures, _erase)


def _carry(
    prefix: str, stated: Callable[[str], Statements], apply: Callable[[str, Any], bool | None], newer: str
) -> int:
    """`apply` says whether it changed a row, or None if the backup lacks it.

    Such a row is remembered, since a later backup has it and may be the next to be restored.
    """
    remembered = Withdrawal.objects.using(newer).filter(key__startswith=prefix) if has_table(newer, Withdrawal) else []
    latest = {row.key.removeprefix(prefix): row.values for row in remembered} | stated(newer)
    changed = {key: apply(key, values) for key, values in latest.items()}
    absent = [
        Withdrawal(key=prefix + key, values=values)
        for key, values in latest.items()
        if changed[key] is None and values != {}
    ]
    Withdrawal.objects.bulk_create(absent, update_conflicts=True, unique_fields=["key"], update_fields=["values"])
    return sum(map(bool, changed.values()))


def _demotions(alias: str) -> Statements:
    rows = Demotion.objects.using(alias).values_list("club__created_at", "user__date_joined", "time")
    return {f"{created}/{joined}": {"time": time} for created, joined, time in rows}


def _demote(key: str, values: dict[str, Any]) -> bool | None:
    created, joined = key.split("/")
    club, user = Club.objects.filter(created_at=created).first(), User.objects.filter(date_joined=joined).first()
    return Demotion.objects.update_or_create(club=club, user=user, defaults=values)[1] if club and user else None


def _erasures(alias: str) -> Statements:
    rows = Erasure.objects.using(alias).values_list("player__public_id", "author", "reason")
    return {key: {"author": by, "reason": why} for key, by, why in rows} if has_table(alias, Erasure) else {}


def _erase(public_id: str, values: dict[str, Any]) -> bool | None:
    """Each player alone: someone who was merged with them at the time of the backup may be another person."""
    if (player := Player.objects.filter(public_id=public_id).first()) is None:
        return None
    was_erased = player.is_erased
    lock_club(player.club)
    erase([player], **values)
    return not was_erased


def _end_sessions(newer: str) -> int:
    ended = set(Session.objects.values_list("pk", flat=True)) - set(
        Session.objects.using(newer).values_list("pk", flat=True)
    )
    for key in ended:
        Session.objects.filter(pk=key).delete()
    return len(ended)


def has_table(alias: str, model: type[Model]) -> bool:
    return model._meta.db_table in connections[alias].introspection.table_names()
