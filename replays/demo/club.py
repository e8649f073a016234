"""Loading and removing the demo club. Its history is made through the services that a real club uses."""

from datetime import date, timedelta
from random import Random

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _
from msgspec.structs import replace

from games import engine
from games.archive.adjustments import make_adjustment
from games.archive.decisions import void_game
from games.archive.edit import edit_game
from games.archive.live import MovesIn, add_hand, add_moves, finish_game
from games.archive.meets import create_meet
from games.archive.seasons import create_season
from games.archive.submit import submit
from games.clubs.access import Actor
from games.clubs.changes import lock_club
from games.clubs.directory import create_club, free_slug
from games.clubs.members import add_member
from games.common.problems import Conflict, NotFound
from games.disputes.discussion import comment, open_dispute
from games.disputes.rulings import rule
from games.models import Club, Dispute, Game, Role, User
from replays.audits.schedule import start_audit
from replays.audits.scope import AuditScope
from replays.demo import records
from replays.jobs.runner import run_here
from replays.models.installation import Installation
from replays.standings.upkeep import bring_up_to_date

NAME = "演示俱乐部 Demo club"
SEED = 1
REFEREE = Actor.operator("模拟裁判 Simulated referee")
SCORER = Actor.operator("模拟记分员 Simulated recorder")


@transaction.atomic
def offer_demo() -> Club | None:
    """Load it, unless this server has had it before. A load that is cut short leaves nothing, and is tried again."""
    return load_demo() if Installation.mark("had_demo") else None


@transaction.atomic
def load_demo() -> Club:
    Installation.mark("had_demo")
    if Club.objects.filter(is_demo=True).exists():
        raise Conflict("demo_exists", _("The demo club is already there."))
    club = create_club(free_slug(NAME), NAME, is_public=True, is_demo=True)
    _fill(club)
    for first_owner in User.objects.filter(is_superuser=True):
        join_demo(club, first_owner)
    return club


def join_demo(club: Club, owner: User) -> None:
    """The first owner plays as a simulated player, so that "My results" has something to show."""
    membership = add_member(club, owner, Role.OWNER)
    if not club.memberships.exclude(player=None).exists():
        membership.player = club.players.filter(name=records.PLAYERS[0]).first()
        membership.save(update_fields=["player"])


@transaction.atomic
def remove_demo(club: Club, actor: Actor) -> None:
    """No other club can be deleted."""
    actor.require(Role.OWNER)
    if not club.is_demo:
        raise NotFound()
    lock_club(club)
    club.delete()


def _fill(club: Club) -> None:
    rng, today = Random(SEED), timezone.localdate(timezone=club.zone)
    _add_seasons(club, today)
    for record in records.weekly_games(rng, today):
        submit(club, record, SCORER)
    _add_incidents(club, rng, today - timedelta(days=1))
    bring_up_to_date(club)
    for scope in (AuditScope(rules={"base_points": 2}, date_from=today - timedelta(days=7)), AuditScope()):
        run_here(start_audit(club, REFEREE, scope, here=True))


def _add_seasons(club: Club, today: date) -> None:
    for name, first, last in (("第一赛季 Season 1", -7 * records.WEEKS, -57), ("第二赛季 Season 2", -56, 56)):
        starts_on, ends_on = today + timedelta(first), today + timedelta(last)
        create_season(club, REFEREE, name=name, starts_on=starts_on, ends_on=ends_on, min_games=3)


def _add_incidents(club: Club, rng: Random, day: date) -> None:
    meet = create_meet(club, SCORER, "模拟聚会 A simulated meet").public_id

    def add(hour: int, record: engine.Record) -> Game:
        return submit(club, replace(record, played_at=f"{day}T{hour}:00:00"), SCORER, meet=meet).game

    voided = add(14, records.short_game(rng, "练习 Practice"))
    void_game(voided, REFEREE, reason="练习局，不计成绩。A practice game.")

    unfinished = records.short_game(rng, "还没打完 Still playing")
    open_game = add(15, replace(unfinished, hands=[]))
    _play_live(open_game, unfinished.hands[:2], then=unfinished.hands[2])

    misplayed, seat = records.misplayed(records.short_game(rng, "违规出牌 An illegal move"))
    illegal = add(18, misplayed)
    offender = illegal.seats.get(seat=seat).player
    make_adjustment(club, REFEREE, player=offender, points=-10, reason="抢先出牌。Discarded out of turn.", game=illegal)

    right = records.short_game(rng, "已裁定的争议 A settled dispute")
    wrong, index = records.miscounted(right)
    _settle(add(19, wrong), index, right.hands[index])

    wrong, index = records.miscounted(records.short_game(rng, "算错的分 A wrong score"))
    open_dispute(add(20, wrong), SCORER, hand=index, statement="这局的分好像少算了。This hand seems undercounted.")
    add(21, records.big_hands())

    add(16, records.stacked_game(rng))
    committed = records.short_game(rng, "换过的牌墙 A replaced wall")
    live_game = add(17, replace(committed, hands=[]))
    _play_live(live_game, committed.hands[:3], then=records.reshuffled(rng, committed.hands[3]))
    edit_game(live_game, [engine.ReplaceHand(3, committed.hands[3])], SCORER)
    finish_game(live_game, SCORER)


def _play_live(game: Game, hands: list[engine.Hand], then: engine.Hand) -> None:
    """Each wall is committed before its moves arrive. The last hand is left in play."""
    for index, hand in enumerate([*hands, replace(then, moves=(then.moves or [])[:20], claim=None)]):
        add_hand(game, replace(hand, moves=[], claim=None), SCORER)
        add_moves(game, index, MovesIn(after=0, moves=hand.moves or [], claim=hand.claim), SCORER)


def _settle(game: Game, index: int, correction: engine.Hand) -> None:
    statement = "桌上漏算了一项。The table forgot an item."
    dispute = open_dispute(game, SCORER, hand=index, statement=statement, correction=correction)
    comment(dispute, REFEREE, "我看了回放，确实漏了。I have watched the replay, and it was missed.")
    rule(dispute, REFEREE, Dispute.Outcome.CORRECTED, reason="按规则更正。Corrected to what the rules give.")
