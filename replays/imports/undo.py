"""The games of an import, those that it has replaced, and voiding either."""

from collections.abc import Collection

from django.db import transaction
from django.db.models import Exists, F, OuterRef, QuerySet
from django.utils.translation import gettext as _

from games.archive.players import hide_unused
from games.clubs.access import Actor
from games.clubs.changes import game_change, lock_club, log_changes
from games.common.problems import Conflict
from games.common.text import clean_text
from games.models import Club, Game, GameEvent, GameKey, Role
from games.models.games import new_nonce
from replays.models.imports import ImportResult
from replays.models.jobs import Job

BATCH_GAMES = 200


def added_by(job: Job) -> QuerySet[ImportResult]:
    """The results that added a game. One that was there already belongs to whatever added it."""
    return job.import_results.filter(status=ImportResult.Status.CREATED).exclude(game_id="")


def void_import(job: Job, actor: Actor, *, reason: str) -> int:
    """Returns how many games were voided. Each batch commits alone, and a second call finishes an interrupted one."""
    voided = _void(job, added_by(job), actor, reason)
    made = job.import_results.exclude(new_player_ids=[]).values_list("new_player_ids", flat=True)
    hide_unused(job.club, [public_id for ids in made for public_id in ids], actor.name)
    if added_by(job).exists():
        job.summary["is_voided"] = True
        job.save(update_fields=["summary"])
    return voided


def left_behind(job: Job) -> QuerySet[ImportResult]:
    """The results that added games which this file once had and no longer has. A row that was fixed leaves one."""
    found = job.import_results.exclude(game_id="").values("game_id")
    earlier = ImportResult.objects.filter(job__club=job.club, job__pk__lt=job.pk)
    same_file = list(earlier.filter(game_id__in=found).values_list("job", flat=True).distinct())
    missing = earlier.filter(job__in=same_file, status=ImportResult.Status.CREATED).exclude(game_id__in=found)
    counted = Game.objects.filter(public_id=OuterRef("game_id"), state=Game.State.FINISHED)
    return missing.filter(Exists(counted)).order_by("played_at", "pk")


def void_left_behind(job: Job, actor: Actor, *, reason: str, only: Collection[str] | None = None) -> int:
    """Voids the games that `left_behind` lists, or `only` some of them."""
    if job.params["dry_run"] or job.status != Job.Status.DONE or job.summary.get("is_voided"):
        raise Conflict("not_imported", _("Import the whole file first, so that its fixed rows are stored."))
    results = left_behind(job)
    return _void(job, results if only is None else results.filter(game_id__in=only), actor, reason)


def _void(job: Job, results: QuerySet[ImportResult], actor: Actor, reason: str) -> int:
    actor.require(Role.REFEREE)
    reason = clean_text(reason, "/reason")
    if not job.is_over:
        raise Conflict("import_running", _("This import is still running. Stop it, or wait for it to end."))
    ids = list(results.order_by("pk").values_list("game_id", flat=True))
    batches = (ids[at : at + BATCH_GAMES] for at in range(0, len(ids), BATCH_GAMES))
    return sum(_withdraw(job.club, batch, actor.name, reason) for batch in batches)


@transaction.atomic
def _withdraw(club: Club, public_ids: list[str], author: str, reason: str) -> int:
    """Voids the games, and releases their keys so that the file can be imported afresh."""
    lock_club(club)
    games = list(Game.objects.filter(public_id__in=public_ids).order_by("pk"))
    GameKey.objects.filter(game__in=games).delete()
    games = [game for game in games if game.state != Game.State.VOID]
    Game.objects.filter(pk__in=[game.pk for game in games]).update(
        state=Game.State.VOID, version=F("version") + 1, nonce=new_nonce()
    )
    GameEvent.objects.bulk_create(
        GameEvent(game=game, kind=GameEvent.Kind.VOIDED, reason=reason, author=author) for game in games
    )
    log_changes(club, [game_change(game, "voided", author) for game in games])
    return len(games)
