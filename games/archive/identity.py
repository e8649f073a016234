"""Telling a game that the club already has from a new one.

A game's identity is its id, and a copy in another club keeps that id as an `origin:` key. Content only recognises a
record that is sent again, and only a record with a move log, a time of day or an `external_id` is sure to be one game.
Any other may have twins, which are numbered as copies.

A game keeps every key that it ever had, and a club holds each key once, so a retry finds its game after the club's
rules changed and after the game was corrected or voided. The keys are stored and exported: never change their form.
Only undoing an import releases keys.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, date, time
from functools import partial
from hashlib import sha256
from typing import Any

import msgspec
from django.utils.translation import gettext as _

from games import engine
from games.archive.players import name_key
from games.common.problems import Conflict
from games.common.rows import Lookup, Values, insert_values
from games.models import Club, Game, GameKey, Player

ORIGIN = "origin:"
# Further twins that are sent one by one are stored with no number, so a file that repeats them adds them again.
MOST_NUMBERED_TWINS = 100

Keys = tuple[str, ...]
_KEYS = Lookup(GameKey, "key", ["game"])


@dataclass(frozen=True, slots=True)
class Identity:
    """The game that holds any key in `content` is this one, the first key deciding. Only `external` is a conflict."""

    content: Keys = ()
    external: str | None = None
    # For a record that may be the twin of another: the keys of its n-th copy.
    copy_keys: Callable[[int], Keys] | None = None

    @property
    def keys(self) -> Keys:
        return (*self.content, self.external) if self.external else self.content

    @property
    def all_keys(self) -> Keys:
        """With those of the first copy, for a game to take if they are free."""
        return self.keys + self.copy_keys(1) if self.copy_keys else self.keys


@dataclass(frozen=True, slots=True)
class ImportKey:
    """What a file adds to the identity of a record, which may be one of several that are written alike."""

    # The file's digest and the record's place in it: the only key of an undated game in an export of release 1.0.
    place: str = ""
    # Among the file's identical records, from 1.
    copy: int = 1
    # For a spreadsheet: the row's digest, and in our own the game's id in the club that it came from.
    row: str = ""
    origin: str = ""


def identify(
    sent: engine.Record, stored: engine.Record, import_key: ImportKey | None = None, request_key: str = ""
) -> Identity:
    """`stored` is `sent` with every rule written out. Either may be what a client sends next time.

    `request_key` is what the sender repeats only in a retry.
    """
    if import_key and (import_key.origin or import_key.row):
        return Identity((row_key(import_key),))
    if not (sent.hands or sent.totals or sent.external_id):
        return Identity()
    play = play_digest(sent)
    forms = [f"{play}:{_rules_text(record)}" for record in (sent, stored)]
    if not counts_copies(sent):
        return Identity(_record_keys(forms), external_key(sent.external_id) if sent.external_id else None)
    copy_keys = partial(_copy_keys, forms, bool(sent.played_at))
    if import_key:
        by_place = () if sent.played_at else (_hashed("import", f"{import_key.place}:{_record_keys(forms)[0]}"),)
        return Identity(by_place + copy_keys(import_key.copy))
    return Identity((_hashed("request", f"{request_key}:{play}"),) if request_key else (), None, copy_keys)


def counts_copies(record: engine.Record) -> bool:
    """Whether two such records in one file are two games: it has no id, no move log and no time of day."""
    has_time = record.played_time is not None and record.played_time.time() != time.min
    return not (record.external_id or has_time or any(hand.moves for hand in record.hands))


def play_digest(record: engine.Record) -> str:
    return engine.digest(_normalised(record))


def row_digest(record: Mapping[str, Any], *, dated: bool) -> str:
    """For a record made from a spreadsheet. The order of its columns, its remarks and its title do not matter."""
    names = [name_key(name) for name in record["players"]]
    seats = sorted(range(len(names)), key=names.__getitem__)
    results: list[object] = [record["totals"][seat] for seat in seats] if "totals" in record else []
    for hand in record.get("hands", ()):
        claim = hand.get("claim", {})
        deltas = [claim["deltas"][seat] for seat in seats] if "deltas" in claim else None
        results.append([names[hand["winner"]] if "winner" in hand else None, claim.get("points"), deltas])
    return sha256(msgspec.json.encode([record.get("played_at") if dated else None, sorted(names), results])).hexdigest()


def row_key(key: ImportKey) -> str:
    return ORIGIN + key.origin if key.origin else _hashed("row", f"{key.copy}:{key.row}")


def external_key(external_id: str) -> str:
    return _hashed("external_id", external_id)


def _normalised(record: engine.Record) -> engine.Record:
    """Without its rules, and with one form for a moment, a name, and an empty title or metadata."""
    moment = record.played_time
    return msgspec.structs.replace(
        record,
        played_at=moment and (moment.astimezone(UTC) if moment.tzinfo else moment).isoformat(),
        players=[name_key(name) for name in record.players],
        rules={},
        title=record.title or None,
        metadata=record.metadata or None,
    )


def _rules_text(record: engine.Record) -> str:
    return msgspec.json.encode({**record.rules, "variant": record.variant}, order="sorted").decode()


def _record_keys(forms: Sequence[str]) -> Keys:
    return tuple(_hashed("record", form) for form in forms)


def _copy_keys(forms: Sequence[str], is_dated: bool, copy: int) -> Keys:
    if is_dated and copy == 1:
        return _record_keys(forms)
    return tuple(_hashed("copy", f"{copy}:{form}") for form in forms)


def _hashed(kind: str, text: str) -> str:
    return sha256(f"{kind}:{text}".encode()).hexdigest()


class KnownGames:
    """The club's games that hold any of some keys, and the keys that they are about to gain. Needs the club's lock."""

    def __init__(self, club: Club, identities: Sequence[Identity], seen: dict[str, str] | None = None) -> None:
        """`seen` carries keys, with their games' ids, from one rolled-back batch of a dry run to the next."""
        self.club = club
        self.seen = seen
        self.new_keys: list[Values] = []
        self.by_key: dict[str, Game] = {}
        keys = [key for identity in identities for key in identity.all_keys]
        self._load(keys)
        # A game that was exported from this very club. Given the club as well, SQLite would read all of its games.
        if ids := [key.removeprefix(ORIGIN) for key in keys if key.startswith(ORIGIN)]:
            originals = Game.objects.in_bulk(ids, field_name="public_id").values()
            self.by_key |= {ORIGIN + game.public_id: game for game in originals if game.club_id == club.pk}
        if seen:
            self.by_key |= {key: Game(club=club, public_id=seen[key]) for key in keys if key in seen}

    def find(self, identity: Identity) -> Game | None:
        """The game that this is. Refuses a record that might as well be a retry as a twin."""
        if game := self.holder(identity.content):
            return game
        if identity.external in self.by_key:
            raise _external_id_taken(self.by_key[identity.external])
        if identity.copy_keys and not identity.content and (first := self.holder(identity.copy_keys(1))):
            detail = _(
                "The club already has a game with these players and results: %(game)s. If this is another game, send "
                "it with an Idempotency-Key of its own, or give it an external_id or a time of day."
            )
            raise Conflict("possible_duplicate", detail % {"game": first.public_id}, game=first.public_id)
        return None

    def holder(self, keys: Iterable[str]) -> Game | None:
        return next((self.by_key[key] for key in keys if key in self.by_key), None)

    def add(self, identity: Identity, game: Game) -> None:
        """Give a new game its keys, and its number among its twins."""
        self.remember(identity.keys, game)
        if not identity.copy_keys:
            return
        copies = [identity.copy_keys(1)]
        if self.holder(copies[0]):
            copies = [identity.copy_keys(copy) for copy in range(2, MOST_NUMBERED_TWINS + 1)]
            self._load([key for keys in copies for key in keys])
        self.remember(next((keys for keys in copies if not self.holder(keys)), ()), game)

    def remember(self, keys: Iterable[str], game: Game) -> None:
        """Give the game those of the keys that no game holds."""
        for key in keys:
            if key in self.by_key:
                continue
            self.by_key[key] = game
            if self.seen is None:
                self.new_keys.append({"club_id": self.club.pk, "game": game, "key": key})
            else:
                self.seen[key] = game.public_id

    def claim(self, keys: Iterable[str], game: Game) -> list[str]:
        """Store at once those of the keys that are free, and return them."""
        self.remember(keys, game)
        insert_values(GameKey, self.new_keys)
        return [row["key"] for row in self.new_keys]

    def _load(self, keys: Sequence[str]) -> None:
        games: dict[int, Game] = {}
        for held in _KEYS.find_all(keys, self.club.pk):
            held.game.club = self.club
            self.by_key[held.key] = games.setdefault(held.game_id, held.game)


