"""Undoing an import: its games are voided, its corrections taken back, and what it voided is restored."""

from collections.abc import Collection, Sequence

import msgspec
from django.db import transaction
from django.db.models import Exists, F, Max, Min, OuterRef, Q, QuerySet
from django.utils.translation import gettext as _

from games.archive.decisions import restore_game
from games.archive.edit import edit_game
from games.archive.players import hide_unused
from games.archive.undo import edits_in_force
from games.clubs.access import Actor
from games.clubs.changes import game_change, lock_club, log_changes
from games.common.problems import Conflict
from games.common.text import clean_text
from games.models import Club, Game, GameEdit, GameEvent, GameKey, Role
from games.models.games import new_nonce
from replays.imports.matches import drop_matches
from replays.imports.sources import EDIT_SOURCE, Trace, chunks, files_of, still_stand, trace_of, uploads_of
from replays.imports.wording import game_in
from replays.models.imports import ImportResult
from replays.models.jobs import Job

BATCH_GAMES = 200
_GAMES_IN_A_REFUSAL = 5
_Status = ImportResult.Status


def added_by(job: Job) -> QuerySet[ImportResult]:
    """The results that added a game. One that was there already belongs to whatever added it."""
    return job.import_results.filter(status=_Status.CREATED).exclude(game_id="")


def changes_by(job: Job) -> QuerySet[ImportResult]:
    """The results that undoing the import would take back."""
    changes = Q(status__in=[_Status.CREATED, _Status.CORRECTED]) | Q(status=_Status.GONE, code="gone_voided")
    results = job.import_results.filter(changes).exclude(game_id="")
    return results.none() if job.params["dry_run"] or job.summary.get("is_voided") else results


def overtaken(job: Job) -> list[ImportResult]:
    """The import's changes that cannot be taken back without losing what someone has done since."""
    results, ours = changes_by(job), EDIT_SOURCE + job.public_id
    later = GameEdit.objects.filter(created_at__gte=job.created_at).exclude(source=ours)
    events = GameEvent.objects.filter(created_at__gte=job.created_at, kind=GameEvent.Kind.RESTORED)
    is_edited = Exists(later.filter(game__public_id=OuterRef("game_id")))
    found = []
    for result in results.filter(is_edited | ~Q(status=_Status.CREATED)).order_by("number"):
        game = job.club.games.get(public_id=result.game_id)
        if result.status == _Status.GONE:
            # Its row has come back as a new game, or a referee has restored the game and voided it again.
            holders = GameKey.objects.filter(club=job.club, key__in=trace_of(result).keys)
            is_back = holders.filter(game__created_at__gt=job.created_at).exists()
            is_overtaken = game.state == Game.State.VOID and (is_back or events.filter(game=game).exists())
        elif game.state == Game.State.VOID:
            is_overtaken = result.status == _Status.CORRECTED
        else:
            is_overtaken = still_stand(later.filter(game=game), trace_of(result).revision)
        if is_overtaken:
            found.append(result)
    return found


def void_import(job: Job, actor: Actor, *, reason: str, keep_changed: bool = False) -> int:
    """Returns how many games were voided. Each batch commits alone, and a second call finishes an interrupted one.

    Nothing is undone if some of the games have been changed since, unless `keep_changed` leaves those as they are.
    """
    reason = _begin(job, actor, reason)
    if (kept := overtaken(job)) and not keep_changed:
        detail = _(
            "Nothing was undone, because these games have been changed since the import: %(games)s. "
            "Undo those changes first, or undo only the rest."
        )
        games = _("; ").join(f"{result.game_id} ({game_in(result)})" for result in kept[:_GAMES_IN_A_REFUSAL])
        raise Conflict("changed_since", detail % {"games": games}, games=[result.game_id for result in kept])
    results = changes_by(job).order_by("pk")
    ids = sorted(set(results.values_list("pk", flat=True)) - {result.pk for result in kept})
    voided = sum(_undo(job, list(results.filter(pk__in=some)), actor, reason) for some in chunks(ids, BATCH_GAMES))
    if results.exists():
        with transaction.atomic():
            made = job.import_results.exclude(new_player_ids=[]).values_list("new_player_ids", flat=True)
            hide_unused(job.club, [public_id for each in made for public_id in each], actor.name)
            drop_matches(job, actor.name)
            job.summary["is_voided"] = True
            job.save(update_fields=["summary"])
    return voided


