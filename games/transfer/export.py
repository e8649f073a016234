"""Writing a club, or one game of it, as an envelope."""

import logging
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator
from hashlib import sha256

from django.db.models import QuerySet
from django.utils import timezone
from msgspec import NODEFAULT, UNSET, Raw
from msgspec.structs import FieldInfo, replace

from games import engine
from games.clubs.access import Actor
from games.clubs.feed import latest_position
from games.clubs.visitors import for_visitor, private_fields
from games.common.structs import from_row
from games.common.transactions import snapshot_transaction
from games.models import Adjustment, Club, Game, Player, PlayerName
from games.models.blobs import DamagedBlob
from games.transfer import envelope
from games.transfer.envelope import (
    AdjustmentLine,
    DamagedLine,
    EnvelopeLine,
    ExportedMeet,
    GameLine,
    Header,
    PlayersLine,
    SeasonLine,
    write_envelope,
)
from games.transfer.snapshots import player_ids_in, take_dispute_snapshots, take_snapshots

BATCH_GAMES = 200
BATCH_HANDS = 1000
# Replaces an author or a reason in a visitor's copy, where the format requires some text.
WITHHELD = "-"


logger = logging.getLogger(__name__)

Progress = Callable[[int], None]


def export_club(club: Club, actor: Actor, advance: Progress = lambda games: None) -> Iterator[bytes]:
    """Yields the lines of a snapshot that is taken when the first line is read."""
    with snapshot_transaction():
        yield from _written(_club_lines(club, actor, advance), actor)


def case_file(game: Game, actor: Actor) -> bytes:
    with snapshot_transaction():
        game = Game.objects.select_related("club", "season").get(pk=game.pk)
        [line] = _game_lines([game], actor)
        seasons = [from_row(SeasonLine, game.season)] if game.season else []
        found = [_header(game.club, "case_file", actor), *seasons, _players_line(_players_of(game.club, line)), line]
    return b"".join(_written(found, actor))


def in_batches(games: QuerySet[Game], large: Container[int] = ()) -> Iterator[list[Game]]:
    """Oldest first, a few megabytes at a time. A game whose primary key is in `large` ends its batch."""
    batch: list[Game] = []
    hands = 0
    for game in games.order_by("played_at", "pk").iterator(BATCH_GAMES):
        batch.append(game)
        hands += game.hand_count * max(game.revision_number, 1)
        if len(batch) == BATCH_GAMES or hands >= BATCH_HANDS or game.pk in large:
            yield batch
            batch, hands = [], 0
    if batch:
        yield batch


def _written(found: Iterable[EnvelopeLine], actor: Actor) -> Iterator[bytes]:
    return write_envelope(found if actor.is_member else map(redacted, found))


def _club_lines(club: Club, actor: Actor, advance: Progress) -> Iterator[EnvelopeLine]:
    meets = [from_row(ExportedMeet, meet) for meet in club.meets.order_by("pk")]
    yield replace(_header(Club.objects.get(pk=club.pk), "export", actor), meets=meets or UNSET)
    yield from (from_row(SeasonLine, season) for season in club.seasons.order_by("starts_on"))
    yield _players_line(club.players.all())
    with_photos = set(club.disputes.filter(events__photos__isnull=False).values_list("game", flat=True))
    for games in in_batches(club.games.select_related("meet"), with_photos):
        yield from _game_lines(games, actor)
        advance(len(games))
    yield from map(_adjustment_line, _adjustments().filter(club=club, game=None).iterator())


def _header(club: Club, kind: envelope.Kind, actor: Actor) -> Header:
    header = Header(envelope.VERSION, kind, not actor.is_member, None, from_row(envelope.ClubSettings, club))
    if kind == "case_file":
        return header
    position = latest_position(club, actor)
    return replace(header, exported_at=timezone.now(), last_change=position.after, last_change_id=position.after_id)


def _players_line(players: QuerySet[Player]) -> PlayersLine:
    aliases: defaultdict[int, list[str]] = defaultdict(list)
    for alias in PlayerName.objects.filter(player__in=players, is_alias=True).order_by("pk"):
        aliases[alias.player_id].append(alias.name)
    rows = players.select_related("merged_into", "erasure").order_by("pk")
    return PlayersLine([_exported_player(player, aliases[player.pk]) for player in rows])


def _exported_player(player: Player, aliases: list[str]) -> envelope.ExportedPlayer:
    into = player.merged_into and player.merged_into.public_id
    flags = {"hidden": player.is_hidden, "erased": player.is_erased}
    return from_row(envelope.ExportedPlayer, player, aliases=aliases, merged_into=into, **flags)


def _players_of(club: Club, line: GameLine | DamagedLine) -> QuerySet[Player]:
    """Those whom the line names, and those whom they were merged into."""
    ids: set[str] = set()
    if isinstance(line, GameLine):
        ids = player_ids_in(line.game) | {adjustment.player_id for adjustment in line.adjustments}
    others = club.players.values_list("public_id", flat=True)
    while more := set(others.filter(merged_players__public_id__in=ids)) - ids:
        ids |= more
    return club.players.filter(public_id__in=ids)


def _game_lines(games: list[Game], actor: Actor) -> list[GameLine | DamagedLine]:
    try:
        disputes, snapshots = take_dispute_snapshots(games), take_snapshots(games, actor.credential)
    except DamagedBlob:
        if len(games) > 1:
            return [line for game in games for line in _game_lines([game], actor)]
        logger.error("Game %s is damaged in the database, and was left out of an export.", games[0].public_id)
        return [DamagedLine(games[0].public_id)]
    adjustments: defaultdict[int | None, list[AdjustmentLine]] = defaultdict(list)
    for adjustment in _adjustments().filter(game__in=games):
        adjustments[adjustment.game_id].append(_adjustment_line(adjustment))
    meets = {game.pk: from_row(ExportedMeet, game.meet) for game in games if game.meet}
    return [
        GameLine(snapshot, adjustments[game.pk], disputes[game.pk], meets.get(game.pk, UNSET))
        for game, snapshot in zip(games, snapshots, strict=True)
    ]


def _adjustments() -> QuerySet[Adjustment]:
    return Adjustment.objects.select_related("player", "meet").order_by("pk")


def _adjustment_line(adjustment: Adjustment) -> AdjustmentLine:
    meet = adjustment.meet and from_row(ExportedMeet, adjustment.meet)
    return from_row(AdjustmentLine, adjustment, player_id=adjustment.player.public_id, meet=meet)


def redacted(line: EnvelopeLine) -> EnvelopeLine:
    """A visitor's copy. A record that loses something needs a new digest, and any other keeps the stored one."""
    line = for_visitor(line, _withheld)
    if isinstance(line, GameLine):
        previous = ""
        for revision in line.game.revisions:
            if (record := _redacted_record(revision.record)) != revision.record:
                revision.record, revision.digest = record, sha256(record).hexdigest()
            revision.previous_digest, previous = previous, revision.digest
        if line.game.draft:
            line.game.draft.record = _redacted_record(line.game.draft.record)
    return line


def _withheld(field: FieldInfo, value: object) -> object:
    """What a reader of the format accepts in its place."""
    if field.default is not NODEFAULT:
        return field.default
    if isinstance(value, str):
        return value and WITHHELD
    return [] if isinstance(value, list) else None


def _redacted_record(record: Raw) -> Raw:
    """Most records have nothing private, and are not decoded."""
    canonical = bytes(record)
    if not any(f'"{name}":'.encode() in canonical for name in private_fields(engine.Record)):
        return record
    return Raw(engine.canonical_json(for_visitor(engine.load_record(canonical))))
