"""Penalties and bonuses."""

from collections.abc import Collection, Sequence
from datetime import date

from django.db import transaction
from django.db.models import Case, OuterRef, Q, QuerySet, Subquery, Sum, When
from django.db.models.functions import Coalesce
from django.utils import timezone
from django.utils.translation import gettext as _

from games import engine
from games.clubs.access import Actor
from games.clubs.changes import lock_club, log_changes
from games.common.problems import BadRequest, Conflict
from games.common.text import clean_name, clean_text
from games.models import Adjustment, Change, Club, Game, Meet, Player, Role, Seat
from games.models.adjustments import COUNTS

MAX_POINTS = 1_000_000_000
ORDER = ("-day", "-pk")


@transaction.atomic
def make_adjustment(
    club: Club,
    actor: Actor,
    *,
    player: Player,
    points: int,
    reason: str,
    variant: str | None = None,
    day: date | None = None,
    game: Game | None = None,
    meet: Meet | None = None,
) -> Adjustment:
    """Negative points are a penalty.

    The variant and day default to those of the game or the meet's last game, or else to Zongyang and today.
    """
    actor.require(Role.REFEREE)
    lock_club(club)
    if game:
        game.refresh_from_db(fields=["variant", "day", "meet", "state"])
    if game and meet and game.meet != meet:
        raise BadRequest("other_meet", _("That game is not in this meet."), pointer="/meet")
    about = game or (meet.games.exclude(state=Game.State.VOID).order_by("played_at").last() if meet else None)
    adjustment = Adjustment(
        club=club,
        player=player,
        variant=variant or (about.variant if about else engine.DEFAULT_VARIANT),
        day=day or (about.day if about else timezone.localdate(timezone=club.zone)),
        points=points,
        reason=reason,
        game=game,
        meet=None if game else meet,
        author=actor.name,
    )
    tie_to_game(adjustment)
    _add(club, [adjustment], "created", actor.name)
    return adjustment


def tie_to_game(adjustment: Adjustment) -> None:
    """Note the player's seat, and whether the day and variant are the game's own."""
    if game := adjustment.game:
        adjustment.seat = game.seats.filter(player=adjustment.player.main_id).values_list("seat", flat=True).first()
        adjustment.follows_day = adjustment.day == game.day
        adjustment.follows_variant = adjustment.variant == game.variant


def move_adjustments(game: Game, new_seats: Sequence[int]) -> None:
    """When players take their results to other seats, their bonuses and penalties go too."""
    moves = [When(seat=old, then=new) for old, new in enumerate(new_seats)]
    game.adjustments.exclude(seat=None).update(seat=Case(*moves))


def reseat_adjustments(game: Game, players: Sequence[Player]) -> None:
    """When a table grows or shrinks its seats are numbered anew, so bonuses and penalties stay with their players."""
    seats = {player.main_id: seat for seat, player in enumerate(players)}
    for adjustment in game.adjustments.select_related("player"):
        adjustment.seat = seats.get(adjustment.player.main_id)
        adjustment.save(update_fields=["seat"])


def follow_games(games: Collection[Game]) -> None:
    """Move these games' adjustments to their seat's player, day and variant. The caller holds the club's lock."""
    by_key = {game.pk: game for game in games}
    for adjustment in Adjustment.objects.filter(game__in=games, detached=False, cancelled_at=None):
        assert adjustment.game_id
        game, before = by_key[adjustment.game_id], (adjustment.player_id, adjustment.day, adjustment.variant)
        seat = None if adjustment.seat is None else Seat.objects.filter(game=game, seat=adjustment.seat).first()
        if seat and seat.player_id != adjustment.player.main_id:
            adjustment.player_id = seat.bound_player_id
        if adjustment.follows_day:
            adjustment.day = game.day
        if adjustment.follows_variant:
            adjustment.variant = game.variant
        if (adjustment.player_id, adjustment.day, adjustment.variant) != before:
            adjustment.save(update_fields=["player", "day", "variant"])
            log_changes(adjustment.club, [_change(adjustment, "moved", author="")])


def adjustments_lost_with(game: Game) -> QuerySet[Adjustment]:
    """Those that stop counting while the game is void."""
    return game.adjustments.filter(detached=False, cancelled_at=None).select_related("player__counts_as").order_by("pk")


def detach_adjustments(game: Game, public_ids: Collection[str], actor: Actor) -> None:
    """Keep these adjustments counting, on their day and in their meet, whatever becomes of their game."""
    if not public_ids:
        return
    kept = list(adjustments_lost_with(game).filter(public_id__in=public_ids))
    if len(kept) != len(set(public_ids)):
        detail = _("This game has no such bonus or penalty to keep.")
        raise BadRequest("unknown_adjustment", detail, pointer="/keep_adjustments")
    game.adjustments.filter(public_id__in=public_ids).update(detached=True)
    log_changes(game.club, [_change(adjustment, "detached", actor.name) for adjustment in kept])


