"""Storing a batch of items, or in a dry run finding out what that would do."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Any

from django.db import transaction

from games import engine
from games.actors import Actor
from games.envelope.lines import AdjustmentLine, Header, PlayersLine, SeasonLine
from games.models import Player, Role
from games.problems import Problem
from games.services.changes import lock_club
from games.services.preparation import Prepared
from games.services.submission import store
from games.services.transfer.adjustments import restore_adjustment
from games.services.transfer.games import ReadyGame, restore_lines
from games.services.transfer.outcomes import Outcome
from games.services.transfer.players import restore_players
from games.services.transfer.settings import restore_season, restore_settings
from replays.models.jobs import Job
from replays.services.imports.reading import Item, Work
from replays.services.imports.rehearsal import Rehearsal

Batch = Sequence[tuple[Item, Work]]


class Storer:
    def __init__(self, job: Job) -> None:
        self.job = job
        self.club = job.club
        self.actor = Actor(Role(job.params["role"]), job.requested_by)
        self._cast: tuple[PlayersLine | None, Mapping[str, Player]] = (None, {})

    def store(self, batch: Batch) -> list[Outcome]:
        """Call inside a transaction."""
        lock_club(self.club)
        if not self.job.params["dry_run"]:
            return self._store(batch, seen=None)
        rehearsal = Rehearsal(self.job, [work for _item, work in batch if isinstance(work, Prepared)])
        with transaction.atomic():
            outcomes = self._store(batch, rehearsal.seen)
            transaction.set_rollback(True)
        self._cast = (None, {})
        self.club.refresh_from_db()
        rehearsal.conclude(outcomes)
        return outcomes

    def _store(self, batch: Batch, seen: dict[str, str] | None) -> list[Outcome]:
        outcomes: list[Outcome] = []
        for (kind, _cast), group in groupby(batch, lambda pair: (type(pair[1]), id(pair[0].players))):
            pairs = list(group)
            works: list[Any] = [work for _item, work in pairs]
            if kind is Outcome:
                outcomes += works
            elif kind is Prepared:
                outcomes += map(Outcome.of, store(self.club, works, self.actor.name, seen=seen))
            elif kind is ReadyGame:
                outcomes += restore_lines(self.club, works, self._players(pairs[0][0]), self.actor.name)
            else:
                outcomes += [self._restore(item, work) for item, work in pairs]
        return outcomes

    def _restore(self, item: Item, line: Work) -> Outcome:
        """The services open a savepoint of their own, so a refusal leaves nothing."""
        try:
            match line:
                case Header():
                    return restore_settings(self.club, line, self.actor)
                case SeasonLine():
                    return restore_season(self.club, line, self.actor)
                case AdjustmentLine():
                    return restore_adjustment(self.club, line, self._players(item), self.actor.name)
                case PlayersLine():
                    names = [player.name for player in restore_players(self.club, line, self.actor.name).new_players]
                    return Outcome("created" if names else "existing", new_players=names)
        except (Problem, engine.Unreadable) as refusal:
            return Outcome.of(refusal)
        raise TypeError(f"Cannot restore a {type(line).__name__}")

    def _players(self, item: Item) -> Mapping[str, Player]:
        """Looked up rather than remembered, since another worker may have stored them, or a dry run not at all."""
        if item.players and item.players is not self._cast[0]:
            try:
                self._cast = (item.players, restore_players(self.club, item.players, self.actor.name).players)
            except Problem:
                self._cast = (item.players, {})  # Their own line's result says why.
        return self._cast[1]
