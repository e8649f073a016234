"""Preparing and storing a batch of items, or in a dry run finding out what that would do."""

from collections.abc import Mapping, Sequence
from itertools import groupby, starmap
from typing import Any

import msgspec
from django.db import transaction
from django.utils.translation import gettext as _

from games import engine
from games.archive.edit import edit_game
from games.archive.identity import KnownGames
from games.archive.players import name_key
from games.archive.policy import Policy
from games.archive.submit import Prepared, prepare, read_submission, store
from games.clubs.access import Actor
from games.clubs.changes import lock_club
from games.common.problems import Problem
from games.models import Game, Player, Role
from games.transfer import envelope
from games.transfer.club_restore import restore_players, restore_season, restore_settings
from games.transfer.game_restore import ReadyGame, make_ready, restore_adjustment, restore_lines
from games.transfer.outcomes import Outcome
from replays.imports.plan import plan_of
from replays.imports.sources import EDIT_SOURCE, Trace
from replays.imports.staging import GameToChange, StagedItem, staged_items
from replays.imports.undo import withdraw
from replays.imports.wording import game_words, refusal
from replays.jobs.runner import Interrupted
from replays.models.imports import DryRunKey
from replays.models.jobs import Job

Work = Prepared | GameToChange | ReadyGame | envelope.EnvelopeLine | Outcome
Batch = Sequence[tuple[StagedItem, Work]]


class DryRun:
    """What a dry run would have stored so far. Each batch is rolled back, so this is kept in a table of its own."""

    def __init__(self, job: Job, records: Sequence[Prepared]) -> None:
        self.job = job
        keys = [key for record in records for key in record.identity.keys]
        self.seen = dict.fromkeys(self._remembered(keys), "")

    def conclude(self, outcomes: Sequence[Outcome]) -> None:
        """Call after the rollback. Drops repeated new players and the ids of rolled-back games, and saves the keys."""
        names = {name: name_key(name) for outcome in outcomes for name in outcome.new_players}
        announced = self._remembered(list(names.values()))
        ids = [outcome.game_id for outcome in outcomes]
        real = set(Game.objects.filter(public_id__in=ids).values_list("public_id", flat=True))
        for outcome in outcomes:
            outcome.new_players = [name for name in outcome.new_players if names[name] not in announced]
            outcome.game_id = outcome.game_id if outcome.game_id in real else ""
        rows = [DryRunKey(job=self.job, key=key) for key in {*self.seen, *names.values()}]
        DryRunKey.objects.bulk_create(rows, ignore_conflicts=True)

    def _remembered(self, keys: Sequence[str]) -> set[str]:
        return set(self.job.dry_run_keys.filter(key__in=keys).values_list("key", flat=True))


