"""Reading a scope's totals from the live ledger.

All time and a season are one row a player. A range of dates is its whole months, plus the games of its two ends.
A meet is its games alone.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from datetime import date, datetime
from typing import Annotated, TypeVar

import msgspec
from django.db.models import Q
from django.utils.functional import cached_property
from msgspec import Meta, Struct

from games.common.transactions import snapshot_transaction
from games.models.blobs import unpack
from replays.models.standings import Ledger, LedgerEntry, LeftOutTotal, PlayerTotal, RatingTotal
from replays.standings import ledger
from replays.standings.ledger import METHOD, Curve, LedgerChange, curve_of
from replays.standings.rating import Rating, RatingSums, fit_ratings
from replays.standings.scope import Scope
from replays.standings.tallies import Figures, Profile, Tally, decode_result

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
        self._rows = (
            Q(span, ledger=self._live, variant=scope.variant) if self._live and not scope.meet else Q(pk__in=[])
        )

    def freshness(self) -> Freshness:
        position = self._live.position if self._live else 0
        pending = self.scope.club.changes.filter(number__gt=position).count()
        updated_at = self._live.updated_at if self._live else None
        return Freshness(pending == 0, pending, position, updated_at, Ledger.State.BUILDING in self._ledgers)

    def figures(self) -> dict[int, Figures]:
        found = {player: tally.figures() for player, tally in self._loose_games.tallies.items()}
        for player, figures in self._stored("figures", _decode_figures):
            found[player] = found[player] + figures if player in found else figures
        return found

    def ratings(self) -> dict[int, Rating]:
        """Workers have fitted all time and each season. Any other scope is fitted here, from their sums."""
        stored = RatingTotal.objects.filter(self._rows)
        if fitted := stored.filter(span__lte=ledger.ALL_TIME).values_list("ratings", flat=True).first():
            return _decode_ratings(fitted)
        sums = RatingSums()
        sums.add(self._loose_games.rating_sums)
        for month in stored.values_list("sums", flat=True):
            sums.add(ledger.unpack_rating_sums(month))
        return fit_ratings(sums)

    def profile(self, player: int) -> Profile:
        parts: list[Profile] = [profile for _, profile in self._stored("tally", _unpack_profile, [player])]
        profile = parts.pop() if parts else Profile()
        for part in [*parts, self._loose_games.tallies.get(player, Profile())]:
            profile.add(part)
        return profile

    def curves(self, players: Collection[int]) -> dict[int, list[Curve]]:
        """The parts of each player's curve."""
        found = defaultdict(list)
        for player in self._loose_games.tallies.keys() & players:
            found[player].append(curve_of(self._loose_games.tallies[player]))
        for player, curve in self._stored("curve", _decode_curve, players):
            found[player].append(curve)
        return {player: found[player] for player in players}

    def left_out(self) -> Counter[str]:
        stored = LeftOutTotal.objects.filter(self._rows).values_list("counts", flat=True)
        return sum(map(Counter, stored), self._loose_games.left_out)

    def _stored(
        self, column: str, decode: Callable[[bytes], T], players: Collection[int] | None = None
    ) -> Iterator[tuple[int, T]]:
        rows = PlayerTotal.objects.filter(self._rows, Q() if players is None else Q(player_id__in=players))
        return ((player, decode(data)) for player, data in rows.values_list("player_id", column))

    @cached_property
    def _loose_games(self) -> LedgerChange:
        """The games that no stored total covers exactly: a meet's, or those at the ends of a date range."""
        found = LedgerChange()
        for games in self._loose if self._live else []:
            entries = LedgerEntry.objects.filter(games, ledger=self._live).values_list("data", flat=True)
            for result in map(decode_result, entries.iterator()):
                if result.variant == self.scope.variant:
                    found.left_out.update(result.left_out)
                    result.count_in(found.rating_sums)
                    for seat, player in enumerate(result.players):
                        found.tallies[player].add(Tally.of(result, seat))
        return found
