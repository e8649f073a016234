"""Reading a scope's totals from the live ledger.

All time and a season are one row a player. A range of dates is its whole months, plus the games of its two ends.
A meet is its games alone.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from datetime import date, datetime
from itertools import chain
from typing import Annotated, TypeVar

import msgspec
from django.db.models import Q
from django.utils.functional import cached_property
from msgspec import Meta, Struct

from games.common.transactions import snapshot_transaction
from games.models.blobs import unpack
from replays.models.standings import Ledger, LedgerEntry, LeftOutTotal, PlayerTotal, RatingTotal
from replays.standings import ledger
from replays.standings.ledger import ALL_SIZES, METHOD, USUAL_SIZE, Curve, curve_of
from replays.standings.rating import Rating, RatingSums, fit_ratings
from replays.standings.scope import Scope
from replays.standings.tallies import Figures, GameResult, Profile, Tally, decode_result

T = TypeVar("T")

_decode_figures = msgspec.json.Decoder(Figures).decode
_decode_curve = msgspec.json.Decoder(Curve).decode
_decode_ratings = msgspec.json.Decoder(dict[int, Rating]).decode


def _unpack_profile(blob: bytes) -> Profile:
    return msgspec.json.decode(unpack(blob), type=Profile)


class Freshness(Struct):
    """Workers count games a moment after they change. Adjustments count at once."""

    is_current: bool
    pending_changes: Annotated[int, Meta(description="Rows of the club's change log that are not counted yet.")]
    last_change: Annotated[int, Meta(description="Every change up to this number is counted.")]
    updated_at: datetime | None
    rebuilding: bool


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
        self._loose: list[Q] = [Q(game_id__in=scope.meet.games.values("pk"))] if scope.meet else []
        if scope.season:
            between = (ledger.season_span(scope.season.pk),) * 2
        elif scope.first or scope.last:
            between, ends = ledger.split_range(scope.first or date.min, scope.last or date.max)
            self._loose = [Q(day__range=days) for days in ends]
        else:
            between = (ledger.ALL_TIME,) * 2
        span = Q(span=between[0]) if between[0] == between[1] else Q(span__range=between)
        self._spans = (
            Q(span, ledger=self._live, variant=scope.variant) if self._live and not scope.meet else Q(pk__in=[])
        )
        self._rows = self._spans & Q(seats=scope.seats) if scope.seats else self._spans

    def freshness(self) -> Freshness:
        position = self._live.position if self._live else 0
        pending = self.scope.club.changes.filter(number__gt=position).count()
        updated_at = self._live.updated_at if self._live else None
        return Freshness(pending == 0, pending, position, updated_at, Ledger.State.BUILDING in self._ledgers)

    def figures(self) -> dict[int, dict[int, Figures]]:
        """By player, then by the size of the table."""
        found: defaultdict[int, dict[int, Figures]] = defaultdict(dict)
        loose = ((player, seats, tally.figures()) for (player, seats), tally in self._loose_tallies.items())
        for player, seats, figures in chain(loose, self._stored("figures", _decode_figures)):
            found[player][seats] = found[player][seats] + figures if seats in found[player] else figures
        return dict(found)

    def ratings(self) -> dict[int, Rating]:
        """Workers have fitted all time and each season. Any other scope is fitted here, from their sums."""
        stored = RatingTotal.objects.filter(self._spans)
        taken = stored.filter(seats=ALL_SIZES if self.scope.seats in (None, USUAL_SIZE) else self.scope.seats)
        taken_out = stored.exclude(seats=ALL_SIZES) if self.scope.seats == USUAL_SIZE else stored.none()
        if not taken_out.exists() and (fitted := taken.values_list("ratings", flat=True).first()):
            return _decode_ratings(fitted)
        sums = RatingSums()
        for result in self._loose_games:
            result.count_in(sums)
        for rows, sign in ((taken, 1), (taken_out, -1)):
            for blob in rows.values_list("sums", flat=True):
                sums.add(ledger.unpack_rating_sums(blob), sign)
        return fit_ratings(sums)

    def profiles(self, player: int) -> dict[int, Profile]:
        """By the size of the table."""
        found: defaultdict[int, Profile] = defaultdict(Profile)
        for _, seats, profile in self._stored("tally", _unpack_profile, [player]):
            found[seats].add(profile)
        for (other, seats), tally in self._loose_tallies.items():
            if other == player:
                found[seats].add(tally)
        return dict(found)

    def curves(self, players: Collection[int]) -> dict[int, list[Curve]]:
        """The parts of each player's curve."""
        found: dict[int, list[Curve]] = {player: [] for player in players}
        for (player, _), tally in self._loose_tallies.items():
            if player in found:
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
        rows = PlayerTotal.objects.filter(self._rows, Q() if players is None else Q(player_id__in=players))
        return ((player, seats, decode(data)) for player, seats, data in rows.values_list("player_id", "seats", column))

    @cached_property
    def _loose_games(self) -> list[GameResult]:
        """The games that no stored total covers exactly: a meet's, or those at the ends of a date range."""
        return [
            result
            for games in (self._loose if self._live else [])
            for data in LedgerEntry.objects.filter(games, ledger=self._live).values_list("data", flat=True)
            if (result := decode_result(data)).variant == self.scope.variant
            and self.scope.seats in (None, result.seats)
        ]

    @cached_property
    def _loose_tallies(self) -> dict[tuple[int, int], Tally]:
        """By player and size of table."""
        found: defaultdict[tuple[int, int], Tally] = defaultdict(Tally)
        for result in self._loose_games:
            for seat, player in enumerate(result.players):
                found[player, result.seats].add(Tally.of(result, seat))
        return found
