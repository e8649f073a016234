"""Random things that happen to a club."""

from contextlib import suppress
from datetime import date, timedelta

from django.db import transaction

from games import engine
from games.archive import adjustments, decisions, live, meet_games, meets, players, seasons
from games.archive.settings import update_club
from games.archive.submit import read_submission, submit
from games.clubs.access import Actor
from games.common.problems import Problem
from tests.edits import correct_game
from tests.records import EXHAUSTED, logged, plain_win, record, reported, won

ACTOR = Actor.operator()
NAMES = [f"Player {letter}" for letter in "ABCDEFGHIJKL"]
LOGGED = logged()["hands"][0]
UNFINISHED = {**LOGGED, "moves": LOGGED["moves"][:5]}


def upload(club, body):
    return submit(club, read_submission(body).record, ACTOR).game


def false_win(seat=0):
    return {"showdown": {**plain_win(seat)["showdown"], "tiles": "124m345m789m 123p 55p"}}


class History:
    def __init__(self, club, rng):
        self.club, self.rng = club, rng
        self.happened = set()

    def advance(self):
        weights = {
            self.upload: 8, self.correct: 3, self.void: 2, self.restore: 2, self.set_ranked: 1, self.open: 1,
            self.finish: 1, self.merge: 3, self.unmerge: 1, self.add_season: 2, self.edit_season: 1,
            self.delete_season: 0.5, self.edit_club: 1, self.adjust: 2, self.cancel: 1, self.move_to_meet: 3,
        }  # fmt: skip
        (event,) = self.rng.choices(list(weights), weights.values())
        self.club.refresh_from_db()
        # IndexError is having nothing to choose from.
        with suppress(Problem, IndexError), transaction.atomic():
            event()
            self.happened.add(event.__name__)

    def day(self):
        """Days come in no order, so most games arrive late."""
        return date(2025, 12, 1) + timedelta(self.rng.randrange(0, 120, 3))

    def pick(self, rows, **filters):
        return self.rng.choice(list(rows.filter(**filters).order_by("pk")))

    def hand(self):
        seat, points = self.rng.randrange(4), self.rng.randrange(1, 40)
        payments_only = {"winner": seat, "claim": {"deltas": [3 * points if s == seat else -points for s in range(4)]}}
        mis_scored = won(seat, claim={"points": 99})
        kinds = [won(seat), plain_win(seat), mis_scored, false_win(seat), reported(seat, points), payments_only]
        paper = [{"claim": {"deltas": [points, -3, 0, 0]}}, {"winner": 1, "claim": {"deltas": [points, -points, 0, 0]}}]
        return self.rng.choice([*kinds, EXHAUSTED, EXHAUSTED, self.rng.choice(paper)])

    def record(self):
        rules = self.rng.choice([None] * 4 + [{"base_points": 2}, {"variant": "hongzhong"}])
        hands = self.rng.choice([[], [], [], [LOGGED], [UNFINISHED]]) + [
            self.hand() for _ in range(self.rng.randint(1, 4))
        ]
        if rules == {"variant": "hongzhong"}:
            hands = [{**EXHAUSTED, "kong_payments": [{"seat": 1}]}, reported(self.rng.randrange(4), 2)]
        played_at = f"{self.day()}T{self.rng.choice([1, 20]):02}:00:00+08:00"
        if self.rng.random() < 0.2:
            names = self.rng.sample(NAMES, self.rng.randint(2, 8))
            return {"players": names, "totals": [self.rng.randint(-3, 3) for _ in names], "played_at": played_at}
        if self.rng.random() < 0.3:
            names = self.rng.sample(NAMES, self.rng.randint(2, 3))
            hands = self.rng.choices([won(0), reported(1, 7), EXHAUSTED, {"abandoned": True}], k=self.rng.randint(1, 2))
            return record(*hands, players=names, played_at=played_at)
        return record(*hands, players=self.rng.sample(NAMES, 4), played_at=played_at, rules=rules)

    def upload(self):
        upload(self.club, self.record())

    def correct(self):
        game = self.pick(self.club.games, state="finished")
        correct_game(game, engine.read_record(self.record()), ACTOR, reason="A slip.")

    def void(self):
        decisions.void_game(self.pick(self.club.games), ACTOR, reason="Played twice.")

    def restore(self):
        decisions.restore_game(self.pick(self.club.games, state="void"), ACTOR, reason="It stands.")

    def set_ranked(self):
        decisions.set_ranked(self.pick(self.club.games), self.rng.choice([True, False, None]), ACTOR, reason="Agreed.")

    def open(self):
        game = upload(self.club, {"players": self.rng.sample(NAMES, 4), "played_at": f"{self.day()}T12:00:00"})
        live.add_hand(game, engine.read_hand(self.hand(), "zongyang"), ACTOR)

    def finish(self):
        live.finish_game(self.pick(self.club.games, state="open"), ACTOR)

    def merge(self):
        players.merge_players(self.pick(self.club.players), self.pick(self.club.players), ACTOR.name)

    def unmerge(self):
        players.undo_merge(self.pick(self.club.players, merged_into__isnull=False), ACTOR.name)

    def season_terms(self):
        start = self.day()
        return {
            "starts_on": start,
            "ends_on": start + timedelta(self.rng.randrange(60)),
            "min_games": self.rng.randrange(3),
            "min_evidence": self.rng.choice(["totals", "totals", "reported", "showdown", "moves"]),
            "house_rules": self.rng.choice([None, None, {"zongyang": {"base_points": 2}}]),
        }

    def add_season(self):
        seasons.create_season(self.club, ACTOR, name=str(self.rng.random()), **self.season_terms())

    def edit_season(self):
        seasons.update_season(self.pick(self.club.seasons), ACTOR, **self.season_terms())

    def delete_season(self):
        seasons.delete_season(self.pick(self.club.seasons), ACTOR)

    def edit_club(self):
        zone, base = self.rng.choice(["Asia/Shanghai", "UTC"]), self.rng.choice([0, 2])
        rules, least = {"zongyang": {"base_points": base}}, self.rng.choice(["totals", "showdown"])
        update_club(self.club, ACTOR, time_zone=zone, house_rules=rules, min_evidence=least)

    def adjust(self):
        terms = {"points": self.rng.randint(-20, 20), "day": self.day(), "variant": self.rng.choice(engine.VARIANTS)}
        if self.rng.random() < 0.5:
            terms = {"points": terms["points"], "game": self.pick(self.club.games)}
        adjustments.make_adjustment(self.club, ACTOR, player=self.pick(self.club.players), reason="Agreed.", **terms)

    def move_to_meet(self):
        meet = self.club.meets.first() or meets.create_meet(self.club, ACTOR, "Friday")
        meet_games.move_game(self.pick(self.club.games), meet.public_id, ACTOR)

    def cancel(self):
        adjustments.cancel_adjustment(self.pick(self.club.adjustments), ACTOR, reason="A mistake.")
