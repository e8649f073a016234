"""Comparing a spreadsheet with what the club holds: each row is new, corrected or unchanged, and some have gone."""

from collections import Counter
from collections.abc import Mapping, Sequence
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
from games.models import Club, Game, GameEdit, Role
from games.transfer.outcomes import Outcome
from replays.imports import pairing, sources
from replays.imports.plan import Plan
from replays.imports.sheets.grid import digest_of, line_name
from replays.imports.sheets.mapping import Answer, Question
from replays.imports.sheets.read import SheetEntry
from replays.imports.sources import GameTotals, HeldGame, PastRow, SheetFile, Trace
from replays.imports.staging import GameToChange, StagedItem
from replays.imports.wording import game_words, refusal

_GAMES_IN_A_QUESTION = 5


@dataclass(eq=False, slots=True, kw_only=True)
class _NewRow(pairing.SheetGame):
    """A row of the file that holds a game."""

    entry: SheetEntry
    record: dict[str, Any]
    item: StagedItem
    is_unchanged: bool = False

    def __str__(self) -> str:
        place = f"{self.entry.table.sheet} {line_name(self.entry.line, self.entry.table.direction)}".strip()
        return f"{place} ({game_words(self.played_at, self.entry.players, list(self.totals.values()))})"


class Comparison:
    """`items` is what to store, unless there are `questions`."""

    def __init__(self, club: Club, plan: Plan, file: SheetFile, uploads: Sequence[sources.PastUpload]) -> None:
        self.club, self.plan, self.options, self.file, self.uploads = club, plan, plan.options, file, uploads
        self.items: list[StagedItem] = []
        self.questions: list[Question] = []
        self.old, self.new = sources.past_rows(uploads), list[_NewRow]()
        self.holders: dict[str, str | None] = {}

    def compare(self, entries: Sequence[SheetEntry], policy: Policy) -> None:
        self._load(entries, policy)
        pairing.pair_unchanged(self.old, self.new)
        for row in self.new:
            row.is_unchanged = bool(row.pair)
        self._find_by_keys()
        self._find_alike()
        if not self.options.source and self._about_other_players():
            return
        last = [row for row in self.old if row.job == self.uploads[-1].job and not row.is_gone]
        pairing.pair_changed(self.old, last, self.new)
        self._find_moved(last)
        kept = [row for row in self.new if not self._decide(row)]
        message = _("These rows have changed, but so have their games in the club: %(games)s. Which should stand?")
        choices = Answer("keep", _("The club's games")), Answer("replace", _("The sheet's rows"))
        self._ask("changed", message, kept, *choices)
        self._about_scale()
        self._add_gone([entry.when.day.isoformat() for entry in entries if entry.when.day])

    def _load(self, entries: Sequence[SheetEntry], policy: Policy) -> None:
        self.items = [self._item(entry, policy) for entry in entries]
        names = chain(*(item.players for item in self.items), *(row.said.players for row in self.old))
        people = sources.People(self.club, names)
        now, then = people.meant(self.plan.matches), {each.job: people.meant(each.matches) for each in self.uploads}
        refused = [entry for entry, item in zip(entries, self.items, strict=True) if item.is_refused]
        days, places = {each.when.text[:10] for each in refused}, {(each.table.sheet, each.line) for each in refused}
        has_bad_date = any(not entry.when.written for entry in refused)
        for row in self.old:
            row.totals = dict(zip(map(then[row.job].__getitem__, row.said.players), row.said.totals, strict=True))
            row.is_shielded = has_bad_date or row.day in days or (row.sheet, row.line) in places
        for entry, item in zip(entries, self.items, strict=True):
            if (record := entry.record) and not item.outcome:
                totals = dict(zip(map(now.__getitem__, item.players), item.totals, strict=True))
                game = item.played_at, totals, entry.when.written, _hands_digest(record)
                self.new.append(_NewRow(*game, entry=entry, record=record, item=item))

    def _item(self, entry: SheetEntry, policy: Policy) -> StagedItem:
        kind = "column" if entry.table.direction == "across" else "row"
        item = StagedItem(self.file.file, kind, entry.line, sheet=entry.table.sheet)
        item.played_at, item.players = entry.when.text, list(entry.players)
        if entry.record is None:
            code, text = entry.notes[0]
            item.outcome = Outcome("refused" if entry.is_refused else "skipped", code=code, detail=text)
            return item
        item.notes = list(entry.notes)
        try:
            totals = entry.record.get("totals") or prepare(engine.read_record(entry.record), policy).verdict.totals
            item.totals = list(totals)
        except engine.Unreadable as unreadable:
            item.outcome = refusal(unreadable)
        return item

    def _find_by_keys(self) -> None:
        """Gives each other row a key. If a game holds it, the same row was imported under another name, or none."""
        free = [row for row in self.new if row.is_free]
        digests = [row_digest(row.record, dated=bool(row.written or not row.entry.when.note)) for row in free]
        origins = [row_key(ImportKey(origin=row.entry.origin)) for row in free if row.entry.origin]
        copies = [ImportKey(copy=n + 1, row=each) for each, count in Counter(digests).items() for n in range(count)]
        self._load_holders([*origins, *map(row_key, copies)])
        own, counts, found = {row.game.public_id: row for row in self.old}, Counter[str](), dict[_NewRow, str]()
        for row, digest in zip(free, digests, strict=True):
            while True:
                counts[digest] += 1
                row.item.key = ImportKey(copy=counts[digest], row=digest, origin=row.entry.origin)
                if (key := row_key(row.item.key)) not in self.holders:
                    self._load_holders([key])
                # A game of the source also holds the keys of what its row used to be.
                past = own.get(game_id := self.holders[key] or "")
                if not past or (past.is_free and past.game.is_erased) or row.entry.origin:
                    break
            if past and past.is_free and not past.game.is_erased:
                pairing.pair(past, row)
            elif game_id:
                found[row] = game_id
            row.is_settled = bool(game_id or row.entry.origin)
            if past:
                past.is_settled = True
        held = sources.held_by_id(found.values())
        for row, game in ((row, held[game_id]) for row, game_id in found.items()):
            trace = Trace(revision=game.revision if game.is_like(row) else 0)
            row.pair = PastRow(row.played_at, row.totals, row.written, game=game, said=game.said, trace=trace)
            row.is_unchanged = True

    def _load_holders(self, keys: Sequence[str]) -> None:
        for some in sources.chunks(keys):
            games = KnownGames(self.club, [Identity(tuple(some))]).by_key
            self.holders |= {key: games[key].public_id if key in games else None for key in some}

    def _find_alike(self) -> None:
        """Pairs rows with games that came some other way, and on a first upload with those that they may revise."""
        free = [row for row in self.new if row.is_free and row.day]
        taken = {row.game.public_id for row in chain(self.old, (row.pair for row in self.new if row.pair))}
        others = sources.games_on(self.club, {row.day for row in free}, without=taken)
        if self.options.alike != "add":
            pairing.pair_by(others, free, lambda row: (row.day, row.results))
        if self.file.source and not self.uploads:
            self._find_revised(others, has_overlap=bool(taken))
        message = _("These rows have the day, players and about the totals of games in the club: %(games)s. The same?")
        choices = Answer("same", _("Yes, count them once")), Answer("add", _("No, add them as other games"))
        self._ask("alike", message, [row for row in free if row.pair], *choices)

    def _find_revised(self, others: Sequence[PastRow], *, has_overlap: bool) -> None:
        """Under a new name, or in a restored club, a changed row must not become a second game unasked."""
        revised = pairing.likely_revisions(others, self.new, has_overlap=has_overlap)
        named = sources.sources_of(self.club, [old.game.public_id for old, _row in revised])
        for old, row in revised:
            if (source := named.get(old.game.public_id)) and not (self.options.source or self.file.file):
                message = _("%(row)s looks like a changed row of “%(name)s”, uploaded before. Is this the same sheet?")
                choices = [Answer(source, _("Yes, it is the same sheet"))]
                choices.append(Answer(self.file.source, _("No, it is another sheet")))
                self.questions.append(Question("source", message % {"row": row, "name": source}, choices))
                return
            if not source and has_overlap and self.options.alike != "add":
                pairing.pair(old, row)

    def _find_moved(self, last: Sequence[PastRow]) -> None:
        """With no unchanged row beside it, a mended date looks just like next month's game."""
        moved = pairing.moved(last, self.new) if self.options.alike != "add" else []
        for old, row in moved:
            pairing.pair(old, row)
        message = _("These rows were uploaded last time with other dates: %(games)s. Are they the same games?")
        choices = Answer("same", _("Yes, correct their dates")), Answer("add", _("No, add them as other games"))
        self._ask("alike", message, [row for _old, row in moved], *choices)

    def _about_other_players(self) -> bool:
        """Two tables or two clubs may give their files the same name."""
        days = sorted(row.day for row in self.new if row.day)
        old = [row for row in self.old if days and days[0] <= row.day <= days[-1] and not row.is_gone]
        if any(not row.is_free for row in old) or not pairing.have_other_players(old, self.new):
            return False
        message = _(
            "“%(name)s” was uploaded before with these dates, but with other players. If this is another sheet, give "
            "it a name of its own. If it replaces that one, give that name."
        ) % {"name": (name := self.uploads[-1].file.source)}
        self.questions = [Question("source", message, suggestion=f"{name} {self.new[0].item.players[0]}")]
        return True

    def _about_scale(self) -> None:
        """Games that the file no longer lists are not multiplied, so the totals would mix two units."""
        left = [row for row in self.old if row.is_free and not row.is_gone and row.game.state == Game.State.FINISHED]
        if not left or self.options.source:
            return
        last = self.uploads[-1].file
        before, now = ((each.mapping and each.mapping.scale) or 1 for each in (last, self.file))
        if before != now:
            message = _(
                "These figures are multiplied by %(now)d, and the earlier ones of “%(name)s” by %(before)d, so totals "
                "would mix two units. Upload a sheet that also has the earlier games, such as %(game)s."
            ) % {"now": now, "before": before, "name": last.source, "game": game_words(*left[0].game.said)}
            self.questions.append(Question("source", message, [Answer(last.source, _("Store them all the same"))]))

    def _decide(self, row: _NewRow) -> bool:
        """False if the row has changed and its game is left as someone else has made it."""
        item, old = row.item, row.pair
        # A new default date is for new rows.
        if old and row.entry.when.uses_default and old.written == row.written:
            row.played_at = item.played_at = row.record["played_at"] = old.played_at
            row.is_unchanged = row.totals == old.totals and old.hands in ("", row.hands)
        item.trace = Trace(None if row.written == row.played_at else row.written, row.hands)
        if old is None:
            item.data = msgspec.json.encode(row.record)
            return True
        game, revision = old.game, old.trace.revision
        is_alike, is_touched = game.is_like(row), _is_touched(game, revision)
        is_as_left = is_alike or game.revision == revision
        is_in_line = (is_touched and is_alike) or (row.is_unchanged and (is_touched or is_as_left))
        if is_in_line or (is_touched and (self.options.changed != "replace" or game.state != Game.State.FINISHED)):
            _leave(item, game, revision, is_alike=is_alike)
            return is_in_line
        _keep_seats(row, game)
        item.data, item.target = msgspec.json.encode(row.record), GameToChange(game.public_id, game.revision, game.said)
        return True

    def _add_gone(self, days: list[str]) -> None:
        days += [row.day for row in self.new if row.day and row.entry.when.uses_default]
        first, last = min(days, default="~"), max(days, default="")
        missing = [row for row in self.old if row.is_free and not (row.is_shielded or row.is_gone)]
        gone = [row for row in missing if first <= row.day <= last and row.game.state == Game.State.FINISHED]
        for row in gone:
            game, trace = row.game, replace(row.trace, keys=[], row=row.said)
            self.items.append(item := StagedItem(self.file.file, "row", row.line, sheet=row.sheet, trace=trace))
            item.played_at, item.players, item.totals = game.said
            if self.options.gone == "void":
                item.target = GameToChange(game.public_id, game.revision, game.said)
            else:
                detail = _("Its row has gone from the sheet. The game still counts.")
                item.outcome = Outcome("gone", game.public_id, game.status, code="gone_kept", detail=detail)
        message = _("The rows of these games have gone from the sheet: %(games)s. What should become of them?")
        games = [game_words(*row.game.said) for row in gone]
        self._ask("gone", message, games, Answer("keep", _("Keep the games")), Answer("void", _("Void the games")))

    def _ask(self, option: str, message: str, games: Sequence[object], *choices: Answer) -> None:
        """Unless the option was given, or there are no such games."""
        listed = _("; ").join(map(str, games[:_GAMES_IN_A_QUESTION]))
        if len(games) > _GAMES_IN_A_QUESTION:
            listed = _("%(games)s… (%(count)d in all)") % {"games": listed, "count": len(games)}
        allowed = [each for each in choices if self.plan.can(Role.REFEREE) or each.value not in ("replace", "void")]
        if games and not getattr(self.options, option):
            self.questions.append(Question(option, message % {"games": listed}, allowed))


