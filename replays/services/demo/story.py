"""What has happened in the demo club. It all goes through the services that a real club uses."""

from datetime import date, timedelta
from random import Random

from django.utils import timezone
from msgspec.structs import replace

from games import engine
from games.actors import Actor
from games.models import Club, Dispute, Game
from games.services.adjustments import make_adjustment
from games.services.disputes.discussion import comment
from games.services.disputes.opening import open_dispute
from games.services.disputes.rulings import rule
from games.services.open_games import add_hand
from games.services.seasons import create_season
from games.services.states import void_game
from games.services.submission import submit
from replays.services.audits.scope import AuditScope
from replays.services.audits.starting import start_audit
from replays.services.demo import records
from replays.services.jobs import run_here
from replays.services.standings.upkeep import bring_up_to_date

SEED = 1
REFEREE = Actor.operator("模拟裁判 Simulated referee")
SCORER = Actor.operator("模拟记分员 Simulated recorder")


def fill(club: Club) -> None:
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
    def add(hour: int, record: engine.Record) -> Game:
        return submit(club, replace(record, played_at=f"{day}T{hour}:00:00"), SCORER).game

    voided = add(14, records.short_game(rng, "练习 Practice"))
    void_game(voided, REFEREE, reason="练习局，不计成绩。A practice game.")

    unfinished = records.short_game(rng, "还没打完 Still playing")
    open_game = add(15, replace(unfinished, hands=[]))
    for hand in unfinished.hands[:2]:
        add_hand(open_game, hand, SCORER)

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


def _settle(game: Game, index: int, correction: engine.Hand) -> None:
    statement = "桌上漏算了一项。The table forgot an item."
    dispute = open_dispute(game, SCORER, hand=index, statement=statement, correction=correction)
    comment(dispute, REFEREE, "我看了回放，确实漏了。I have watched the replay, and it was missed.")
    rule(dispute, REFEREE, Dispute.Outcome.CORRECTED, reason="按规则更正。Corrected to what the rules give.")
