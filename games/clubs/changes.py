"""A club's write lock and its change log.

Both are an UPDATE of the club's row. That row stays locked until the transaction ends, on PostgreSQL as on SQLite, so
a club's writers take turns and its changes are numbered in the order that they commit.
"""

from collections.abc import Sequence
from functools import partial

from django.db import connection, transaction
from django.dispatch import Signal

from games.common.inserts import insert_rows
from games.common.rows import update_row
from games.models import Change, Club, Game

# Sent with `club_id` once a change is committed.
club_changed = Signal()

_SETTINGS = ("last_change", "settings_version", "time_zone", "house_rules", "max_side_stake")
# Every write starts with this. The ORM has no UPDATE that returns a row, and would need a second statement.
_LOCK = f"UPDATE games_club SET last_change = last_change WHERE id = %s RETURNING id, {', '.join(_SETTINGS)}"


def lock_club(club: Club) -> None:
    """Wait for the club's write lock, and bring its `last_change`, zone and rules up to date."""
    _require_transaction()
    if not (rows := list(Club.objects.raw(_LOCK, [club.pk]))):
        raise Club.DoesNotExist
    for name in _SETTINGS:
        setattr(club, name, getattr(rows[0], name))


def log_change(club: Club, kind: str, action: str, subject: str = "", *, author: str, game: Game | None = None) -> None:
    log_changes(club, [Change(kind=kind, action=action, subject=subject, author=author, game=game)])


def log_game_change(game: Game, action: str, author: str) -> None:
    log_changes(game.club, [game_change(game, action, author)])


def game_change(game: Game, action: str, author: str) -> Change:
    return Change(kind=Change.Kind.GAME, action=action, subject=game.public_id, game=game, author=author)


def log_changes(club: Club, changes: Sequence[Change]) -> None:
    """Number and save changes in the transaction that made them."""
    if not changes:
        return
    _require_transaction()
    while not _take_numbers(club, len(changes)):
        lock_club(club)
    for number, change in enumerate(changes, club.last_change - len(changes) + 1):
        change.club_id, change.number = club.pk, number
    insert_rows(changes)
    transaction.on_commit(partial(club_changed.send_robust, sender=Change, club_id=club.pk))


def _take_numbers(club: Club, count: int) -> bool:
    """Fails if this copy of the club is out of date, which it is not once the lock is held."""
    last = club.last_change + count
    if not update_row(club, {"last_change": last}, last_change=club.last_change):
        return False
    club.last_change = last
    return True


def _require_transaction() -> None:
    if not connection.in_atomic_block:
        raise transaction.TransactionManagementError("A club can only be locked inside a transaction.")
