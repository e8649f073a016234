"""What all the operations of the state machine share."""

from contextlib import ExitStack
from datetime import date
from itertools import count

from django.db import transaction

from games.models import Club, Role
from tests.machine import model
from tests.machine.hands import random_hand
from tests.records import answer

NAMES = list("甲乙丙丁戊己庚辛壬癸子丑")
MONTHS = (1, 2, 3)
REASON = {"reason": "A slip."}
OPERATIONS = {}


def operation(choices=lambda club: [None], weight=1):
    """A method that acts on one of `choices(club)`, while there is any."""

    def register(method):
        OPERATIONS[method] = choices, weight
        return method

    return register


def games(*states, hands=0):
    return lambda club: [game for game in club.games if game.state in states and len(game.sheet.rows) >= hands]


class Driver:
    """A real club, an owner's client, and the model that they are compared with."""

    def __init__(self, client_for):
        super().__init__()
        self.client_for, self.model, self.serials = client_for, model.Club(), count(1)
        self.stack = ExitStack()
        self.stack.enter_context(transaction.atomic())
        self.stack.callback(transaction.set_rollback, True)
        self.new_club()
        zongyang = {"own_items": {model.OWN_ITEM: model.OWN_POINTS}, "kong_points": model.KONG_POINTS["zongyang"]}
        rules = {"zongyang": zongyang | {"stake": model.STAKE}, "hongzhong": {"stake": model.STAKE}}
        self.send(self.home, {"house_rules": rules, "max_side_stake": 3}, method="patch")

    def teardown(self):
        self.stack.close()

    def new_club(self):
        self.club = Club.objects.create(slug=f"club-{next(self.serials)}", name="Club")
        self.client, self.home = self.client_for(self.club, Role.OWNER), f"clubs/{self.club.slug}/"

    def get(self, path):
        return answer(self.client.get(f"/api/v1/{path}"), 200)

    def send(self, path, body=None, status=200, method="post"):
        print(method, path, body)
        headers = {"Idempotency-Key": str(next(self.serials))}
        response = getattr(self.client, method)(f"/api/v1/{path}", body, headers=headers)
        return answer(response, status or response.status_code)

    def player_id(self, name):
        return self.get(f"{self.home}players/?name={name}")["results"][0]["id"]

    def hand(self, rng, sheet, *, is_next=False):
        return random_hand(rng, next(self.serials), sheet, sheet.deals[-1][0] if is_next else None)

    def sheet(self, rng, hands):
        players = tuple(rng.sample(sorted(set(self.people(NAMES))), rng.randint(2, 4)))
        day, variant = date(2025, rng.choice(MONTHS), rng.randint(1, 28)), rng.choice(["hongzhong", *["zongyang"] * 2])
        sheet = model.Sheet(players, day, variant)
        for place in range(hands):
            sheet = sheet.edited("insert", place, self.hand(rng, sheet, is_next=True))
        return sheet

    def newcomer(self, rng, sheet):
        """The players, with one of them replaced."""
        seat = rng.randrange(sheet.size)
        tables = [(*sheet.players[:seat], name, *sheet.players[seat + 1 :]) for name in NAMES]
        others = [
            each for each in tables if self.model.can_sit([*each]) and self.people(each) != self.people(sheet.players)
        ]
        return rng.choice(others)

    def people(self, names):
        return [self.model.person(name) for name in names]

    def stored(self, game_id, sheet):
        game = model.Game(self.model, game_id, sheet, self.model.prices(sheet), is_finished=bool(sheet.rows))
        self.model.games.append(game)
        return game

    def previewed(self, game, preview, result):
        """A preview equals the result, and names every hand whose payments change."""
        self.check(game, result)
        assert preview["verdict"] == result["verdict"]
        assert preview["effect"]["totals_after"] == result["totals"]

    def check(self, game, shown):
        sheet, verdict = game.sheet, shown["verdict"]
        kept = [dict(zip(("dealer", "streak"), row.kept or (), strict=False)) for row in sheet.rows]
        assert shown["record"]["hands"] == [row.hand.json | deal for row, deal in zip(sheet.rows, kept, strict=True)], (
            game.id
        )
        deals = [(hand["dealer"], hand["streak"]) for hand in verdict["hands"]]
        assert [*deals, (verdict["next_dealer"], verdict["next_streak"])] == sheet.deals, game.id
        assert shown["totals"] == verdict["totals"] == sheet.totals(game.prices)
        assert [player["name"] for player in shown["players"]] == self.people(sheet.players)
        assert (shown["state"], shown["day"], shown["ranked"]) == (game.state, str(sheet.day), True)


def record_of(sheet):
    record = {"players": sheet.players, "played_at": str(sheet.day), "rules": {"variant": sheet.variant}}
    return record | {"hands": [row.hand.json for row in sheet.rows]} if sheet.rows else record
