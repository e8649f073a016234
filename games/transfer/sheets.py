"""A club's games and hands as spreadsheet rows. Hands count from 1, as they do on pages."""

from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from typing import Literal

from django.db.models import Exists, Max, OuterRef
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from games import engine
from games.archive.contents import current_revisions, current_verdicts, seated_players
from games.archive.labels import EVIDENCE_NAMES, STATE_NAMES, status_name
from games.archive.players import numbered
from games.common.limits import engine_language
from games.common.spreadsheets import Cell, Sheet
from games.common.transactions import snapshot_transaction
from games.models import Change, Club, Draft, Game, Revision, Seat
from games.models.blobs import unpack
from games.transfer.export import Progress, in_batches

SheetKind = Literal["games", "hands"]
SEATS = 4
_SHORTEST_GAME = timedelta(minutes=5)
_ABOUT_A_GAME = "id played_at title season variant state ranked"


def sheet_of(club: Club, table: SheetKind, advance: Progress) -> Sheet:
    seats = list(seat_headings(range(1, SEATS + 1)).values())
    if table == "games":
        header = [*_headed(f"{_ABOUT_A_GAME} status hand_count"), *seats, *_headed("external_id revision digest")]
        # Further players of games that have only totals come last, so that no other column ever moves.
        most = Seat.objects.filter(game__club=club, game__evidence="totals").aggregate(last=Max("seat"))["last"] or 0
        header += seat_headings(range(SEATS + 1, most + 2)).values()
        # After them comes the meet, in a club that has any.
        has_meets = club.meets.exists()
        header += _headed("meet") if has_meets else []
        return Sheet(_("List of games"), header, _game_rows(club, max(most + 1, SEATS), has_meets, advance))
    header = [*_headed(f"{_ABOUT_A_GAME} hand status evidence dealer streak wild winner points items"), *seats]
    return Sheet(_("List of hands"), [*header, *_headed("fault")], _hand_rows(club, engine_language(), advance))


def headings() -> dict[str, str]:
    """By a key for each column. Imports recognise our own spreadsheets by these, so they must not change."""
    return {
        "id": _("Game"),
        "played_at": _("Played at"),
        "title": _("Title"),
        "season": _("Season"),
        "meet": _("Meet"),
        "variant": _("Variant"),
        "state": _("State"),
        "ranked": _("Ranked"),
        "status": _("Verdict"),
        "hand_count": _("Number of hands"),
        "external_id": _("External id"),
        "revision": _("Revision"),
        "digest": _("Digest"),
        "hand": _("Hand number"),
        "evidence": _("Evidence"),
        "dealer": _("Dealer"),
        "streak": _("Streak"),
        "wild": _("Wild"),
        "winner": _("Winner"),
        "points": _("Points"),
        "items": _("Scoring items"),
        "fault": _("Fault"),
    }


def seat_headings(numbers: range) -> dict[str, str]:
    labels = {"player": _("Player %(seat)d"), "points": _("Points %(seat)d")}
    return {f"{key}_{seat}": label % {"seat": seat} for seat in numbers for key, label in labels.items()}


def word_for(column: str, code: str | bool | None) -> Cell:
    """Under Chinese headings, a word. Under English ones the code stays, which programs may rely on."""
    if code is None or engine_language() != "zh":
        return code
    if isinstance(code, bool):
        return _("Yes") if code else _("No")
    if column == "wild":
        return engine.tile_name(code, "zh")
    if column == "status":
        return pgettext("hand", "Abandoned") if code == "abandoned" else status_name(code)
    if column == "variant":
        return engine.Message(f"variant.{code}").text("zh")
    return str((STATE_NAMES if column == "state" else EVIDENCE_NAMES)[code])


def _headed(keys: str) -> list[str]:
    return list(map(headings().__getitem__, keys.split()))


