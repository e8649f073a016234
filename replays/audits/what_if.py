"""The what-if audit of one game: the stored verdict, which the leaderboard counts, beside one under other rules."""

from collections.abc import Mapping
from typing import Any

from games import engine
from games.models import Club
from replays.audits.checks import Report, check_integrity
from replays.audits.stored import StoredGame
from replays.models.audits import Finding, HandChange, HandOutcome
from replays.standings.counting import least_evidence, seat_points


class WhatIf:
    def __init__(self, club: Club, variant: str | None, rules: Mapping[str, Any]) -> None:
        self.variant, self.rules = variant, rules
        self.least_evidence = {
            (season.pk if season else None): least_evidence(club, season) for season in (None, *club.seasons.all())
        }

    def check(self, game: StoredGame, report: Report) -> None:
        record = check_integrity(game, report)
        if game.current is None or (players := game.current.players()) is None:
            return
        before = game.current.verdict()
        if before is None:
            report.add(game, Finding.Kind.UNREADABLE, unreadable="verdict")
            return
        if len(players) != len(before.totals):
            return  # The integrity check has reported the list of players.
        # A game that was corrected to another variant after the audit chose it has left this leaderboard.
        if before.rules.variant != self.variant:
            return
        # A game whose record is damaged is still on the leaderboard, so it counts as it stands.
        after = engine.rescore(record, self._changes_to(record)) if record else before
        report.counts.update(
            hands_not_rescored=sum(hand.has_note("not_rescored") for hand in after.hands),
            games_not_rescored=int(after.evidence == "totals"),
        )
        changes = [
            HandChange(number, HandOutcome.of(old), HandOutcome.of(new))
            for number, (old, new) in enumerate(zip(before.hands, after.hands, strict=True))
            if (old.points, old.deltas) != (new.points, new.deltas)
        ]
        for change in changes:
            report.add(game, Finding.Kind.SCORE_CHANGED, hand=change.hand, changes=[change])
        evidence = self.least_evidence.get(game.season_id) or self.least_evidence[None]
        if old_points := seat_points(before, evidence):
            for player, old, new in zip(players, old_points, seat_points(after, evidence) or old_points, strict=True):
                report.tallies[player].update(games=1, before=old, after=new)

    def _changes_to(self, record: engine.Record) -> dict[str, Any]:
        """`points` and `excludes` keep the game's entries for the items that they do not name."""
        return {
            rule: record.rules.get(rule, {}) | value if isinstance(value, dict) else value
            for rule, value in self.rules.items()
        }
