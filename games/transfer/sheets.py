"""A club's games and hands as spreadsheet rows. Hands count from 1, as they do on pages."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import chain
from typing import Literal

from django.db.models import Max
from django.utils.translation import gettext as _

from games import engine
from games.archive.contents import current_revisions, current_verdicts, seated_players
from games.common.limits import engine_language
from games.common.spreadsheets import Cell, Sheet
from games.common.transactions import snapshot_transaction
from games.models import Club, Draft, Game, Player, Seat
from games.models.blobs import unpack
from games.transfer.export import Progress, in_batches

Table = Literal["games", "hands"]
SEATS = 4


def sheet_of(club: Club, table: Table, advance: Progress = lambda games: None) -> Sheet:
    about_game = [_("Game"), _("Played at"), _("Title"), _("Season"), _("Variant"), _("State"), _("Ranked")]
    seats = _seat_headings(range(1, SEATS + 1))
    if table == "games":
        header = [*about_game, _("Verdict"), _("Number of hands"), *seats, _("External id"), _("Revision"), _("Digest")]
        # Further players of games that have only totals come last, so that no other column ever moves.
        most = Seat.objects.filter(game__club=club, game__evidence="totals").aggregate(last=Max("seat"))["last"] or 0
        header += _seat_headings(range(SEATS + 1, most + 2))
        return Sheet(_("List of games"), header, _game_rows(club, max(most + 1, SEATS), advance))
    about_hand = [_("Hand number"), _("Verdict"), _("Evidence"), _("Dealer"), _("Streak"), _("Wild"), _("Winner")]
    header = [*about_game, *about_hand, _("Points"), _("Scoring items"), *seats, _("Fault")]
    return Sheet(_("List of hands"), header, _hand_rows(club, engine_language(), advance))


def _seat_headings(numbers: range) -> list[str]:
    return [label % {"seat": seat} for seat in numbers for label in (_("Player %(seat)d"), _("Points %(seat)d"))]


def _game_rows(club: Club, most_players: int, advance: Progress) -> Iterator[list[Cell]]:
    for games, players in _batches(club, advance):
        digests = dict(current_revisions([game.pk for game in games]).values_list("game_id", "digest"))
        for game in games:
            seats = list(_seats(players[game.pk], game.totals))
            seats += [None] * (2 * most_players - len(seats))
            stored: list[Cell] = [game.external_id, game.revision_number, digests.get(game.pk)]
            yield [*_about(game, club), game.status, game.hand_count, *seats[: 2 * SEATS], *stored, *seats[2 * SEATS :]]


def _hand_rows(club: Club, language: str, advance: Progress) -> Iterator[list[Cell]]:
    for games, players in _batches(club, advance):
        ids = [game.pk for game in games]
        verdicts = dict(current_verdicts(ids).values_list("revision__game_id", "data"))
        verdicts |= Draft.objects.filter(game__in=ids).values_list("game_id", "verdict_data")
        for game in games:
            about = _about(game, club)
            try:
                hands = engine.load_verdict(unpack(verdicts[game.pk])).hands
            except ValueError:
                yield [*about, None, "unreadable"]
                continue
            for number, hand in enumerate(hands, 1):
                yield [*about, number, *_hand_cells(hand, players[game.pk], language)]


def _hand_cells(hand: engine.HandVerdict, players: list[Player], language: str) -> list[Cell]:
    winner = None if hand.winner is None else players[hand.winner].name
    items = ", ".join(f"{item.name.text(language)} {item.points}" for item in hand.items)
    fault = hand.error.message.text(language) if hand.error else None
    setting: list[Cell] = [hand.status, hand.evidence, players[hand.dealer].name, hand.streak, hand.wild]
    return [*setting, winner, hand.points, items, *_seats(players, hand.deltas), fault]


def _batches(club: Club, advance: Progress) -> Iterator[tuple[list[Game], dict[int, list[Player]]]]:
    with snapshot_transaction():
        for games in in_batches(club.games.select_related("season")):
            yield games, seated_players(games)
            advance(len(games))


def _about(game: Game, club: Club) -> list[Cell]:
    played_at: datetime = game.played_at.astimezone(club.zone)
    season = game.season.name if game.season else None
    return [game.public_id, played_at, game.title, season, game.variant, game.state, game.ranked]


def _seats(players: list[Player], points: Sequence[int]) -> Iterator[Cell]:
    return chain.from_iterable((player.name, figure) for player, figure in zip(players, points, strict=True))
