"""Reading what is stored of a game."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from django.db.models import F, QuerySet
from django.utils.functional import cached_property
from django.utils.translation import gettext as _
from msgspec.structs import replace

from games import engine
from games.archive.players import labels_of
from games.clubs.access import Actor
from games.common.problems import BadRequest, Conflict, NotFound
from games.models import Draft, Game, Player, Revision, StoredVerdict
from games.models.blobs import DamagedBlob
from games.models.games import SEATS

HandAction = Literal["replace", "insert", "remove"]


@dataclass(frozen=True)
class Content:
    """A revision with its accepted verdict, or, with no `revision`, what has been played of an unfinished game."""

    game: Game
    revision: Revision | None
    canonical: bytes
    verdict: engine.Verdict
    player_ids: list[int]
    # Those whom a correction has just made.
    new_players: Sequence[Player] = ()
    sealed_by: str = ""
    # Whether the last hand is only what an onlooker sees of it.
    is_concealed: bool = False
    # `tracking` as JSON. None for a game that was never edited.
    stored_tracking: Any = None
    # The `Actor.credential` for which a draft was read.
    reader: str = ""

    @cached_property
    def record(self) -> engine.Record:
        return engine.load_record(self.canonical)

    @cached_property
    def tracking(self) -> engine.Tracking:
        return engine.Tracking.load(self.stored_tracking, len(self.verdict.hands))

    @property
    def is_current(self) -> bool:
        return self.revision is None or self.revision.number == self.game.revision_number

    @property
    def tracked(self) -> engine.TrackedRecord:
        return engine.TrackedRecord(self.record, self.tracking)

    @property
    def hand_ids(self) -> list[int]:
        return self.tracking.ids

    def hand_id(self, index: int) -> int:
        count = len(self.hand_ids)
        if self.verdict.evidence == "totals":
            raise Conflict("totals_only", _("This game has only totals, so it has no hands to change."))
        if not 0 <= index < count:
            detail = _("There is no such hand: this game has %(count)d.") % {"count": count}
            raise Conflict("no_such_hand", detail, hand_count=count)
        return self.hand_ids[index]

    def place_of(self, hand_id: int) -> int:
        if hand_id not in self.hand_ids:
            raise Conflict("no_such_hand", _("That hand is no longer in the game."), hand_count=len(self.hand_ids))
        return self.hand_ids.index(hand_id)

    def edit_at(self, action: HandAction, index: int, hand: engine.Hand | None = None) -> engine.Edit:
        """The edit for a hand that is named by its place. An inserted hand goes before that place."""
        if action == "remove" and hand is None:
            return engine.RemoveHand(self.hand_id(index))
        if action == "remove" or hand is None:
            raise BadRequest(
                "invalid_edit", _("Give a hand to replace or insert, and none to remove."), pointer="/hand"
            )
        if action == "insert":
            return engine.InsertHand(hand, None if index == len(self.hand_ids) else self.hand_id(index))
        return engine.ReplaceHand(self.hand_id(index), hand)

    @cached_property
    def players(self) -> list[Player]:
        """As the seats are bound. `Player.main` is whom each counts for."""
        players = Player.objects.select_related("counts_as").in_bulk(self.player_ids)
        return [players[player_id] for player_id in self.player_ids]

    @cached_property
    def names(self) -> list[str]:
        """The record's names as pages show them: namesakes have the club's numbers, not the record's own."""
        seats = zip(self.record.players, self.players, labels_of(self.players), strict=True)
        return [name if label == player.main.name else label for name, player, label in seats]

    @cached_property
    def shown_record(self) -> engine.Record:
        """With `names`. It is for drawing, and has another digest."""
        return replace(self.record, players=self.names)


def content_of(game: Game, number: int | None = None, *, reader: Actor | None = None) -> Content:
    """The game's current content, or revision `number`. A sealed hand is whole only for the `reader` who sealed it.

    A `game` that is out of date is read again.
    """
    if number is not None:
        if not 1 <= number <= game.revision_number:
            raise NotFound()
        return _revision_content(game, _accepted(game, number).get())
    # Each query also asks for the version, so that the game and its content are of one moment.
    while True:
        if game.revision_number:
            if verdict := _accepted(game, game.revision_number).filter(revision__game__version=game.version).first():
                return _revision_content(game, verdict)
        elif draft := Draft.objects.filter(game=game, game__version=game.version).first():
            return draft_content(game, draft, reader.credential if reader else None)
        seen = game.version
        game.reload()
        if game.version == seen:
            raise DamagedBlob(f"game {game.public_id} has no content")


def _accepted(game: Game, number: int) -> QuerySet[StoredVerdict]:
    return StoredVerdict.objects.select_related("revision").filter(
        revision__game=game, revision__number=number, accepted=True
    )


def contents_of(games: Sequence[Game], reader: Actor) -> list[Content]:
    """Each game's current content, in two queries. Call it in the snapshot in which the games were read."""
    ids = [game.pk for game in games]
    verdicts = {each.revision.game_id: each for each in current_verdicts(ids).select_related("revision")}
    drafts = Draft.objects.in_bulk(ids)
    return [
        _revision_content(game, verdicts[game.pk])
        if game.revision_number
        else draft_content(game, drafts[game.pk], reader.credential)
        for game in games
    ]


def _revision_content(game: Game, verdict: StoredVerdict) -> Content:
    revision = verdict.revision
    revision.game = game
    return Content(
        game, revision, revision.canonical, verdict.verdict, revision.player_ids, stored_tracking=revision.tracking
    )


def draft_content(game: Game, draft: Draft, credential: str | None = None) -> Content:
    canonical, is_concealed = draft.canonical_for(credential), draft.is_concealed_from(credential)
    # The stored verdict of a sealed hand is that of the onlooker's view.
    is_unsealed = draft.live and draft.sealed_by and not is_concealed
    verdict = engine.verify(engine.load_record(canonical)) if is_unsealed else draft.verdict
    return Content(
        game,
        None,
        canonical,
        verdict,
        draft.player_ids,
        (),
        draft.sealed_by,
        is_concealed,
        draft.tracking,
        credential or "",
    )


def unsealed_content(game: Game) -> Content:
    """The current content as whoever dealt the hand in progress reads it. The caller holds the game's lock."""
    draft = Draft.objects.filter(game=game).first()
    if draft and draft.live:
        return draft_content(game, draft, draft.live.dealt_by or draft.sealed_by)
    return content_of(game)


def current_revisions(game_ids: Iterable[int]) -> QuerySet[Revision]:
    return Revision.objects.filter(game__in=game_ids, number=F("game__revision_number"))


def current_verdicts(game_ids: Iterable[int]) -> QuerySet[StoredVerdict]:
    return StoredVerdict.objects.filter(
        revision__game__in=game_ids, revision__number=F("revision__game__revision_number"), accepted=True
    )


def seated_players(games: Iterable[Game]) -> dict[int, list[Player]]:
    """Each game's players in seat order, after merges, by the game's primary key."""
    players: defaultdict[int, list[Player]] = defaultdict(list)
    for seat in sorted(SEATS.find_all({game.pk for game in games}), key=lambda seat: seat.seat):
        players[seat.game_id].append(seat.player)
    return dict(players)
