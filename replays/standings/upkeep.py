"""Keeping standings current in short steps: by a task while there are few, and by a job once there are many."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from functools import partial

from django.db import transaction
from django.db.models import Exists, F, Model, OuterRef, Q, QuerySet
from django.utils import timezone

from games.clubs.changes import lock_club
from games.common.transactions import snapshot_transaction
from games.models import Change, Club
from replays.jobs.runner import JobKind, Step, start_job
from replays.models.jobs import Job
from replays.models.standings import Board, BoardRow, Ledger
from replays.standings.boards import boards_behind, update_boards
from replays.standings.ledger import METHOD, LedgerUpdate
from replays.standings.tallies import games_to_count, results_of

BATCH_GAMES = 1000
BATCH_DELETIONS = 500
KIND = "standings"
TASK_SECONDS = 1.0
CHUNK_SECONDS = 5.0
JOBS_KEPT_FOR = timedelta(days=1)


@dataclass(frozen=True)
class LedgerWork:
    """`commit` gives False, and changes nothing, if another worker took the step first."""

    commit: Callable[[], bool]
    games: int = 0
    is_last: bool = False


def next_work(club_id: int) -> LedgerWork | None:
    """The next short step toward current standings. It follows from the tables alone, so any worker can take it."""
    with snapshot_transaction():
        club = Club.objects.filter(pk=club_id).first()
        if club is None:
            return None
        ledgers = {ledger.state: ledger for ledger in club.ledgers.all()}
        ledger = ledgers.get(Ledger.State.BUILDING) or ledgers.get(Ledger.State.LIVE)
        if ledger is None or _is_outdated(ledger, club):
            return LedgerWork(partial(begin_rebuild, club))
        if not ledger.is_scanned:
            return _scan(ledger)
        if ledger.state == Ledger.State.LIVE and Ledger.State.RETIRED in ledgers:
            return _prune(ledgers[Ledger.State.RETIRED])
        if ledger.state == Ledger.State.BUILDING or ledger.position < club.last_change:
            return _follow(ledger, club)
        return None


@transaction.atomic
def begin_rebuild(club: Club) -> bool:
    """Start an empty ledger. The live one is served, as it stands, until the new one has caught up."""
    lock_club(club)
    _retire(club.pk, Ledger.State.BUILDING)
    club.ledgers.create(method=METHOD, settings_version=club.settings_version, position=club.last_change)
    return True


def _is_outdated(ledger: Ledger, club: Club) -> bool:
    """Whether something has happened that may touch any number of games without naming them in the log."""
    wholesale = club.changes.filter(number__gt=ledger.position, action__in=["merged", "unmerged", "reindexed"])
    return (ledger.method, ledger.settings_version) != (METHOD, club.settings_version) or wholesale.exists()


def _scan(ledger: Ledger) -> LedgerWork:
    # In order of play, so that a batch touches few months. A game that moves meanwhile is in the log.
    games = games_to_count().filter(club=ledger.club_id).order_by("played_at", "id")
    if moment := ledger.scanned_time:
        games = games.filter(played_at__gte=moment).exclude(played_at=moment, pk__lte=ledger.scanned_game)
    batch = list(games[:BATCH_GAMES])
    update = LedgerUpdate(ledger, results_of(batch))
    if len(batch) < BATCH_GAMES:
        return LedgerWork(partial(_post, update, is_scanned=True), len(batch))
    return LedgerWork(partial(_post, update, scanned_time=batch[-1].played_at, scanned_game=batch[-1].pk), len(batch))


def _follow(ledger: Ledger, club: Club) -> LedgerWork:
    waiting = club.changes.filter(number__gt=ledger.position).order_by("number")
    changes = list(waiting.values_list("number", "kind", "game")[:BATCH_GAMES])
    position = changes[-1][0] if changes else club.last_change
    games = games_to_count().filter(pk__in={game for _, kind, game in changes if kind == Change.Kind.GAME})
    adjusts = any(kind == Change.Kind.ADJUSTMENT for _, kind, _game in changes)
    update = LedgerUpdate(ledger, results_of(list(games)), adjusts=adjusts)
    caught_up, building = position == club.last_change, ledger.state == Ledger.State.BUILDING
    commit = partial(_post, update, publish=caught_up and building, position=position)
    return LedgerWork(commit, is_last=caught_up and not building)


@transaction.atomic
def _post(update: LedgerUpdate, publish: bool = False, **progress: object) -> bool:
    ledger = update.ledger
    unchanged = Ledger.objects.filter(pk=ledger.pk, version=ledger.version)
    if not unchanged.update(version=ledger.version + 1, updated_at=timezone.now(), **progress):
        return False
    update.save()
    if publish:
        _retire(ledger.club_id, Ledger.State.LIVE)
        Ledger.objects.filter(pk=ledger.pk).update(state=Ledger.State.LIVE)
    return True


def _retire(club_id: int, state: str) -> None:
    Ledger.objects.filter(club=club_id, state=state).update(state=Ledger.State.RETIRED, version=F("version") + 1)


def _prune(retired: Ledger) -> LedgerWork:
    for rows in (retired.entries.all(), retired.totals.all(), BoardRow.objects.filter(board__ledger=retired)):
        if len(ids := list(rows.values_list("pk", flat=True)[:BATCH_DELETIONS])) == BATCH_DELETIONS:
            return LedgerWork(partial(_delete, rows.model._default_manager.filter(pk__in=ids)))
    return LedgerWork(partial(_delete, Ledger.objects.filter(pk=retired.pk)))


def _delete(rows: QuerySet[Model]) -> bool:
    return rows.delete()[0] > 0


def clubs_behind() -> QuerySet[Club]:
    """Those with steps to take and no job taking them."""
    ledgers = Ledger.objects.filter(club=OuterRef("pk"))
    as_club = {"position": OuterRef("last_change"), "settings_version": OuterRef("settings_version")}
    current = ledgers.filter(state=Ledger.State.LIVE, method=METHOD, **as_club)
    behind = ~Q(Exists(current)) | Q(Exists(ledgers.exclude(state=Ledger.State.LIVE)))
    behind |= Q(Exists(boards_behind().filter(ledger__club=OuterRef("pk"))))
    return Club.objects.filter(behind, ~Exists(_running().filter(club=OuterRef("pk"))))


def refresh(club_id: int) -> None:
    """Take steps for about a second, and leave any that remain to a job."""
    if _running().filter(club=club_id).exists():
        return
    deadline = time.monotonic() + TASK_SECONDS
    while work := next_work(club_id):
        if work.commit() and work.is_last:
            break
        if time.monotonic() >= deadline:
            _hand_to_job(Club.objects.get(pk=club_id))
            return
    update_boards(club_id)


def bring_up_to_date(club: Club) -> None:
    """Take every step here and now, with no worker."""
    while work := next_work(club.pk):
        if work.commit() and work.is_last:
            break
    Board.objects.filter(ledger__club=club).update(rests_until=timezone.now())
    update_boards(club.pk)


@transaction.atomic
def start_rebuild(club: Club, *, here: bool = False) -> Job:
    """Count everything again from the accepted verdicts. `here` is as for `start_job`."""
    begin_rebuild(club)
    return _hand_to_job(club, total=club.games.count(), here=here)


@transaction.atomic
def _hand_to_job(club: Club, total: int | None = None, here: bool = False) -> Job:
    lock_club(club)
    Job.objects.filter(club=club, kind=KIND, finished_at__lt=timezone.now() - JOBS_KEPT_FOR).delete()
    return _running().filter(club=club).first() or start_job(club, KIND, total=total, here=here)


def _running() -> QuerySet[Job]:
    return Job.objects.filter(kind=KIND, finished_at=None)


def _run(step: Step) -> None:
    deadline = time.monotonic() + CHUNK_SECONDS
    while work := next_work(step.job.club_id):
        with step.save(progress=work.games):
            if work.commit() and work.is_last:
                break
        if time.monotonic() >= deadline:
            with step.complete():  # Other clubs' tasks get their turn.
                step.add_chunks([{}])
            return
    update_boards(step.job.club_id)


STANDINGS = JobKind(run=_run)
