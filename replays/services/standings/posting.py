"""Bringing a ledger's totals into line with some games as they now are."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field

import msgspec
from django.db.models import Q
from msgspec.json import encode

from games.models.blobs import pack, unpack
from games.models.inserts import upsert_rows
from replays.models.standings import Ledger, LedgerEntry, LeftOutTotal, PlayerTotal
from replays.services.standings.curves import Curve
from replays.services.standings.results import GameResult, decode_result
from replays.services.standings.spans import spans_holding
from replays.services.standings.tallies import Tally

# Raise it when what is stored, or how it is counted, changes. Workers then rebuild every ledger.
METHOD = 2

_decode_tally = msgspec.json.Decoder(Tally).decode


@dataclass
class Difference:
    """What some games add to one span's totals."""

    tallies: defaultdict[int, Tally] = field(default_factory=lambda: defaultdict(Tally))
    left_out: Counter[str] = field(default_factory=Counter)


class Posting:
    """Works out every row when it is made, so that `save` holds the database's lock only to write."""

    def __init__(self, ledger: Ledger, results: Mapping[int, GameResult]) -> None:
        self.ledger = ledger
        self.entries: list[LedgerEntry] = []
        self.totals: list[PlayerTotal] = []
        self.left_out: list[LeftOutTotal] = []
        self.emptied: list[Q] = []
        self._differences: defaultdict[tuple[str, int], Difference] = defaultdict(Difference)

        stored = ledger.entries.filter(game_id__in=results).values_list("game_id", "data")
        before = {game_id: decode_result(data) for game_id, data in stored}
        for game_id, result in results.items():
            if result != before.get(game_id):
                if game_id in before:
                    self._count(before[game_id], -1)
                self._count(result, 1)
                entry = LedgerEntry(ledger_id=ledger.pk, game_id=game_id, day=result.day, data=encode(result))
                self.entries.append(entry)
        while self._differences:
            (variant, span), difference = self._differences.popitem()
            self._total(variant, span, difference.tallies)
            self._leave_out(variant, span, difference.left_out)

    def save(self) -> None:
        upsert_rows(self.entries, ("ledger_id", "game_id"))
        upsert_rows(self.totals, ("ledger_id", "variant", "span", "player_id"))
        upsert_rows(self.left_out, ("ledger_id", "variant", "span"))
        for emptied in self.emptied:
            self.ledger.totals.filter(emptied).delete()

    def _count(self, result: GameResult, sign: int) -> None:
        tallies = {player: Tally.of(result, seat) for seat, player in enumerate(result.players)}
        for span in spans_holding(result.day, result.season_id):
            difference = self._differences[result.variant, span]
            for reason, count in result.left_out.items():
                difference.left_out[reason] += sign * count
            for player, tally in tallies.items():
                difference.tallies[player].add(tally, sign)

    def _total(self, variant: str, span: int, differences: Mapping[int, Tally]) -> None:
        rows = self.ledger.totals.filter(variant=variant, span=span, player_id__in=differences)
        stored = dict(rows.values_list("player_id", "tally"))
        for player, difference in differences.items():
            tally = difference
            if player in stored:
                tally = _decode_tally(unpack(stored[player]))
                tally.add(difference)
            key = {"variant": variant, "span": span, "player_id": player}
            if not tally.places:
                self.emptied.append(Q(**key))
                continue
            drawn = {"figures": encode(tally.figures()), "curve": encode(curve_of(tally))}
            self.totals.append(PlayerTotal(ledger_id=self.ledger.pk, tally=pack(encode(tally)), **key, **drawn))

    def _leave_out(self, variant: str, span: int, difference: Counter[str]) -> None:
        if any(difference.values()):
            stored = self.ledger.left_out.filter(variant=variant, span=span).first()
            counts = Counter(stored.counts if stored else {}) + difference
            self.left_out.append(LeftOutTotal(ledger=self.ledger, variant=variant, span=span, counts=counts))


def curve_of(tally: Tally) -> Curve:
    return Curve.of({day: points for day, (_, points) in tally.days.items()})