@transaction.atomic
def _undo(job: Job, results: Sequence[ImportResult], actor: Actor, reason: str) -> int:
    club, source = job.club, EDIT_SOURCE + job.public_id
    voided = withdraw(club, [each.game_id for each in results if each.status == _Status.CREATED], actor.name, reason)
    for result in (each for each in results if each.status != _Status.CREATED):
        game, keys = club.games.get(public_id=result.game_id), trace_of(result).keys
        if result.status == _Status.CORRECTED:
            if edits := [edit for edit in edits_in_force(game) if edit.source == source]:
                edit_game(game, [], actor, undo=edits, reason=reason, source=source)
            game.keys.filter(key__in=keys).delete()
            continue
        if game.state == Game.State.VOID:
            restore_game(game, actor, reason=reason)
        GameKey.objects.bulk_create((GameKey(club=club, game=game, key=key) for key in keys), ignore_conflicts=True)
    return len(voided)


def left_behind(job: Job) -> QuerySet[ImportResult]:
    """The games that this file once had and no longer has, and that still count.

    Those of a source are known. Otherwise they are found through the earlier imports that share a game with this one.
    """
    results = job.import_results
    found = results.exclude(game_id="").values("game_id")
    earlier = ImportResult.objects.filter(job__club=job.club, job__pk__lt=job.pk)
    own = {upload.job for file in files_of(job) for upload in uploads_of(job.club, file.source)}
    same_file = set(earlier.filter(game_id__in=found).values_list("job", flat=True).distinct()) - own
    missing = Q(job__in=same_file, status=_Status.CREATED) & ~Q(game_id__in=found)
    if files_of(job):
        # A row that cannot be read may be any of them.
        dated = results.exclude(played_at="")
        days = dated.aggregate(first=Min("played_at", default="~"), last=Max("played_at", default=""))
        is_whole = not results.filter(status=_Status.REFUSED).exists()
        missing &= Q(played_at__range=(days["first"][:10], days["last"][:10] + "T24")) if is_whole else Q(pk=None)
    counted = Game.objects.filter(public_id=OuterRef("game_id"), state=Game.State.FINISHED)
    rows = ImportResult.objects.filter(missing | Q(job=job, status=_Status.GONE, code="gone_kept"), Exists(counted))
    return rows.order_by("played_at", "pk")


def void_left_behind(job: Job, actor: Actor, *, reason: str, only: Collection[str] | None = None) -> int:
    """Voids the games that `left_behind` lists, or `only` some of them. That becomes part of the import."""
    if job.params["dry_run"] or job.status != Job.Status.DONE or job.summary.get("is_voided"):
        raise Conflict("not_imported", _("Import the whole file first, so that its fixed rows are stored."))
    reason = _begin(job, actor, reason)
    results = [result for result in left_behind(job) if only is None or result.game_id in only]
    return sum(_void(job, some, actor, reason) for some in chunks(results, BATCH_GAMES))


@transaction.atomic
def _void(job: Job, results: Sequence[ImportResult], actor: Actor, reason: str) -> int:
    released = withdraw(job.club, [result.game_id for result in results], actor.name, reason)
    number = job.import_results.aggregate(last=Max("number"))["last"]
    for result in (each for each in results if each.game_id in released):
        if result.job_id != job.pk:
            result.pk, result.job, result.number = None, job, (number := number + 1)
            result.new_players, result.new_player_ids = [], []
            job.summary["counts"]["gone"] = job.summary["counts"].get("gone", 0) + 1
        result.status, result.code, result.detail = _Status.GONE, "gone_voided", reason
        result.trace = msgspec.to_builtins(Trace(keys=released[result.game_id]))
        result.save()
    job.save(update_fields=["summary"])
    return len(released)


def _begin(job: Job, actor: Actor, reason: str) -> str:
    actor.require(Role.REFEREE)
    reason = clean_text(reason, "/reason")
    if not job.is_over:
        raise Conflict("import_running", _("This import is still running. Stop it, or wait for it to end."))
    return reason


def withdraw(club: Club, public_ids: Sequence[str], author: str, reason: str) -> dict[str, list[str]]:
    """Voids the games, and releases their keys so that their rows can be imported afresh. Needs a transaction.

    Returns those that were not void already, with their keys.
    """
    lock_club(club)
    games = list(Game.objects.filter(public_id__in=public_ids).order_by("pk"))
    keys = GameKey.objects.filter(game__in=games)
    games = [game for game in games if game.state != Game.State.VOID]
    released: dict[str, list[str]] = {game.public_id: [] for game in games}
    for public_id, key in keys.filter(game__in=games).values_list("game__public_id", "key"):
        released[public_id].append(key)
    keys.delete()
    Game.objects.filter(pk__in=[game.pk for game in games]).update(
        state=Game.State.VOID, version=F("version") + 1, nonce=new_nonce()
    )
    GameEvent.objects.bulk_create(
        GameEvent(game=game, kind=GameEvent.Kind.VOIDED, reason=reason, author=author) for game in games
    )
    log_changes(club, [game_change(game, "voided", author) for game in games])
    return released
