"""Reading what is stored of a game."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from django.db.models import F, QuerySet

from games import engine
from games.common.problems import NotFound
from games.models import Draft, Game, Player, Revision, Seat, Verdict
from games.models.blobs import unpack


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

    @cached_property
    def record(self) -> engine.Record:
        return engine.load_record(self.canonical)

    @cached_property
    def players(self) -> list[Player]:
        """As the seats are bound. `Player.main` is whom each counts for."""
        players = Player.objects.select_related("counts_as").in_bulk(self.player_ids)
        return [players[player_id] for player_id in self.player_ids]


def content_of(game: Game, number: int | None = None) -> Content:
    """The game's current content, or revision `number`."""
    if number is None and game.revision_number == 0:
        if draft := Draft.objects.filter(game=game).first():
            return Content(game, None, unpack(draft.data), draft.verdict, draft.player_ids)
        game.refresh_from_db()  # Someone finished it just now.
    if number is None:
        number = game.revision_number
    if not 1 <= number <= game.revision_number:
        raise NotFound()
    verdict = Verdict.objects.select_related("revision").get(
        revision__game=game, revision__number=number, accepted=True
    )
    revision = verdict.revision
    revision.game = game
    return Content(game, revision, revision.canonical, verdict.verdict, revision.player_ids)


def current_revisions(game_ids: Iterable[int]) -> QuerySet[Revision]:
    return Revision.objects.filter(game__in=game_ids, number=F("game__revision_number"))


def current_verdicts(game_ids: Iterable[int]) -> QuerySet[Verdict]:
    return Verdict.objects.filter(
        revision__game__in=game_ids, revision__number=F("revision__game__revision_number"), accepted=True
    )


def seated_players(games: Iterable[Game]) -> dict[int, list[Player]]:
    """Each game's players in seat order, after merges, by the game's primary key."""
    players: defaultdict[int, list[Player]] = defaultdict(list)
    seats = Seat.objects.filter(game__in=[game.pk for game in games]).select_related("player")
    for seat in seats.defer("played_at", "player__created_at").order_by("game_id", "seat"):
        players[seat.game_id].append(seat.player)
    return dict(players)
