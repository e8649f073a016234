"""A dry run's memory from one rolled-back batch to the next. It is a table, so that it outlasts a worker."""

from collections.abc import Sequence

from games.models import Game
from games.services.players import name_key
from games.services.preparation import Prepared
from games.services.transfer.outcomes import Outcome
from replays.models.imports import RehearsedKey
from replays.models.jobs import Job


class Rehearsal:
    def __init__(self, job: Job, records: Sequence[Prepared]) -> None:
        self.job = job
        keys = [key for record in records for key in record.identity.keys]
        self.seen = dict.fromkeys(self._remembered(keys), "")

    def conclude(self, outcomes: Sequence[Outcome]) -> None:
        """After the rollback: announce no player twice, point at no game that does not exist, and remember."""
        names = {name: name_key(name) for outcome in outcomes for name in outcome.new_players}
        announced = self._remembered(list(names.values()))
        ids = [outcome.game_id for outcome in outcomes]
        real = set(Game.objects.filter(public_id__in=ids).values_list("public_id", flat=True))
        for outcome in outcomes:
            outcome.new_players = [name for name in outcome.new_players if names[name] not in announced]
            outcome.game_id = outcome.game_id if outcome.game_id in real else ""
        rows = [RehearsedKey(job=self.job, key=key) for key in {*self.seen, *names.values()}]
        RehearsedKey.objects.bulk_create(rows, ignore_conflicts=True)

    def _remembered(self, keys: Sequence[str]) -> set[str]:
        return set(self.job.rehearsed_keys.filter(key__in=keys).values_list("key", flat=True))
