"""A club's sources: the spreadsheets that it uploads under one name, again and again.

The results of past imports are the only record of a source. Its rows are the latest result for each game, so undoing an
import puts the source back too.
"""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import NamedTuple, TypeVar

import msgspec
from django.db.models import Exists, Max, OuterRef, Q, QuerySet

from games.archive.players import name_key
from games.models import Club, Game, GameEdit, GameEvent, GameKey, Player, PlayerName, Seat
from replays.imports.pairing import Person
from replays.imports.sheets.cells import fold
from replays.imports.sheets.mapping import SheetMapping
from replays.models.imports import ImportResult
from replays.models.jobs import Job

T = TypeVar("T")
EDIT_SOURCE = "import:"
_ENDINGS = (".gz", ".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".et")
# What a browser, a chat or a file manager adds to the name of a copy.
_COPY_MARKS = re.compile(r"^(?:副本|copy of)|(?:[ _-]*(?:\(\d{1,3}\)|副本|\bcopy))+$")
_CHUNK = 900


class SheetFile(msgspec.Struct):
    """A spreadsheet in an import. `file` is its path inside a zip. With no `source`, it corrects nothing."""

    file: str
    source: str
    mapping: SheetMapping | None = None
    totals_agree: bool = False


class Said(msgspec.Struct):
    """A game's date, names and totals."""

    played_at: str
    players: list[str]
    totals: list[int]


class Trace(msgspec.Struct, omit_defaults=True):
    """What an entry leaves for the next upload, and for undoing this one."""

    # As in `pairing.SheetGame`. With None, the date was written as it is stored.
    written: str | None = None
    hands: str = ""
    # The game's revision that agreed with the row. 0 if the game was entered some other way.
    revision: int = 1
    # The row, where the result shows a game that differs from it.
    row: Said | None = None
    # The keys that a corrected game gained, or that a voided game released.
    keys: list[str] = []


class PastRow(NamedTuple):
    job: int
    game_id: str
    sheet: str
    line: int | None
    is_gone: bool
    said: Said
    trace: Trace


@dataclass(slots=True)
class Held:
    """A game as the club holds it."""

    pk: int
    public_id: str
    state: str
    revision: int
    status: str
    day: str
    said: Said
    has_keys: bool
    is_erased: bool
    people: list[Person] = field(default_factory=list)

    @property
    def totals(self) -> dict[Person, int]:
        return dict(zip(self.people, self.said.totals, strict=True))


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


def uploads_of(club: Club, source: str, key: Callable[[str], str] = name_key) -> list[PastUpload]:
    """Those that stored something and have not been undone, oldest first."""
    if not source:
        return []
    stored = ImportResult.objects.filter(job=OuterRef("pk")).exclude(game_id="")
    jobs = club.jobs.filter(Exists(stored), params__dry_run=False, summary__has_key="files")
    rows = jobs.exclude(summary__has_key="is_voided").order_by("pk").values_list("pk", "summary__files", "params")
    return [
        PastUpload(job, msgspec.convert(file, SheetFile, str_keys=True), params.get("matches", {}))
        for job, files, params in rows
        for file in files
        if key(file["source"]) == key(source)
    ]


def original_of(club: Club, source: str) -> str:
    """The source that this name may be a copy of, as 战绩(1) is of 战绩."""
    uploads = uploads_of(club, source, lambda name: name_key(_COPY_MARKS.sub("", fold(name))))
    return uploads[-1].file.source if uploads else ""


def past_rows(uploads: Sequence[PastUpload]) -> list[PastRow]:
    """In the order in which they were uploaded."""
    if not uploads:
        return []
    files = Q()
    for name in {upload.file.file for upload in uploads}:
        files |= Q(file=name, job__in=[upload.job for upload in uploads if upload.file.file == name])
    results = ImportResult.objects.filter(files).exclude(game_id="").exclude(status="refused")
    latest = ImportResult.objects.filter(pk__in=results.values("game_id").annotate(last=Max("pk")).values("last"))
    columns = ("job", "game_id", "sheet", "line", "status", "trace", "played_at", "players", "totals")
    rows = []
    for job, game_id, sheet, line, status, stored, *shown in latest.order_by("pk").values_list(*columns).iterator():
        trace = msgspec.convert(stored or {}, Trace)
        rows.append(PastRow(job, game_id, sheet, line, status == "gone", trace.row or Said(*shown), trace))
    return rows


def held_games(games: QuerySet[Game]) -> Iterator[Held]:
    erasures = GameEvent.objects.filter(game=OuterRef("pk"), kind=GameEvent.Kind.ERASED)
    rows = games.annotate(has_keys=Exists(GameKey.objects.filter(game=OuterRef("pk"))), is_erased=Exists(erasures))
    columns = ("pk", "public_id", "state", "revision_number", "status", "day", "stated_time", "totals")
    for chunk in chunks(list(rows.values_list(*columns, "has_keys", "is_erased"))):
        found = {
            pk: Held(pk, public_id, state, revision, status, str(day), Said(_plain(time), [], totals), keys, erased)
            for pk, public_id, state, revision, status, day, time, totals, keys, erased in chunk
        }
        seats = Seat.objects.filter(game__in=found).order_by("game_id", "seat")
        for game, player, name in seats.values_list("game", "player", "player__name"):
            found[game].people.append(player)
            found[game].said.players.append(name)
        yield from found.values()


def held_by_id(public_ids: Iterable[str]) -> dict[str, Held]:
    games = (Game.objects.filter(public_id__in=ids) for ids in chunks(list(public_ids)))
    return {held.public_id: held for chunk in games for held in held_games(chunk)}


def _plain(stated_time: str) -> str:
    return stated_time.removesuffix("T00:00:00")


def still_stand(edits: QuerySet[GameEdit]) -> bool:
    """Whether any of these edits of one game is neither taken back among them, nor the undoing of an import."""
    standing = {edit.number: edit for edit in edits.defer("data").order_by("-number")}
    for number, edit in list(standing.items()):
        if number in standing and edit.undoes and (edit.undoes in standing or edit.source.startswith(EDIT_SOURCE)):
            standing.pop(edit.undoes, None)
            del standing[number]
    return bool(standing)


class People:
    """Whom the names in a file mean."""

    def __init__(self, club: Club, names: Iterable[str], matches: Iterable[Mapping[str, str]] = ()) -> None:
        self.keys = {name: name_key(name) for name in set(names)}
        self.named: dict[str, set[int]] = {}
        for keys in chunks(list(self.keys.values())):
            for row in PlayerName.objects.filter(club=club, key__in=keys).select_related("player"):
                self.named.setdefault(row.key, set()).add(row.player.main_id)
        ids = {public_id for each in matches for public_id in each.values()}
        self.by_id = {player.public_id: player.main_id for player in Player.objects.filter(public_id__in=ids)}

    def reader(self, matches: Mapping[str, str]) -> dict[str, Person]:
        """By name, in a file that was imported with these matches."""
        players = {key: next(iter(found)) for key, found in self.named.items() if len(found) == 1}
        players |= {name_key(name): self.by_id[player] for name, player in matches.items() if player in self.by_id}
        return {name: players.get(key, key) for name, key in self.keys.items()}


def chunks(values: Sequence[T]) -> Iterator[Sequence[T]]:
    """Few enough for one query."""
    return (values[at : at + _CHUNK] for at in range(0, len(values), _CHUNK))