@transaction.atomic
def restore_adjustments(club: Club, adjustments: Sequence[Adjustment], author: str) -> None:
    """Save adjustments from an export, with their own authors, times and cancellations."""
    for adjustment in adjustments:
        adjustment.club = club
        clean_name(adjustment.author, "/author", required=False)
        clean_name(adjustment.cancelled_by, "/cancelled_by", required=False)
        given = clean_text(adjustment.cancel_reason, "/cancel_reason", required=adjustment.is_cancelled)
        adjustment.cancel_reason = given if adjustment.is_cancelled else ""
    _add(club, adjustments, "imported", author)


@transaction.atomic
def cancel_adjustment(adjustment: Adjustment, actor: Actor, *, reason: str) -> Adjustment:
    actor.require(Role.REFEREE)
    reason = clean_text(reason, "/reason")
    lock_club(adjustment.club)
    standing = Adjustment.objects.filter(pk=adjustment.pk, cancelled_at=None)
    if not standing.update(cancelled_at=timezone.now(), cancelled_by=actor.name, cancel_reason=reason):
        raise Conflict("already_cancelled", _("This adjustment has already been cancelled."))
    log_changes(adjustment.club, [_change(adjustment, "cancelled", actor.name)])
    adjustment.refresh_from_db(fields=["cancelled_at", "cancelled_by", "cancel_reason"])
    return adjustment


def reinstate_adjustments(game: Game, public_ids: Collection[str], actor: Actor) -> None:
    """Take back the cancelling of some of a game's adjustments. The caller holds the club's lock."""
    rows = game.adjustments.filter(public_id__in=public_ids)
    rows.update(cancelled_at=None, cancelled_by="", cancel_reason="")
    log_changes(game.club, [_change(adjustment, "reinstated", actor.name) for adjustment in rows])
    follow_games([game])


def find_adjustments(
    club: Club,
    *,
    player: Player | None = None,
    variant: str | None = None,
    first: date | None = None,
    last: date | None = None,
    meet: Meet | None = None,
    seats: int | None = None,
) -> QuerySet[Adjustment]:
    """Also those that do not count. A player's include those of everyone merged into them.

    `seats` leaves out those that name a game with another number of players.
    """
    wanted = {"variant": variant, "day__gte": first, "day__lte": last}
    found = Adjustment.objects.filter(club=club, **{name: value for name, value in wanted.items() if value})
    if meet:
        found = found.filter(Q(meet=meet) | Q(game__meet=meet))
    if seats:
        last_seat = Seat.objects.filter(game=OuterRef("game")).order_by("-seat").values("seat")[:1]
        found = found.alias(last_seat=Subquery(last_seat)).filter(Q(game=None) | Q(last_seat=seats - 1))
    if player:
        found = found.filter(Q(player=player.main_id) | Q(player__counts_as=player.main_id))
    return found.select_related("player__counts_as", "game__meet", "meet")


def adjustment_points(adjustments: QuerySet[Adjustment]) -> dict[int, int]:
    """What counts, summed by the primary key of the player it counts for."""
    standing = adjustments.filter(COUNTS)
    by_player = standing.values(main=Coalesce("player__counts_as", "player")).annotate(total=Sum("points"))
    return dict(by_player.values_list("main", "total"))


def _add(club: Club, adjustments: Sequence[Adjustment], action: str, author: str) -> None:
    for adjustment in adjustments:
        _check(club, adjustment)
    lock_club(club)
    Adjustment.objects.bulk_create(adjustments)
    log_changes(club, [_change(adjustment, action, author) for adjustment in adjustments])


def _check(club: Club, adjustment: Adjustment) -> None:
    adjustment.reason = clean_text(adjustment.reason, "/reason")
    if not 0 < abs(adjustment.points) <= MAX_POINTS:
        detail = _("Give a bonus as 1 to %(limit)d points, or a penalty as -1 to -%(limit)d.") % {"limit": MAX_POINTS}
        raise BadRequest("invalid_points", detail, pointer="/points")
    if adjustment.variant not in engine.VARIANTS:
        detail = _("The variant must be one of %(choices)s.") % {"choices": ", ".join(engine.VARIANTS)}
        raise BadRequest("unknown_variant", detail, pointer="/variant")
    if adjustment.player.club_id != club.pk:
        raise BadRequest("unknown_player", _("The club has no player with this id."), pointer="/player")
    if adjustment.game and adjustment.game.club_id != club.pk:
        raise BadRequest("unknown_game", _("The club has no game with this id."), pointer="/game")


def _change(adjustment: Adjustment, action: str, author: str) -> Change:
    return Change(kind=Change.Kind.ADJUSTMENT, action=action, subject=adjustment.public_id, author=author)
