"""Taking an erased player's names out of import reports."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.db.models import Q

from games.archive.contents import seated_players
from games.archive.players import name_key
from games.erasure.erase import Erased
from games.erasure.masks import Mask
from games.models import GameEvent, PlayerName, Seat
from replays.imports.plan import imports_of
from replays.imports.sources import GameTotals, trace_of
from replays.models.imports import ImportResult, Upload
from replays.models.jobs import Job

_COLUMNS = ["players", "new_players", "detail", "errors", "trace"]


def erase_from_reports(erased: Erased, **_signal: object) -> None:
    """Receives `player_erased`.

    A preview or a refused entry has no game to say who is meant, so it loses only names that nobody else goes by.
    """
    club, mask = erased.players[0].club, erased.mask
    shared = set(PlayerName.objects.filter(club=club).exclude(player__in=erased.players).values_list("key", flat=True))
    unshared = Mask(mask.label, [name for name in mask.names if name_key(name) not in shared], mask.others)
    for job in imports_of(club):
        changed, has_their_game = [], False
        for result in job.import_results.iterator():
            has_their_game |= result.game_id in erased.games
            its_mask = erased.games.get(result.game_id) if result.game_id else unshared
            if its_mask and _mask(result, its_mask):
                changed.append(result)
        ImportResult.objects.bulk_update(changed, _COLUMNS, batch_size=200)
        shown = str(Upload.objects.filter(job=job).values_list("excerpts", flat=True).first())
        if _mask_job(job, mask if has_their_game else unshared, erased.ids) or changed or mask.text(shown) != shown:
            # A preview keeps its file until it is confirmed.
            Upload.objects.filter(job=job, job__finished_at__isnull=False).delete()


def relabel_repeats(results: Sequence[dict[str, Any]]) -> None:
    """An old file still has the name, so a game that has had an erasure is reported as the club holds it."""
    ids = [result["game_id"] for result in results]
    erasures = GameEvent.objects.filter(kind=GameEvent.Kind.ERASED, game__public_id__in=ids)
    games = {event.game.public_id: event.game for event in erasures.select_related("game")}
    seated = seated_players(games.values())
    for result in results:
        if game := games.get(result["game_id"]):
            result["players"] = [player.name for player in seated[game.pk]]
            result["totals"] = result["totals"] and game.totals


def erase_old_names(job: Job) -> None:
    """An old sheet still has the name, in its headings and rows. It is the one with the erased player's figure."""
    erased = Seat.objects.filter(game__club=job.club, player__erasure__isnull=False)
    repeats = job.import_results.filter(game_id__in=erased.values("game__public_id"), trace__has_key="row")
    masks: dict[str, Mask] = {}
    for result in repeats:
        row = trace_of(result).row or GameTotals("", [], [])
        labels = set(erased.filter(game__public_id=result.game_id).values_list("player__name", flat=True))
        shown = [(name, total) for name, total in zip(result.players, result.totals, strict=False) if name in labels]
        others = PlayerName.objects.filter(club=job.club, player__name__in=set(result.players) - labels)
        known = set(others.values_list("key", flat=True))
        for name, total in zip(row.players, row.totals, strict=False):
            if name_key(name) not in known and (seat := next((each for each in shown if each[1] == total), None)):
                shown.remove(seat)
                masks.setdefault(name, Mask(seat[0], [name], [*row.players, *result.players]))
    for mask in filter(lambda mask: mask.names, masks.values()):
        _mask_job(job, mask, ())
        theirs = Q(game_id="") | Q(game_id__in=erased.values("game__public_id"))
        changed = [result for result in job.import_results.filter(theirs) if _mask(result, mask)]
        ImportResult.objects.bulk_update(changed, _COLUMNS, batch_size=200)


def _mask(result: ImportResult, mask: Mask) -> bool:
    before = [getattr(result, name) for name in _COLUMNS]
    result.players, result.new_players = ([mask.text(name) for name in names] for names in before[:2])
    result.detail, result.errors = mask.text(result.detail), mask.json(result.errors)
    result.trace = mask.json(result.trace)
    return before != [getattr(result, name) for name in _COLUMNS]


def _mask_job(job: Job, mask: Mask, ids: Iterable[str]) -> bool:
    summary = mask.json(job.summary)
    matches = {name: player for name, player in job.params.get("matches", {}).items() if player not in ids}
    mapping = mask.json(job.params.get("mapping"))
    if (summary, matches, mapping) == (job.summary, job.params.get("matches", {}), job.params.get("mapping")):
        return False
    job.summary, job.params["matches"], job.params["mapping"] = summary, matches, mapping
    job.save(update_fields=["summary", "params"])
    return True