class ImportWriter:
    def __init__(self, job: Job) -> None:
        self.job, self.club, self.plan = job, job.club, plan_of(job)
        self.actor = Actor(self.plan.role, job.requested_by)
        self.matches = {name_key(name): player for name, player in self.plan.matches.items()}
        self._policy = Policy.current(self.club)
        self._matched: tuple[int | None, Mapping[str, Player]] = (None, {})

    def prepare(self, item: StagedItem) -> Work:
        """The slow part, which needs no lock."""
        try:
            if item.outcome:
                return item.outcome
            if item.target and not item.data:
                return item.target
            if item.target or item.key:
                return self._prepare_record(item)
            line: envelope.EnvelopeLine = msgspec.json.decode(item.data, type=envelope.EnvelopeLine)
            if isinstance(line, envelope.DamagedLine):
                raise envelope.damaged_game(line)
            return make_ready(line) if isinstance(line, envelope.GameLine) else line
        except (Problem, engine.Unreadable) as error:
            return refusal(error, item.data, item.line)

    def store(self, batch: Batch) -> list[Outcome]:
        """Call inside a transaction."""
        lock_club(self.club)
        if not self.plan.dry_run:
            return self._store(batch, seen=None)
        dry_run = DryRun(self.job, [work for _item, work in batch if isinstance(work, Prepared)])
        with transaction.atomic():
            outcomes = self._store(batch, dry_run.seen)
            transaction.set_rollback(True)
        self._matched = (None, {})
        self.club.refresh_from_db()
        dry_run.conclude(outcomes)
        return outcomes

    def _prepare_record(self, item: StagedItem) -> Prepared:
        if self._policy.version != self.club.settings_version:
            self._policy = Policy.current(self.club)
        # Only hands are read by the rules.
        record, player_ids, meet = read_submission(item.data, None if item.is_totals else self._policy)
        if not record.hands and not record.totals:
            raise engine.Unreadable.because("no_hands").under("/hands")
        if self.matches:
            given = zip(record.players, player_ids or [None] * len(record.players), strict=True)
            player_ids = [public_id or self.matches.get(name_key(name)) for name, public_id in given]
        return prepare(record, self._policy, player_ids=player_ids, import_key=item.key, meet=meet)

    def _store(self, batch: Batch, seen: dict[str, str] | None) -> list[Outcome]:
        """New games that follow one another are stored together."""
        outcomes: list[Outcome] = []
        kinds = groupby(batch, lambda pair: (type(pair[1]), pair[0].target is None, pair[0].players_entry))
        for (kind, is_new, _players_entry), group in kinds:
            pairs = list(group)
            works: list[Any] = [work for _item, work in pairs]
            if kind is Prepared and is_new:
                outcomes += map(Outcome.of, store(self.club, works, self.actor.name, seen=seen))
            elif kind is ReadyGame:
                outcomes += restore_lines(self.club, works, self._players(pairs[0][0]), self.actor.name)
            else:
                outcomes += starmap(self._store_one, pairs)
        return outcomes

    def _store_one(self, item: StagedItem, work: Work) -> Outcome:
        """The services open a savepoint of their own, so a refusal leaves nothing."""
        try:
            match work:
                case Outcome():
                    return work
                case Prepared() if item.target:
                    return self._correct(item, item.target, work)
                case GameToChange():
                    return self._void(item, work)
                case envelope.Header():
                    return restore_settings(self.club, work, self.actor)
                case envelope.SeasonLine():
                    return restore_season(self.club, work, self.actor)
                case envelope.AdjustmentLine():
                    return restore_adjustment(self.club, work, self._players(item), self.actor.name)
                case envelope.PlayersLine():
                    added = restore_players(self.club, work, self.actor.name).new_players
                    return Outcome.adding("created" if added else "existing", added)
        except (Problem, engine.Unreadable) as error:
            return refusal(error)
        raise TypeError(f"Cannot store a {type(work).__name__}")

    def _correct(self, item: StagedItem, target: GameToChange, entry: Prepared) -> Outcome:
        trace = item.trace or Trace()
        game = self.club.games.get(public_id=target.game_id)
        omitted = tuple(name for name in ("title", "external_id", "metadata") if getattr(entry.sent, name) is None)
        try:
            after = edit_game(
                game,
                [engine.ReplaceRecord(entry.sent, omitted)],
                self.actor,
                player_ids=entry.player_ids,
                reason=_("Its row in the sheet was changed."),
                source=EDIT_SOURCE + self.job.public_id,
                role=Role.RECORDER,
                base_revision=target.revision,
            ).after
        except Problem as problem:
            if problem.code != "nothing_changed":
                raise
            trace.revision = game.revision_number
            return Outcome("existing", game.public_id, game.status)
        trace.keys = KnownGames(self.club, [entry.identity]).claim(entry.identity.keys if item.key else (), game)
        trace.revision, item.players, item.totals = game.revision_number, after.record.players, game.totals
        outcome = Outcome.adding("corrected", after.new_players, game.public_id, game.status)
        outcome.code, outcome.detail = "corrected", _("It was %(game)s.") % {"game": game_words(*target.said)}
        return outcome

    def _void(self, item: StagedItem, target: GameToChange) -> Outcome:
        reason = _("Its row has gone from the sheet.")
        if not (released := withdraw(self.club, [target.game_id], self.actor.name, reason)):
            return Outcome("skipped", code="void", detail=_("This game is already void."))
        (item.trace or Trace()).keys = released[target.game_id]
        detail = _("Its row has gone from the sheet, so the game is void.")
        return Outcome("gone", target.game_id, code="gone_voided", detail=detail)

    def _players(self, item: StagedItem) -> Mapping[str, Player]:
        """Looked up rather than remembered, since another worker may have stored them, or a dry run not at all."""
        if item.players_entry is None:
            return {}
        if item.players_entry != self._matched[0]:
            if (listing := next(staged_items(self.job, item.players_entry), None)) is None:
                raise Interrupted  # The job was cancelled.
            try:
                line = msgspec.json.decode(listing.data, type=envelope.PlayersLine)
                self._matched = (item.players_entry, restore_players(self.club, line, self.actor.name).players)
            except Problem:
                self._matched = (item.players_entry, {})  # Their own line's result says why.
        return self._matched[1]
