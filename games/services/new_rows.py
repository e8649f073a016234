"""Writing new games with one INSERT a table, however many there are."""

from dataclasses import dataclass, field

from games.models import Change, Club, Draft, Game, GameEvent, GameKey, Player, Revision, Seat, Verdict
from games.models.inserts import insert_rows
from games.services.changes import log_changes
from games.services.contents import Content


@dataclass(slots=True)
class Stored:
    """What became of a record. `content` and `players` are given for a game that was just made from it."""

    game: Game
    created: bool
    new_players: list[Player] = field(default_factory=list)
    content: Content | None = None
    players: list[Player] | None = None


@dataclass(slots=True)
class NewRows:
    games: list[Game] = field(default_factory=list)
    drafts: list[Draft] = field(default_factory=list)
    revisions: list[Revision] = field(default_factory=list)
    verdicts: list[Verdict] = field(default_factory=list)
    seats: list[Seat] = field(default_factory=list)
    events: list[GameEvent] = field(default_factory=list)
    keys: list[GameKey] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)

    def save(self, club: Club) -> None:
        """In an order that gives each row its parent's key. An empty list costs no query."""
        for rows in (self.games, self.drafts, self.revisions, self.verdicts, self.seats, self.events, self.keys):
            insert_rows(rows)
        log_changes(club, self.changes)
