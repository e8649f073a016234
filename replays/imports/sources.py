"""A club's sources: the spreadsheets that it uploads under one name, again and again.

The results of past imports are the only record of a source. Its rows are the latest result for each game, so undoing an
import puts the source back too.
"""

import unicodedata
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Any, NamedTuple, TypeVar

import msgspec
from django.db.models import Exists, Max, OuterRef, Q, QuerySet
from django.utils.translation import gettext as _

from games.archive.players import name_key
from games.models import Club, Game, GameEdit, GameEvent, GameKey, Player, PlayerName, Seat
from replays.imports.pairing import Person, SheetGame
from replays.imports.sheets.mapping import SheetMapping
from replays.models.imports import ImportResult
from replays.models.jobs import Job

T = TypeVar("T")
EDIT_SOURCE = "import:"
_ENDINGS = (".gz", ".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".et")


class SheetFile(msgspec.Struct):
    """A spreadsheet in an import. `file` is its path inside a zip. With no `source`, it corrects nothing."""

    file: str
    source: str
    mapping: SheetMapping | None = None
    totals_agree: bool = False


class GameTotals(msgspec.Struct):
    """A game's date, names and totals."""

    played_at: str
    players: list[str]
    totals: list[int]

    def __iter__(self) -> Iterator[Any]:
        return iter(msgspec.structs.astuple(self))


class Trace(msgspec.Struct, omit_defaults=True):
    """What an entry leaves for the next upload, and for undoing this one."""

    # As in `pairing.SheetGame`. With None, the date was written as it is stored.
    written: str | None = None
    hands: str = ""
    # The game's revision that agreed with the row. 0 if the game was entered some other way.
    revision: int = 1
    # The row, where the result shows a game that differs from it.
    row: GameTotals | None = None
    # The keys that a corrected game gained, or that a voided game released.
    keys: list[str] = []


@dataclass(slots=True)
class HeldGame:
    """A game as the club holds it."""

    pk: int
    public_id: str
    state: str
    revision: int
    status: str
    day: str
    said: GameTotals
    has_keys: bool
    is_erased: bool
    # In the order of the seats.
    totals: dict[Person, int] = field(default_factory=dict)

    def is_like(self, row: SheetGame) -> bool:
        return self.totals == row.totals and self.day == row.day

    @property
    def departure(self) -> tuple[str, str]:
        """The code and text for a row that it does not agree with."""
        if self.state == Game.State.VOID:
            return "void", _("This game is void in the club, so it does not count.")
        return "differs", _("The club's game, shown here, differs from the row, and stays as it is.")


@dataclass(eq=False, slots=True, kw_only=True)
class PastRow(SheetGame):
    """A row as it was last uploaded, or with no `job` a game from outside the source."""

    game: HeldGame
    said: GameTotals
    trace: Trace
    job: int = 0
    sheet: str = ""
    line: int | None = None
    is_gone: bool = False


def source_name(file_name: str) -> str:
    """The same whichever format the file is saved in."""
    path = PurePosixPath(file_name)
    while path.suffix.lower() in _ENDINGS:
        path = path.with_suffix("")
    return unicodedata.normalize("NFC", str(path)).strip() if file_name else ""


def files_of(job: Job) -> list[SheetFile]:
    return msgspec.convert(job.summary.get("files", []), list[SheetFile], str_keys=True)


def trace_of(result: ImportResult) -> Trace:
    return msgspec.convert(result.trace or {}, Trace)


class PastUpload(NamedTuple):
    job: int
    file: SheetFile
    matches: dict[str, str]


def uploads_of(club: Club, source: str) -> list[PastUpload]:
    """Those that stored something and have not been undone, oldest first."""
    return [each for each in _uploads(club) if name_key(each.file.source) == name_key(source)] if source else []


def sources_of(club: Club, public_ids: Sequence[str]) -> dict[str, str]:
    """The source that last had each of these games, if any did."""
    names = {(each.job, each.file.file): each.file.source for each in _uploads(club) if public_ids and each.file.source}
    results = ImportResult.objects.filter(job__in={job for job, _file in names}).order_by("pk")
    found = (results.filter(game_id__in=some).values_list("game_id", "job", "file") for some in chunks(public_ids))
    return {game: names[job, file] for rows in found for game, job, file in rows if (job, file) in names}


def _uploads(club: Club) -> list[PastUpload]:
    stored = ImportResult.objects.filter(job=OuterRef("pk")).exclude(game_id="")
    jobs = club.jobs.filter(Exists(stored), params__dry_run=False, summary__has_key="files")
    rows = jobs.exclude(summary__has_key="is_voided").order_by("pk").values_list("pk", "summary__files", "params")
    return [
        PastUpload(job, msgspec.convert(file, SheetFile, str_keys=True), params.get("matches", {}))
        for job, files, params in rows
        for file in files
    ]


def past_rows(uploads: Sequence[PastUpload]) -> list[PastRow]:
    """In the order in which they were uploaded. Their `totals` are left for the caller, who knows the people."""
    if not uploads:
        return []
    files = Q()
    for name in {upload.file.file for upload in uploads}:
        files |= Q(file=name, job__in=[upload.job for upload in uploads if upload.file.file == name])
    taken = ImportResult.objects.filter(files).exclude(game_id="").exclude(status="refused")
    latest = ImportResult.objects.filter(pk__in=taken.values("game_id").annotate(last=Max("pk")).values("last"))
    columns = ("job", "game_id", "sheet", "line", "status", "trace", "played_at", "players", "totals")
    results = list(latest.order_by("pk").values_list(*columns))
    held, rows = held_by_id(result[1] for result in results), []
    for job, game_id, sheet, line, status, stored, *shown in results:
        game, trace = held[game_id], msgspec.convert(stored or {}, Trace)
        said = trace.row or GameTotals(*shown)
        written = said.played_at if trace.written is None else trace.written
        row = PastRow(said.played_at, {}, written, trace.hands, game=game, said=said, trace=trace)
        row.job, row.sheet, row.line, row.is_gone = job, sheet, line, status == "gone"
        # An import that voids a game releases its keys, and then nothing refers to it.
        if game.has_keys or game.state != Game.State.VOID:
            rows.append(row)
    return rows


def games_on(club: Club, days: Collection[str], without: Collection[str]) -> list[PastRow]:
    """The finished games, as rows that were entered some other way."""
    games = club.games.filter(state=Game.State.FINISHED).order_by("pk")
    held = (game for some in chunks(sorted(days)) for game in _held_games(games.filter(day__in=some)))
    others = (game for game in held if game.public_id not in without)
    return [PastRow(each.day, each.totals, game=each, said=each.said, trace=Trace(revision=0)) for each in others]


def _held_games(games: QuerySet[Game]) -> Iterator[HeldGame]:
    erasures = GameEvent.objects.filter(game=OuterRef("pk"), kind=GameEvent.Kind.ERASED)
    rows = games.annotate(has_keys=Exists(GameKey.objects.filter(game=OuterRef("pk"))), is_erased=Exists(erasures))
    columns = ("pk", "public_id", "state", "revision_number", "status", "day", "stated_time", "totals")
    for chunk in chunks(list(rows.values_list(*columns, "has_keys", "is_erased"))):
        found = {}
        for pk, public_id, state, revision, status, day, time, totals, has_keys, is_erased in chunk:
            said = GameTotals(time.removesuffix("T00:00:00"), [], totals)
            found[pk] = HeldGame(pk, public_id, state, revision, status, str(day), said, has_keys, is_erased)
        seats = Seat.objects.filter(game__in=found).order_by("game_id", "seat")
        for game, seat, player, name in seats.values_list("game", "seat", "player", "player__name"):
            found[game].totals[player] = found[game].said.totals[seat]
            found[game].said.players.append(name)
        yield from found.values()


def held_by_id(public_ids: Iterable[str]) -> dict[str, HeldGame]:
    games = (Game.objects.filter(public_id__in=ids) for ids in chunks(list(public_ids)))
    return {held.public_id: held for chunk in games for held in _held_games(chunk)}


def still_stand(edits: QuerySet[GameEdit], revision: int) -> bool:
    """Whether any of a game's edits after this revision is neither taken back, nor the undoing of an import."""
    later = edits.filter(revision_number__gt=revision).defer("data").order_by("-number")
    standing = {edit.number: edit for edit in later}
    for number, edit in list(standing.items()):
        if number in standing and edit.undoes and (edit.undoes in standing or edit.source.startswith(EDIT_SOURCE)):
            standing.pop(edit.undoes, None)
            del standing[number]
    return bool(standing)


class People:
    """Whom the names in a file mean."""

    def __init__(self, club: Club, names: Iterable[str]) -> None:
        self.keys = {name: name_key(name) for name in set(names)}
        self.named: dict[str, set[int]] = {}
        for keys in chunks(list(self.keys.values())):
            for row in PlayerName.objects.filter(club=club, key__in=keys).select_related("player"):
                self.named.setdefault(row.key, set()).add(row.player.main_id)

    def meant(self, matches: Mapping[str, str]) -> dict[str, Person]:
        """By name, in a file that was imported with these matches."""
        players = {key: next(iter(found)) for key, found in self.named.items() if len(found) == 1}
        by_id = {each.public_id: each.main_id for each in Player.objects.filter(public_id__in=matches.values())}
        players |= {name_key(name): by_id[player] for name, player in matches.items() if player in by_id}
        return {name: players.get(key, key) for name, key in self.keys.items()}


def chunks(values: Sequence[T], size: int = 900) -> Iterator[Sequence[T]]:
    """Few enough for one query."""
    return (values[at : at + size] for at in range(0, len(values), size))