def _is_touched(game: HeldGame, revision: int) -> bool:
    """Whether anyone has changed the game since it had this revision."""
    if not revision or game.state != Game.State.FINISHED or game.is_erased:
        return True
    return game.revision > revision and sources.still_stand(GameEdit.objects.filter(game=game.pk), revision)


def _leave(item: StagedItem, game: HeldGame, revision: int, *, is_alike: bool) -> None:
    """A report shows what the club holds."""
    row = None if is_alike else GameTotals(item.played_at, item.players, item.totals)
    item.trace = replace(item.trace or Trace(), revision=revision, row=row)
    item.outcome = Outcome("existing", game.public_id, game.status)
    if game.state == Game.State.VOID or not is_alike:
        item.outcome.code, item.outcome.detail = game.departure
    if not is_alike:
        item.played_at, item.players, item.totals = game.said


def _keep_seats(row: _NewRow, game: HeldGame) -> None:
    """Penalties and disputes refer to seats, so moving a column must not move a player."""
    people, record = list(row.totals), row.record
    if "totals" in record and len(people) == len(record["players"]):
        spare = (at for at, person in enumerate(people) if person not in game.totals)
        seated = [people.index(person) if person in people else next(spare, None) for person in game.totals]
        order = [at for at in seated if at is not None] + list(spare)
        record["players"], record["totals"] = ([record[key][at] for at in order] for key in ("players", "totals"))


def _hands_digest(record: Mapping[str, Any]) -> str:
    """The same under other names, and in any order of columns."""
    if "hands" not in record:
        return ""
    claims = [(hand.get("winner"), hand.get("claim", {})) for hand in record["hands"]]
    columns = (
        [(winner == seat, claim.get("points"), claim.get("deltas", [0] * 4)[seat]) for winner, claim in claims]
        for seat in range(len(record["players"]))
    )
    return digest_of(sorted(map(repr, columns)))
