from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any

from games import engine
from replays.models.audits import Finding, FindingDetails
from replays.services.audits.stored import StoredGame


@dataclass
class Report:
    """What one chunk of an audit has found so far."""

    hands: int = 0
    findings: list[Finding] = field(default_factory=list)
    deals: bytearray = field(default_factory=bytearray)
    tallies: defaultdict[int, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))

    def add(
        self,
        game: StoredGame,
        kind: Finding.Kind,
        *,
        revision: int | None = None,
        hand: int | None = None,
        proposal: str = "",
        **facts: Any,
    ) -> None:
        details = FindingDetails(**facts)
        finding = Finding(
            game_id=game.pk,
            revision=game.revision_number if revision is None else revision,
            hand=hand,
            move=details.error.move if details.error else None,
            kind=kind,
            data=engine.dump(details),
            proposal=proposal,
        )
        self.findings.append(finding)
