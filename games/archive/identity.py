"""Recognising a record that has been sent before.

A game keeps every key that it ever had, and a club holds each key once, so a retry finds its game after the club's
rules changed and after the game was corrected or voided. The keys are stored and exported: never change their form.
Only undoing an import releases keys.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, time
from hashlib import sha256
from typing import Any

import msgspec
from django.utils.translation import gettext as _

from games import engine
from games.archive.players import name_key
from games.common.problems import Conflict
from games.models import Club, Game, GameKey

# The prefix of a key that holds a game's id in the club that exported it.
ORIGIN = "origin:"


@dataclass(frozen=True, slots=True)
class Identity:
    """Records that share a key in `content` are the same game. Sharing only `external` is a conflict."""

    content: frozenset[str]
    external: str | None

    @property
    def keys(self) -> frozenset[str]:
        return self.content | {self.external} if self.external else self.content


@dataclass(frozen=True, slots=True)
class ImportKey:
    """What a file adds to the identity of a record, which may be one of several that are written alike."""

    # The file's digest and the record's place in it, which is all that release 1.0 knew.
    place: str = ""
    # Among the file's identical records, from 1.
    copy: int = 1
    # For a spreadsheet: the row's digest, and in our own the game's id in the club that it came from.
    row: str = ""
    origin: str = ""


def identify(sent: engine.Record, stored: engine.Record, import_key: ImportKey | None = None) -> Identity:
    """`stored` is `sent` with every rule written out. Either may be what a client sends next time."""
    if import_key and import_key.row:
        row = _hashed("row", f"{import_key.copy}:{import_key.row}")
        return Identity(frozenset({ORIGIN + import_key.origin if import_key.origin else row}), None)
    if import_key and import_key.copy > 1 and sent.played_at:
        return Identity(copy_keys([sent, stored], import_key.copy), None)
    external = external_key(sent.external_id) if sent.external_id else None
    if not (external or import_key or _is_distinctive(sent)):
        return Identity(frozenset(), None)
    play = play_digest(sent)
    as_sent, as_stored = (_hashed("record", f"{play}:{_rules_text(record)}") for record in (sent, stored))
    if external or _is_distinctive(sent) or not import_key:
        return Identity(frozenset({as_sent, as_stored}), external)
    by_place = _hashed("import", f"{import_key.place}:{as_sent}")
    return Identity(copy_keys([sent, stored], import_key.copy) | {by_place}, None)


def counts_copies(record: engine.Record) -> bool:
    """Whether two such records in one file are two games: it has no id, no move log and no time of day."""
    has_time = record.played_time is not None and record.played_time.time() != time.min
    return not (record.external_id or has_time or any(hand.moves for hand in record.hands))


def copy_keys(forms: Sequence[engine.Record], copy: int) -> frozenset[str]:
    """`forms` is one record, with its rules written in different ways."""
    play = play_digest(forms[0])
    return frozenset(_hashed("copy", f"{copy}:{play}:{_rules_text(record)}") for record in forms)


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


def _is_distinctive(record: engine.Record) -> bool:
    """Whether an identical record must be the same game. Undated scores and empty games can occur twice."""
    is_dated = record.played_at is not None and bool(record.hands or record.totals)
    return is_dated or any(hand.moves for hand in record.hands)


def _hashed(kind: str, text: str) -> str:
    return sha256(f"{kind}:{text}".encode()).hexdigest()


class KnownGames:
    """The club's games that hold any of some keys, and the keys that they are about to gain. Needs the club's lock."""

    def __init__(self, club: Club, identities: Iterable[Identity], seen: dict[str, str] | None = None) -> None:
        """`seen` carries keys, with their games' ids, from one rolled-back batch of a dry run to the next."""
        self.club = club
        self.seen = seen
        self.new_keys: list[GameKey] = []
        keys = [key for identity in identities for key in identity.keys]
        ids = dict(GameKey.objects.filter(club=club, key__in=keys).values_list("key", "game_id"))
        games = Game.objects.in_bulk(set(ids.values()))
        for game in games.values():
            game.club = club
        self.by_key = {key: games[game_id] for key, game_id in ids.items()}
        if seen:
            self.by_key |= {key: Game(club=club, public_id=seen[key]) for key in keys if key in seen}

    def add_originals(self, identities: Iterable[Identity]) -> None:
        """Also know the games that were exported from this very club."""
        ids = [
            key.removeprefix(ORIGIN) for identity in identities for key in identity.content if key.startswith(ORIGIN)
        ]
        # Given the club as well, SQLite reads all of its games instead of looking these up.
        games = Game.objects.in_bulk(ids, field_name="public_id").values()
        self.by_key |= {ORIGIN + game.public_id: game for game in games if game.club_id == self.club.pk}

    def find(self, identity: Identity) -> Game | None:
        same = [self.by_key[key] for key in sorted(identity.content) if key in self.by_key]
        if same:
            return same[0]
        if identity.external in self.by_key:
            raise _external_id_taken(self.by_key[identity.external])
        return None

    def remember(self, identity: Identity, game: Game) -> None:
        for key in sorted(identity.keys - self.by_key.keys()):
            self.by_key[key] = game
            if self.seen is None:
                self.new_keys.append(GameKey(club_id=self.club.pk, game=game, key=key))
            else:
                self.seen[key] = game.public_id


def claim_identity(game: Game, identity: Identity) -> None:
    """Give a stored game the keys of its new content, unless that would make it a copy of another game."""
    known = KnownGames(game.club, [identity])
    for key in (*sorted(identity.content), identity.external):
        other = known.by_key.get(key or "", game)
        if other.pk == game.pk:
            continue
        if key == identity.external:
            raise _external_id_taken(other)
        detail = _("The club already has this very record as another game.")
        raise Conflict("duplicate_game", detail, game=other.public_id)
    known.remember(identity, game)
    GameKey.objects.bulk_create(known.new_keys)


def _external_id_taken(game: Game) -> Conflict:
    detail = _("Another record has this external_id. To change that game, send it a correction.")
    return Conflict("external_id_taken", detail, pointer="/external_id", game=game.public_id)