def _game_rows(club: Club, most_players: int, has_meets: bool, advance: Progress) -> Iterator[list[Cell]]:
    for games, names in _batches(club, advance):
        digests = dict(current_revisions([game.pk for game in games]).values_list("game_id", "digest"))
        for game in games:
            seats = _seats(names[game.pk], game.totals, most_players)
            stored: list[Cell] = [game.external_id, game.revision_number, digests.get(game.pk)]
            yield [
                *_about(game, club),
                _ranked(game, game.is_abandoned),
                _status(game.status, game.is_abandoned),
                game.hand_count,
                *seats[: 2 * SEATS],
                *stored,
                *seats[2 * SEATS :],
                *([game.meet.name if game.meet else None] if has_meets else []),
            ]


def _hand_rows(club: Club, language: str, advance: Progress) -> Iterator[list[Cell]]:
    for games, names in _batches(club, advance):
        ids = [game.pk for game in games]
        verdicts = dict(current_verdicts(ids).values_list("revision__game_id", "data"))
        verdicts |= Draft.objects.filter(game__in=ids).values_list("game_id", "verdict_data")
        for game in games:
            about = _about(game, club)
            try:
                hands = engine.load_verdict(unpack(verdicts[game.pk])).hands
            except ValueError:
                status = _("Damaged") if language == "zh" else "unreadable"
                yield [*about, _ranked(game, game.is_abandoned), None, status]
                continue
            for number, hand in enumerate(hands, 1):
                yield [*about, _ranked(game, hand.is_abandoned), number, *_hand_cells(hand, names[game.pk], language)]


def _hand_cells(hand: engine.HandVerdict, names: list[str], language: str) -> list[Cell]:
    winner = None if hand.winner is None else names[hand.winner]
    items = ", ".join(f"{item.name.text(language)} {item.points}" for item in hand.items)
    fault = hand.error.message.text(language) if hand.error else None
    setting: list[Cell] = [
        _status(hand.status, hand.is_abandoned),
        word_for("evidence", hand.evidence),
        names[hand.dealer],
        hand.streak,
        word_for("wild", hand.wild),
    ]
    return [*setting, winner, hand.points, items, *_seats(names, hand.deltas, SEATS), fault]


def _batches(club: Club, advance: Progress) -> Iterator[tuple[list[Game], dict[int, list[str]]]]:
    """Games, and the names in their seats. Namesakes are numbered, since a sheet knows a player only by name."""
    with snapshot_transaction():
        labels = numbered(list(club.players.filter(merged_into=None).order_by("pk").values_list("public_id", "name")))
        finished_here = Change.objects.filter(game=OuterRef("pk"), action="finished")
        # A restored game has no changes, but its first revision still dates from the end of play.
        first_revision = Revision.objects.filter(game=OuterRef("pk"), number=1)
        written_later = first_revision.filter(created_at__gt=OuterRef("created_at") + _SHORTEST_GAME)
        was_live = Exists(finished_here) | Exists(written_later)
        for games in in_batches(club.games.select_related("season", "meet").annotate(was_live=was_live)):
            seated = seated_players(games)
            yield games, {pk: [labels[player.public_id] for player in players] for pk, players in seated.items()}
            advance(len(games))


def _about(game: Game, club: Club) -> list[Cell]:
    season = game.season.name if game.season else None
    words = [word_for("variant", game.variant), word_for("state", game.state)]
    return [game.public_id, _played_at(game, club), game.title, season, *words]


def _ranked(game: Game, is_abandoned: bool) -> Cell:
    return word_for("ranked", game.ranked and game.state == Game.State.FINISHED and not is_abandoned)


def _status(status: str, is_abandoned: bool) -> Cell:
    return word_for("status", "abandoned" if is_abandoned and status == "verified" else status)


def _played_at(game: Game, club: Club) -> date | None:
    """An undated game is filed under its arrival, which is when it was played only if it was entered hand by hand."""
    was_live = not game.revision_number or getattr(game, "was_live", False)
    return game.played_at.astimezone(club.zone) if game.stated_time or was_live else None


def _seats(names: list[str], points: Sequence[int], width: int) -> list[Cell]:
    """With blanks for the seats that a smaller table lacks."""
    cells: list[Cell] = [cell for seat in zip(names, points, strict=True) for cell in seat]
    return cells + [None] * (2 * width - len(cells))
