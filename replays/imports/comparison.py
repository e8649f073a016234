"""Comparing a spreadsheet with what the club holds: each row is new, corrected or unchanged, and some have gone."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import msgspec
from django.utils.translation import gettext as _
from msgspec.structs import replace

from games import engine
from games.archive.identity import Identity, ImportKey, KnownGames, row_digest, row_key
from games.archive.policy import Policy
from games.archive.submit import prepare
from games.models import Club, Game, GameEdit
from games.transfer.outcomes import Outcome
from replays.imports.faults import refusal
from replays.imports.options import ImportOptions
from replays.imports.pairing import SheetGame, have_other_players, pair_changed, pair_unchanged
from replays.imports.sheets.grid import digest_of
from replays.imports.sheets.mapping import Answer, Question
from replays.imports.sheets.read import Entry
from replays.imports.sources import (
    Held,
    PastRow,
    PastUpload,
    People,
    Said,
    Trace,
    chunks,
    held_by_id,
    held_games,
    past_rows,
    still_stand,
)
from replays.imports.staging import GameToChange, Item
from replays.imports.wording import game_words

_GAMES_IN_A_QUESTION = 5


@dataclass(eq=False, slots=True)
class _NewRow:
    """A row of the file that holds a game."""

    entry: Entry
    record: dict[str, Any]
    item: Item
    row: SheetGame
    digest: str = ""
    # The game that it is, if that is not one of the source's.
    outsider: Held | None = None


class Comparison:
    """`items` is what to store, unless there are `questions`."""

    def __init__(
        self, club: Club, policy: Policy, options: ImportOptions, matches: Mapping[str, str], *, is_referee: bool
    ) -> None:
        self.club, self.policy, self.options, self.matches, self.is_referee = club, policy, options, matches, is_referee
        self.items: list[Item] = []
        self.questions: list[Question] = []
        self.lines: list[_NewRow] = []
        self.old: dict[SheetGame, PastRow] = {}
        self.held: dict[str, Held] = {}
        self.holders: dict[str, str | None] = {}

    def compare(self, file: str, entries: Sequence[Entry], uploads: Sequence[PastUpload]) -> None:
        self.items = [self._item(file, entry) for entry in entries]
        self._load(entries, uploads)
        old, new = list(self.old), [line.row for line in self.lines]
        last = [row for row in old if self.old[row].job == uploads[-1].job and not self.old[row].is_gone]
        pair_unchanged(old, new)
        unchanged = {row for row in new if row.pair}
        self._shield([entry for entry, item in zip(entries, self.items, strict=True) if item.is_refused])
        self._find_by_keys()
        self._find_alike()
        if not self.options.source and self._about_other_players(uploads):
            return
        pair_changed(old, last, new)
        kept = [line for line in self.lines if not self._decide(line, is_unchanged=line.row in unchanged)]
        if kept and not self.options.changed:
            message = _("These rows have changed, but so have their games in the club: %(games)s. Which should stand?")
            choices = [Answer("keep", _("The club's games")), Answer("replace", _("The sheet's rows"))]
            self._ask("changed", message, list(map(_words, kept)), choices[: 1 + self.is_referee])
        self._add_gone(file, [entry.when.text[:10] for entry in entries if entry.when.day])

    def _item(self, file: str, entry: Entry) -> Item:
        item = Item(file, "column" if entry.is_across else "row", entry.line, sheet=entry.sheet)
        item.played_at, item.players = entry.when.text, list(entry.players)
        if entry.record is None:
            code, text = entry.notes[0]
            item.outcome = Outcome("refused" if entry.is_refused else "skipped", code=code, detail=text)
            return item
        item.notes = list(entry.notes)
        try:
            totals = entry.record.get("totals") or prepare(engine.read_record(entry.record), self.policy).verdict.totals
            item.totals = list(totals)
        except engine.Unreadable as unreadable:
            item.outcome = refusal(unreadable, b"", None)
        return item

    def _load(self, entries: Sequence[Entry], uploads: Sequence[PastUpload]) -> None:
        past = past_rows(uploads)
        self.held = held_by_id(row.game_id for row in past)
        # An import that voids a game releases its keys, and then nothing refers to it.
        past = [row for row in past if (game := self.held[row.game_id]).has_keys or game.state != Game.State.VOID]
        names = chain(*(item.players for item in self.items), *(row.said.players for row in past))
        people = People(self.club, names, [self.matches, *(upload.matches for upload in uploads)])
        now, then = people.reader(self.matches), {upload.job: people.reader(upload.matches) for upload in uploads}
        for each in past:
            said, trace = each.said, each.trace
            totals = dict(zip(map(then[each.job].__getitem__, said.players), said.totals, strict=True))
            self.old[
                SheetGame(
                    said.played_at, totals, said.played_at if trace.written is None else trace.written, trace.hands
                )
            ] = each
        for entry, item in zip(entries, self.items, strict=True):
            if entry.record and not item.outcome:
                totals = dict(zip(map(now.__getitem__, item.players), item.totals, strict=True))
                row = SheetGame(item.played_at, totals, entry.when.written, _hands_digest(entry.record))
                self.lines.append(_NewRow(entry, entry.record, item, row))

    def _shield(self, refused: Sequence[Entry]) -> None:
        days, places = {entry.when.text[:10] for entry in refused}, {(entry.sheet, entry.line) for entry in refused}
        has_bad_date = any(not entry.when.written for entry in refused)
        for row, past in self.old.items():
            row.is_shielded = has_bad_date or row.day in days or (past.sheet, past.line) in places

    def _find_by_keys(self) -> None:
        """Gives each other row a key. If a game holds it, the same row was imported under another name, or none."""
        lines, copies = [line for line in self.lines if line.row.is_free], Counter[str]()
        for line in lines:
            line.digest = row_digest(line.record, dated=bool(line.entry.when.written or not line.entry.when.note))
            copies[line.digest] += 1
            line.item.key = ImportKey(copy=copies[line.digest], row=line.digest, origin=line.entry.origin)
        self._load_holders([row_key(line.item.key) for line in lines if line.item.key])
        own = {past.game_id: row for row, past in self.old.items()}
        copies.clear()
        found: dict[_NewRow, str] = {}
        for line in lines:
            while True:
                copies[line.digest] += 1
                line.item.key = ImportKey(copy=copies[line.digest], row=line.digest, origin=line.entry.origin)
                if (key := row_key(line.item.key)) not in self.holders:
                    self._load_holders([key])
                # A game of the source also holds the keys of what its row used to be.
                game_id = self.holders[key]
                is_erased = game_id in own and own[game_id].is_free and self.held[game_id].is_erased
                if game_id not in own or is_erased or line.entry.origin:
                    break
            if game_id in own and own[game_id].is_free and not is_erased:
                own[game_id].pair, line.row.pair = line.row, own[game_id]
            elif game_id:
                found[line] = game_id
            line.row.is_settled = bool(game_id or line.entry.origin)
        self.held |= held_by_id(set(found.values()) - self.held.keys())
        for line, game_id in found.items():
            line.outsider = self.held[game_id]
            if game_id in own:
                own[game_id].is_settled = True

    def _load_holders(self, keys: Sequence[str]) -> None:
        for some in chunks(keys):
            games = KnownGames(self.club, [Identity(tuple(some))]).by_key
            self.holders |= {key: games[key].public_id if key in games else None for key in some}

    def _find_alike(self) -> None:
        lines = [line for line in self.lines if line.row.is_free and line.row.day]
        if not lines or self.options.alike == "add":
            return
        others: defaultdict[Hashable, list[Held]] = defaultdict(list)
        for days in chunks(sorted({line.row.day for line in lines})):
            games = self.club.games.filter(state=Game.State.FINISHED, day__in=days).order_by("-pk")
            for game in held_games(games):
                if game.public_id not in self.held:
                    others[game.day, frozenset(game.totals.items())].append(game)
        found = []
        for line in lines if others else ():
            if alike := others.get((line.row.day, line.row.results)):
                line.outsider, line.row.is_settled = alike.pop(), True
                found.append(_words(line))
        if found and not self.options.alike:
            message = _("These rows have the day, players and totals of games in the club: %(games)s. The same games?")
            choices = [Answer("same", _("Yes, count them once")), Answer("add", _("No, add them as other games"))]
            self._ask("alike", message, found, choices)

    def _about_other_players(self, uploads: Sequence[PastUpload]) -> bool:
        """Two tables or two clubs may give their files the same name."""
        days = {line.row.day for line in self.lines if line.row.day}
        old = [row for row, past in self.old.items() if days and min(days) <= row.day <= max(days) and not past.is_gone]
        if any(not row.is_free for row in old) or not have_other_players(old, (line.row for line in self.lines)):
            return False
        message = _(
            "“%(name)s” was uploaded before with these dates, but with other players. If this is another sheet, give "
            "it a name of its own. If it replaces that one, give that name."
        )
        name = uploads[-1].file.source
        self.questions = [
            Question("source", message % {"name": name}, suggestion=f"{name} {self.lines[0].item.players[0]}")
        ]
        return True

    def _decide(self, line: _NewRow, *, is_unchanged: bool) -> bool:
        """False if the row has changed and its game is left as someone else has made it."""
        item, row, old = line.item, line.row, line.row.pair
        past = self.old[old] if old else None
        # A new default date is for new rows.
        if old and line.entry.when.uses_default and old.written == row.written:
            row.played_at = item.played_at = line.record["played_at"] = old.played_at
            is_unchanged = row.totals == old.totals and old.hands in ("", row.hands)
        item.trace = Trace(None if row.written == row.played_at else row.written, row.hands)
        game = self.held[past.game_id] if past else line.outsider
        if game is None:
            item.data = msgspec.json.encode(line.record)
            return True
        is_alike = game.totals == row.totals and game.day == row.day
        if old is None or past is None:
            is_own = is_alike and self.holders.get(row_key(item.key) if item.key else "") == game.public_id
            _leave(item, game, game.revision if is_own else 0, is_alike=is_alike)
            return True
        is_touched = _is_touched(game, past.trace.revision)
        is_as_left = is_alike or game.revision == past.trace.revision
        if (is_touched and is_alike) or (is_unchanged and (is_touched or is_as_left)):
            _leave(item, game, past.trace.revision, is_alike=is_alike)
        elif is_touched and (self.options.changed != "replace" or game.state != Game.State.FINISHED):
            _leave(item, game, past.trace.revision, is_alike=False)
            return False
        else:
            _keep_seats(line, game)
            item.data, item.target = (
                msgspec.json.encode(line.record),
                GameToChange(game.public_id, game.revision, game.said),
            )
        return True

    def _add_gone(self, file: str, days: list[str]) -> None:
        days += [line.row.day for line in self.lines if line.row.day and line.entry.when.uses_default]
        first, last = min(days, default="~"), max(days, default="")
        gone = [
            (past, self.held[past.game_id])
            for row, past in self.old.items()
            if row.is_free and first <= row.day <= last and not (row.is_shielded or past.is_gone)
            if self.held[past.game_id].state == Game.State.FINISHED
        ]
        for past, game in gone:
            item = Item(file, "row", past.line, sheet=past.sheet, trace=replace(past.trace, keys=[]))
            item.played_at, item.players, item.totals = msgspec.structs.astuple(past.said)
            _show(item, game)
            if self.options.gone == "void":
                item.target = GameToChange(game.public_id, game.revision, game.said)
            else:
                detail = _("Its row has gone from the sheet. The game still counts.")
                item.outcome = Outcome("gone", game.public_id, game.status, code="gone_kept", detail=detail)
            self.items.append(item)
        if gone and not self.options.gone:
            message = _("The rows of these games have gone from the sheet: %(games)s. What should become of them?")
            choices = [Answer("keep", _("Keep the games")), Answer("void", _("Void the games"))]
            games = [game_words(*msgspec.structs.astuple(game.said)) for _past, game in gone]
            self._ask("gone", message, games, choices[: 1 + self.is_referee])

    def _ask(self, option: str, message: str, games: Sequence[str], choices: list[Answer]) -> None:
        listed = _("; ").join(games[:_GAMES_IN_A_QUESTION])
        if len(games) > _GAMES_IN_A_QUESTION:
            listed = _("%(games)s… (%(count)d in all)") % {"games": listed, "count": len(games)}
        self.questions.append(Question(option, message % {"games": listed}, choices))


def _words(line: _NewRow) -> str:
    said = line.item.trace and line.item.trace.row
    game = game_words(line.row.played_at, line.entry.players, said.totals if said else line.item.totals)
    return f"{line.entry.place} ({game})"


def _is_touched(game: Held, revision: int) -> bool:
    """Whether anyone has changed the game since it had this revision."""
    if not revision or game.state != Game.State.FINISHED or game.is_erased:
        return True
    return game.revision > revision and still_stand(GameEdit.objects.filter(game=game.pk, revision_number__gt=revision))


def _leave(item: Item, game: Held, revision: int, *, is_alike: bool) -> None:
    item.trace, item.outcome = (
        replace(item.trace or Trace(), revision=revision),
        Outcome("existing", game.public_id, game.status),
    )
    if game.state == Game.State.VOID:
        item.outcome.code, item.outcome.detail = "void", _("This game is void in the club, so it does not count.")
    elif not is_alike:
        item.outcome.code = "differs"
        item.outcome.detail = _("The club's game, shown here, differs from the row, and stays as it is.")
    if not is_alike:
        _show(item, game)


def _show(item: Item, game: Held) -> None:
    """A report shows what the club holds."""
    item.trace = replace(item.trace or Trace(), row=Said(item.played_at, item.players, item.totals))
    item.played_at, item.players, item.totals = msgspec.structs.astuple(game.said)


def _keep_seats(line: _NewRow, game: Held) -> None:
    """Penalties and disputes refer to seats, so moving a column must not move a player."""
    people, record = list(line.row.totals), line.record
    if "totals" in record and len(people) == len(record["players"]):
        spare = (at for at, person in enumerate(people) if person not in game.people)
        seated = [people.index(person) if person in people else next(spare, None) for person in game.people]
        order = [at for at in seated if at is not None] + list(spare)
        record["players"], record["totals"] = ([record[key][at] for at in order] for key in ("players", "totals"))


def _hands_digest(record: Mapping[str, Any]) -> str:
    """The same under other names, and in any order of columns."""
    if "hands" not in record:
        return ""
    claims = [(hand.get("winner"), hand.get("claim", {})) for hand in record["hands"]]
    seats = range(len(record["players"]))
    columns = (
        [(winner == seat, claim.get("points"), claim.get("deltas", [0] * 4)[seat]) for winner, claim in claims]
        for seat in seats
    )
    return digest_of(sorted(map(repr, columns)))
