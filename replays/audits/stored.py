"""Games exactly as stored. Any part may be damaged, and reads as None if it is."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Annotated, Any, NamedTuple

import msgspec
from django.db.models import FilteredRelation, Q, QuerySet

from games import engine
from games.models import Game
from games.models.blobs import unpack

GAMES_PER_QUERY = 250
# A blob that does not open, JSON of the wrong shape, or in SQLite a value of the wrong type.
DAMAGE = (ValueError, TypeError, RecursionError)
_PlayerIds = Annotated[list[int], msgspec.Meta(min_length=2, max_length=engine.MOST_PLAYERS)]


class StoredRevision(NamedTuple):
    number: int
    digest: str
    previous_digest: str
    data: bytes
    verdict_data: bytes | None
    player_ids: Any

    def canonical(self) -> bytes | None:
        return _unpacked(self.data)

    def verdict_json(self) -> bytes | None:
        return _unpacked(self.verdict_data or b"")

    def verdict(self) -> engine.Verdict | None:
        try:
            return engine.load_verdict(self.verdict_json() or b"")
        except DAMAGE:
            return None

    def players(self) -> list[int] | None:
        return read_players(self.player_ids)


@dataclass(slots=True)
class StoredGame:
    pk: int
    revision_number: int
    state: str
    season_id: int | None
    revisions: list[StoredRevision]

    @property
    def current(self) -> StoredRevision | None:
        return next((revision for revision in self.revisions if revision.number == self.revision_number), None)


def stored_games(pks: Sequence[int]) -> Iterator[StoredGame]:
    """One statement reads all of a game, so one that is being corrected is seen wholly before or wholly after."""
    accepted = FilteredRelation("revisions__verdicts", condition=Q(revisions__verdicts__accepted=True))
    columns: QuerySet[Any, Any] = Game.objects.annotate(accepted=accepted).values_list(
        "pk",
        "revision_number",
        "state",
        "season_id",
        "revisions__number",
        "revisions__digest",
        "revisions__previous_digest",
        "revisions__data",
        "accepted__data",
        "revisions__player_ids",
    )
    for start in range(0, len(pks), GAMES_PER_QUERY):
        rows = sorted(columns.filter(pk__in=pks[start : start + GAMES_PER_QUERY]), key=lambda row: (row[0], row[4]))
        for (pk, number, state, season_id), own_rows in groupby(rows, key=lambda row: row[:4]):
            revisions = [StoredRevision(*row[4:]) for row in own_rows if row[4] is not None]
            yield StoredGame(pk, number, state, season_id, revisions)


def read_players(player_ids: object) -> list[int] | None:
    try:
        return list(msgspec.convert(player_ids, _PlayerIds))
    except DAMAGE:
        return None


def _unpacked(blob: bytes) -> bytes | None:
    try:
        return unpack(blob)
    except DAMAGE:
        return None
