"""Reading a scope's totals from the live ledger.

All time and a season are one row a player. A range of dates is its whole months, plus the games of its two ends.
A meet is its games alone.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from datetime import date, datetime
from itertools import chain
from typing import Annotated, Any, TypeVar

import msgspec
from django.db.models import Q
from django.utils.functional import cached_property
from msgspec import Meta, Struct

from games.archive.adjustments import adjustment_points
from games.common.transactions import snapshot_transaction
from games.models.blobs import unpack
from replays.models.standings import Board, BoardRow, Ledger, LedgerEntry, LedgerTotal, LeftOutTotal
from replays.standings import ledger
from replays.standings.ledger import METHOD, Curve, curve_of
from replays.standings.scope import Scope
from replays.standings.tallies import Figures, GameResult, Profile, Tally, decode_result

T = TypeVar("T")

_decode_figures = msgspec.json.Decoder(Figures).decode
_decode_curve = msgspec.json.Decoder(Curve).decode


def _unpack_profile(blob: bytes) -> Profile:
    return msgspec.json.decode(unpack(blob), type=Profile)


class Freshness(Struct):
    """Workers count games a moment after they change. Adjustments count at once."""

    is_current: Annotated[bool, Meta(description="No change is pending, and the ratings take in every game.")]
    pending_changes: Annotated[int, Meta(description="Rows of the club's change log that are not counted yet.")]
    last_change: Annotated[int, Meta(description="Every change up to this number is counted.")]
    updated_at: datetime | None
    rebuilding: bool


def board_key(scope: Scope) -> dict[str, Any]:
    first, last = (None, None) if scope.season else (scope.first, scope.last)
    return {
        "variant": scope.variant,
        "season_id": scope.season.pk if scope.season else 0,
        "seats": scope.seats or 0,
        "first": first or date.min,
        "last": last or date.max,
    }


@contextmanager
def totals_of(scope: Scope) -> Iterator["Totals"]:
    """Everything read inside the block comes from one snapshot."""
    with snapshot_transaction():
        yield Totals(scope)


class Totals:
    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        readable = Ledger.objects.filter(club=scope.club, method=METHOD)
        self._ledgers = {ledger.state: ledger for ledger in readable}
        self._live = self._ledgers.get(Ledger.State.LIVE)
        self.version = self._live.version if self._live else 0
        self._loose: list[Q] = [Q(game_id__in=scope.meet.games.values("pk"))] if scope.meet else []
        if scope.season:
            between = (ledger.season_span(scope.season.pk),) * 2
        elif scope.first or scope.last:
            between, ends = ledger.split_range(scope.first or date.min, scope.last or date.max)
            self._loose = [Q(day__range=days) for days in ends]
        else:
            between = (ledger.ALL_TIME,) * 2
        span = Q(span=between[0]) if between[0] == between[1] else Q(span__range=between)
        rows = Q(span, ledger=self._live, variant=scope.variant) if self._live and not scope.meet else Q(pk__in=[])
        self._rows = rows & Q(seats=scope.seats) if scope.seats else rows

    @cached_property
    def board(self) -> Board | None:
        if self._live is None or self.scope.meet:
            return None
        return self._live.boards.filter(**board_key(self.scope)).first()

    @cached_property
    def adjustments(self) -> dict[int, int]:
        """Points by player."""
        return adjustment_points(self.scope.adjustments)

    @cached_property
    def freshness(self) -> Freshness:
        position = self._live.position if self._live else 0
        pending = self.scope.club.changes.filter(number__gt=position).count()
        updated_at = self._live.updated_at if self._live else None
        is_rated = not self.board or self.board.rated_version >= self.board.changed_version
        return Freshness(
            is_rated and not pending, pending, position, updated_at, Ledger.State.BUILDING in self._ledgers
        )

    def figures(self, players: Collection[int] | None = None) -> dict[int, dict[int, Figures]]:
        """By player, then by the size of the table."""
        found: defaultdict[int, dict[int, Figures]] = defaultdict(dict)
        loose = ((player, seats, tally.figures()) for (player, seats), tally in self._loose_tallies(players).items())
        for player, seats, figures in chain(loose, self._stored("figures", _decode_figures, players)):
            if figures.games:
                found[player][seats] = found[player][seats] + figures if seats in found[player] else figures
        return dict(found)

    def changed_since(self, version: int) -> set[int]:
        """The players whose totals, in any scope, have been written since that version of the ledger."""
        rows = LedgerTotal.objects.filter(ledger=self._live, span=ledger.ALL_TIME, version__gt=version)
        return set(rows.values_list("player_id", flat=True))

    def ratings(self, players: Collection[int] | None = None) -> dict[int, tuple[float, float]]:
        """Each with its uncertainty, as a worker last fitted them."""
        rows = self.board.rows.exclude(rating=None) if self.board else BoardRow.objects.none()
        rows = rows if players is None else rows.filter(player__in=players)
        rated: Any = rows.values_list("player", "rating", "rating_uncertainty")
        return {player: (rating, uncertainty) for player, rating, uncertainty in rated}

    def games(self) -> Iterator[GameResult]:
        """All of the scope's, one by one."""
        return self._results(Q(day__range=(self.scope.first or date.min, self.scope.last or date.max)))

    def profiles(self, player: int) -> dict[int, Profile]:
        """By the size of the table."""
        found: defaultdict[int, Profile] = defaultdict(Profile)
        for _, seats, profile in self._stored("tally", _unpack_profile, [player]):
            found[seats].add(profile)
        for (_, seats), tally in self._loose_tallies([player]).items():
            found[seats].add(tally)
        return dict(found)

    def curves(self, players: Collection[int]) -> dict[int, list[Curve]]:
        """The parts of each player's curve."""
        found: dict[int, list[Curve]] = {player: [] for player in players}
        for (player, _), tally in self._loose_tallies(found).items():
            found[player].append(curve_of(tally))
        for player, _, curve in self._stored("curve", _decode_curve, players):
            found[player].append(curve)
        return found

    def left_out(self) -> Counter[str]:
        stored = LeftOutTotal.objects.filter(self._rows).values_list("counts", flat=True)
        return sum(map(Counter, chain(stored, (result.left_out for result in self._loose_games))), Counter())

    def _stored(
        self, column: str, decode: Callable[[bytes], T], players: Collection[int] | None = None
    ) -> Iterator[tuple[int, int, T]]:
        rows = LedgerTotal.objects.filter(self._rows, Q() if players is None else Q(player_id__in=players))
        return ((player, seats, decode(data)) for player, seats, data in rows.values_list("player_id", "seats", column))

    @cached_property
    def _loose_games(self) -> list[GameResult]:
        """The games that no stored total covers exactly: a meet's, or those at the ends of a date range."""
        return [result for games in self._loose for result in self._results(games)]

    def _results(self, games: Q) -> Iterator[GameResult]:
        entries = self._live.entries.filter(games) if self._live else LedgerEntry.objects.none()
        for data in entries.values_list("data", flat=True).iterator():
            result = decode_result(data)
            if result.variant == self.scope.variant and self.scope.seats in (None, result.seats):
                yield result

    def _loose_tallies(self, players: Collection[int] | None) -> dict[tuple[int, int], Tally]:
        """By player and size of table."""
        found: defaultdict[tuple[int, int], Tally] = defaultdict(Tally)
        for result in self._loose_games:
            for seat, player in enumerate(result.players):
                if players is None or player in players:
                    found[player, result.seats].add(Tally.of(result, seat))
        return found
