"""A club's write lock and its change log.

Both are an UPDATE of the club's row. That row stays locked until the transaction ends, on PostgreSQL as on SQLite, so
a club's writers take turns and its changes are numbered in the order that they commit.
"""

import json
from collections.abc import Sequence
from functools import partial
from typing import Any

from django.db import connection, transaction
from django.dispatch import Signal

from games.common.rows import insert_rows
from games.models import Change, Club, Game

# Sent with `club_id` once a change is committed.
club_changed = Signal()

# Every write starts with this. The ORM has no UPDATE that returns a row, and would need a second statement.
_ADVANCE = """
    UPDATE games_club SET last_change = last_change + %s WHERE id = %s
    RETURNING last_change, settings_version, time_zone, max_side_stake, house_rules
"""


def lock_club(club: Club, *, reserve: int = 0) -> None:
    """Wait for the club's write lock, and bring its `last_change`, zone and rules up to date.

    It can `reserve` numbers for the changes that are expected, which the next `log_changes` must be told of.
    """
    club.last_change, club.settings_version, club.time_zone, club.max_side_stake, rules = _advance(club, reserve)
    club.house_rules = json.loads(rules)


def log_change(club: Club, kind: str, action: str, subject: str = "", *, author: str) -> None:
    log_changes(club, [Change(kind=kind, action=action, subject=subject, author=author)])


def game_change(game: Game, action: str, author: str) -> Change:
    return Change(kind=Change.Kind.GAME, action=action, subject=game.public_id, game=game, author=author)


def log_changes(club: Club, changes: Sequence[Change], *, reserved: int = 0) -> None:
    """Number and save changes in the transaction that made them."""
    if len(changes) != reserved:
        club.last_change = _advance(club, len(changes) - reserved)[0]
    if changes:
        for number, change in enumerate(changes, club.last_change - len(changes) + 1):
            change.club_id, change.number = club.pk, number
        insert_rows(changes)
        transaction.on_commit(partial(club_changed.send_robust, sender=Change, club_id=club.pk))


def _advance(club: Club, count: int) -> Any:
    if not connection.in_atomic_block:
        raise transaction.TransactionManagementError("A club can only be locked inside a transaction.")
    with connection.cursor() as cursor:
        cursor.execute(_ADVANCE, [count, club.pk])
        if not (rows := cursor.fetchall()):
            raise Club.DoesNotExist
    return rows[0]
