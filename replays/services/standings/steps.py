"""The next short step toward current standings. It follows from the tables alone, so any worker can take it."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from django.db import transaction
from django.db.models import F, Model, QuerySet
from django.utils import timezone

from games.models import Change, Club
from games.services.changes import lock_club
from games.services.consistency import one_moment
from replays.models.standings import Ledger
from replays.services.standings.posting import METHOD, Posting
from replays.services.standings.results import games_to_count, results_of

BATCH_GAMES = 1000
BATCH_DELETIONS = 2000
# SQLite has no queue for its lock: a waiting writer looks again every tenth of a second at worst.
PAUSE_SECONDS = 0.1


@dataclass(frozen=True)
class Work:
    """`commit` gives False, and changes nothing, if another worker took the step first."""

    commit: Callable[[], bool]
    games: int = 0
    is_last: bool = False


def next_work(club_id: int) -> Work | None:
    with one_moment():
        club = Club.objects.filter(pk=club_id).first()
        if club is None:
            return None
        ledgers = {ledger.state: ledger for ledger in club.ledgers.all()}
        ledger = ledgers.get(Ledger.State.BUILDING) or ledgers.get(Ledger.State.LIVE)
        if ledger is None or _is_outdated(ledger, club):
            return Work(partial(begin_rebuild, club))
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
    sweeping = club.changes.filter(number__gt=ledger.position, action__in=["merged", "unmerged", "reindexed"])
    return (ledger.method, ledger.settings_version) != (METHOD, club.settings_version) or sweeping.exists()


def _scan(ledger: Ledger) -> Work:
    # In order of play, so that a batch touches few months. A game that moves meanwhile is in the log.
    games = games_to_count().filter(club=ledger.club_id).order_by("played_at", "id")
    if moment := ledger.scanned_time:
        games = games.filter(played_at__gte=moment).exclude(played_at=moment, pk__lte=ledger.scanned_game)
    batch = list(games[:BATCH_GAMES])
    posting = Posting(ledger, results_of(batch))
    if len(batch) < BATCH_GAMES:
        return Work(partial(_post, posting, is_scanned=True), len(batch))
    return Work(partial(_post, posting, scanned_time=batch[-1].played_at, scanned_game=batch[-1].pk), len(batch))


def _follow(ledger: Ledger, club: Club) -> Work:
    position = min(ledger.position + BATCH_GAMES, club.last_change)
    changes = club.changes.filter(number__gt=ledger.position, number__lte=position, kind=Change.Kind.GAME)
    game_ids = set(changes.values_list("game", flat=True))
    posting = Posting(ledger, results_of(list(games_to_count().filter(pk__in=game_ids))))
    caught_up, building = position == club.last_change, ledger.state == Ledger.State.BUILDING
    commit = partial(_post, posting, publish=caught_up and building, position=position)
    return Work(commit, is_last=caught_up and not building)


@transaction.atomic
def _post(posting: Posting, publish: bool = False, **progress: object) -> bool:
    ledger = posting.ledger
    unchanged = Ledger.objects.filter(pk=ledger.pk, version=ledger.version)
    if not unchanged.update(version=ledger.version + 1, updated_at=timezone.now(), **progress):
        return False
    posting.save()
    if publish:
        _retire(ledger.club_id, Ledger.State.LIVE)
        Ledger.objects.filter(pk=ledger.pk).update(state=Ledger.State.LIVE)
    return True


def _retire(club_id: int, state: str) -> None:
    Ledger.objects.filter(club=club_id, state=state).update(state=Ledger.State.RETIRED, version=F("version") + 1)


def _prune(retired: Ledger) -> Work:
    for rows in (retired.entries, retired.totals):
        if len(ids := list(rows.values_list("pk", flat=True)[:BATCH_DELETIONS])) == BATCH_DELETIONS:
            time.sleep(PAUSE_SECONDS)
            return Work(partial(_delete, rows.model._default_manager.filter(pk__in=ids)))
    return Work(partial(_delete, Ledger.objects.filter(pk=retired.pk)))


def _delete(rows: QuerySet[Model]) -> bool:
    return rows.delete()[0] > 0