def claim_identity(game: Game, identity: Identity) -> None:
    """Give a stored game the keys of its new content, unless that content can only be another game."""
    known = KnownGames(game.club, [identity])
    for key in identity.keys:
        other = known.by_key.get(key, game)
        if other.pk == game.pk:
            continue
        if key == identity.external:
            raise _external_id_taken(other)
        detail = _("The club already has this very record as another game.")
        raise Conflict("duplicate_game", detail, game=other.public_id)
    known.claim(identity.all_keys, game)


def games_alike(club: Club, day: date, players: Sequence[Player], totals: Sequence[int]) -> list[Game]:
    """The day's finished games in which just these players had these totals, in any seating. Oldest first."""
    if not all(player.pk for player in players):
        return []
    sought = {player.main_id: total for player, total in zip(players, totals, strict=True)}
    games = club.games.filter(day=day, state=Game.State.FINISHED, seats__player=players[0].main_id)
    return [
        game
        for game in games.prefetch_related("seats").order_by("pk")
        if {seat.player_id: game.totals[seat.seat] for seat in game.seats.all()} == sought
    ]


def _external_id_taken(game: Game) -> Conflict:
    detail = _("Another record has this external_id. To change that game, send it a correction.")
    return Conflict("external_id_taken", detail, pointer="/external_id", game=game.public_id)
