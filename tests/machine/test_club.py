"""Any sequence of operations on the real API leaves the games and leaderboards that a small model has.

For a longer run, set MACHINE_RUNS, MACHINE_STEPS and MACHINE_SEED.
"""

import json
import os
from contextlib import ExitStack
from dataclasses import replace
from datetime import date
from itertools import count
from random import Random

from django.db import transaction
from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule
from hypothesis.stateful import run_state_machine_as_test as run

from games.models import Club, Role
from replays.standings.upkeep import bring_up_to_date
from tests.machine import model
from tests.records import answer
from tests.transfers import download, imported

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


def disputes(is_open):
    return lambda club: [
        each
        for each in club.disputes
        if (each.is_open, each.game.state) == (is_open, "finished") and each.game.sheet.place_of(each.key) is not None
    ]


class Machine(RuleBasedStateMachine):
    def __init__(self, client_for):
        super().__init__()
        self.client_for, self.model, self.serials = client_for, model.Club(), count(1)
        self.stack = ExitStack()
        self.stack.enter_context(transaction.atomic())
        self.stack.callback(transaction.set_rollback, True)
        self.new_club()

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

    def hand(self, rng, dealer=None):
        """With `dealer`, it may name that seat as its dealer."""
        hand, seat = model.Hand(next(self.serials), points=rng.randint(1, 12)), rng.randrange(4)
        stated = {"winner": seat, "dealer": rng.randrange(4), "streak": rng.randrange(3)}
        kinds = [{"winner": seat}, {"winner": seat, "dealer": dealer}, {}, {"payer": seat}, stated]
        return replace(hand, **rng.choices(kinds, [6, 2, 1, 1, 1])[0])

    def sheet(self, rng, hands):
        people = sorted(set(map(self.model.person, NAMES)))
        sheet = model.Sheet(tuple(rng.sample(people, 4)), date(2025, rng.choice(MONTHS), rng.randint(1, 28)))
        for place in range(hands):
            sheet = sheet.edited("insert", place, self.hand(rng, sheet.deals[-1][0]))
        return sheet

    def newcomer(self, rng, sheet):
        """The players, with one of them replaced."""
        seat = rng.randrange(4)
        tables = [(*sheet.players[:seat], name, *sheet.players[seat + 1 :]) for name in NAMES]
        others = [
            each for each in tables if self.model.can_sit([*each]) and self.people(each) != self.people(sheet.players)
        ]
        return rng.choice(others)

    def people(self, names):
        return [self.model.person(name) for name in names]

    def stored(self, game_id, sheet):
        game = model.Game(game_id, sheet, self.model.seasons.get(sheet.day.month, 0), is_finished=bool(sheet.rows))
        self.model.games.append(game)
        return game

    def previewed(self, game, preview, result):
        """A preview equals the result, and names every hand whose payments change."""
        self.check(game, result)
        assert preview["verdict"] == result["verdict"]
        assert preview["effect"]["totals_after"] == result["totals"]

    @rule(seed=st.integers())
    def step(self, seed):
        """One rule for all, since Hypothesis would leave most rules out of a run, and the faults lie between them."""
        rng = Random(f"{seed} {next(self.serials)}")
        possible = {method: weight for method, (choices, weight) in OPERATIONS.items() if choices(self.model)}
        [method] = rng.choices(list(possible), list(possible.values()))
        self.perform(method, rng)

    def perform(self, method, rng):
        print(method.__name__)
        method(self, rng, rng.choice(OPERATIONS[method][0](self.model)))

    # Open games

    @operation(weight=2)
    def open(self, rng, _):
        sheet = self.sheet(rng, 0)
        self.stored(self.send(f"{self.home}games/", record_of(sheet), 201)["id"], sheet)

    @operation(games("open"), weight=8)
    def add(self, rng, game):
        hand = self.hand(rng, game.sheet.deals[-1][0])
        preview = self.send(f"games/{game.id}/hands/preview/", hand.json)
        assert self.send(f"games/{game.id}/hands/", hand.json, 201)["verdict"] == preview
        game.change(game.sheet.edited("insert", len(game.sheet.rows), hand))

    def edit(self, rng, game, action, status=200):
        place, keep = rng.randrange(len(game.sheet.rows)), rng.random() < 0.4
        hand = None if action == "remove" else self.hand(rng)
        path, query, body = f"games/{game.id}/hands/{place}/", f"?keep_deals={keep}".lower(), hand and hand.json
        preview = self.send(f"{path}preview/{query}", {"action": action, "hand": body})
        game.change(game.sheet.edited(action, place, hand, keep))
        below, method = ("", "put") if action == "replace" else (f"{action}/", "post")
        self.previewed(game, preview, self.send(path + below + query, body, status, method))

    @operation(games("open", hands=1), weight=3)
    def fix(self, rng, game):
        self.edit(rng, game, "replace")

    @operation(games("open", hands=1), weight=2)
    def insert(self, rng, game):
        self.edit(rng, game, "insert", 201)

    @operation(games("open", hands=1), weight=2)
    def remove(self, rng, game):
        self.edit(rng, game, "remove")

    @operation(games("open"), weight=3)
    def reseat(self, rng, game):
        keep, old = rng.random() < 0.3, game.sheet
        renamed = replace(old, players=self.newcomer(rng, old))
        shuffled = replace(old, players=tuple(rng.sample(old.players, 4)))
        first = ((old.first[0] + rng.randint(1, 3)) % 4, rng.randrange(3))
        moved = old.reseated(rng.choice([(1, 0, 2, 3), (1, 2, 3, 0), (3, 1, 0, 2)]), keep)
        sheet = rng.choice([renamed, shuffled, old.restarted(first, keep), moved, moved])
        body = {"players": sheet.players, "first_dealer": sheet.first[0], "first_streak": sheet.first[1]}
        body, query = body | {"move_results": sheet is moved}, f"?keep_deals={keep}".lower()
        preview = self.send(f"games/{game.id}/players/preview/{query}", body)
        game.change(sheet)
        self.previewed(game, preview, self.send(f"games/{game.id}/players/{query}", body, method="put"))

    @operation(games("open", hands=1), weight=2)
    def swap(self, rng, game):
        sheet = model.Sheet(self.newcomer(rng, game.sheet), game.sheet.day, first=game.sheet.deals[-1])
        game.next = self.stored(self.send(f"games/{game.id}/swap/", {"players": sheet.players}, 201)["id"], sheet)
        game.next.base, game.is_finished, game.takes_late_hands, game.history = game.base, True, True, []
        game.handed_on = sheet.first

    @operation(games("open", hands=1))
    def finish(self, rng, game):
        self.send(f"games/{game.id}/finish/")
        game.is_finished, game.takes_late_hands, game.history = True, True, []

    # Finished games

    @operation()
    def submit(self, rng, _):
        sheet = self.sheet(rng, rng.randint(2, 5))
        self.stored(self.send(f"{self.home}games/", record_of(sheet), 201)["id"], sheet)

    @operation(games("finished"), weight=2)
    def late_hand(self, rng, game):
        hand, ruling = self.hand(rng), None
        sent = self.send(f"games/{game.id}/late-hands/", {"hands": [hand.json]}, 201 if game.takes_late_hands else 202)
        if sent["dispute"]:
            self.send(
                f"disputes/{sent['dispute']}/ruling/", {"outcome": "corrected", "replaces_earlier": False, **REASON}
            )
            dispute = model.Dispute(sent["dispute"], game, game.sheet.rows[-1].key, is_open=False)
            self.model.rulings.append(ruling := model.Ruling(dispute, correction=(hand.serial, None, hand)))
        game.change(game.sheet.edited("insert", len(game.sheet.rows), hand), ruling=ruling)

    @operation(games("finished"), weight=3)
    def correct_hand(self, rng, game):
        place, hand, keep = rng.randrange(len(game.sheet.rows)), self.hand(rng), rng.random() < 0.4
        body = {"correction": hand.json, "keep_deals": keep, **REASON}
        self.send(f"games/{game.id}/hands/{place}/correct/", body, 201)
        game.change(game.sheet.edited("replace", place, hand, keep), keep)

    @operation(games("finished"), weight=3)
    def correct_record(self, rng, game):
        """As a client does it: read the record, change a part and send it back."""
        record, sheet = self.get(f"games/{game.id}/")["record"], game.sheet
        place, hand, keep = rng.randrange(len(sheet.rows)), self.hand(rng), rng.random() < 0.4
        del record["played_at"]
        match action := rng.choice(["day", "players", "replace", "insert", *["remove"] * (len(sheet.rows) > 1)]):
            case "day":
                sheet = replace(sheet, day=sheet.day.replace(month=sheet.day.month % 3 + 1))
                record["played_at"] = str(sheet.day)
            case "players":
                sheet = replace(sheet, players=rng.choice([self.newcomer(rng, sheet), sheet.players[::-1]]))
                record["players"] = sheet.players
            case _:
                sheet = sheet.edited(action, place, hand, keep, is_whole=True)
                record["hands"][place : place + (action != "insert")] = [] if action == "remove" else [hand.json]
        self.send(f"games/{game.id}/revisions/", {"record": record, "keep_deals": keep, **REASON}, 201)
        game.change(sheet, keep)

    @operation(lambda club: [game for game in club.games if game.history and not game.is_void], weight=4)
    def undo(self, rng, game):
        if not self.model.can_sit(game.history[-1][0].players):
            assert self.send(f"games/{game.id}/undo/preview/", {}, 409)["code"] == "cannot_undo"
            assert self.send(f"games/{game.id}/undo/", REASON, 409)["code"] == "cannot_undo"
            return
        preview = self.send(f"games/{game.id}/undo/preview/", {})
        game.undo()
        self.previewed(game, preview, self.send(f"games/{game.id}/undo/", REASON))

    @operation(lambda club: [game for game in club.games if game.history and not (game.is_void or game.next)], weight=2)
    def undo_any_and_redo(self, rng, game):
        edits = self.get(f"games/{game.id}/edits/?page_size=200")["results"]
        chosen = {"edit": rng.choice(edits)["number"], **REASON}
        preview, result = (self.send(f"games/{game.id}/{path}", chosen, None) for path in ("undo/preview/", "undo/"))
        if "code" in result:
            assert result["status"] == 409
            assert result["code"] in (preview.get("code"), "nothing_changed")
        elif len(now := self.get(f"games/{game.id}/edits/?page_size=200")["results"]) > len(edits):
            assert preview["verdict"] == result["verdict"]
            self.send(f"games/{game.id}/undo/", {"edit": now[-1]["number"], **REASON})
            game.last_swap = None

    # Disputes

    @operation(games("finished"), weight=3)
    def dispute(self, rng, game):
        """Often on a hand that has been disputed before."""
        earlier = [game.sheet.place_of(each.key) for each in self.model.disputes if each.game is game]
        place = rng.choice([rng.randrange(len(game.sheet.rows)), *(each for each in earlier if each is not None)])
        opened = self.send(f"games/{game.id}/disputes/", {"hand": place, "statement": "Not so."}, 201)
        self.model.disputes.append(model.Dispute(opened["id"], game, game.sheet.rows[place].key))

    @operation(disputes(is_open=True), weight=8)
    def rule_on(self, rng, dispute):
        game, path = dispute.game, f"disputes/{dispute.id}/"
        if self.get(path)["outdated"]:
            self.send(f"{path}refresh/", {})
        ruling, replaces, seat = model.Ruling(dispute), rng.random() < 0.7, rng.randrange(4)
        hand, points = self.hand(rng), -next(self.serials)
        terms = {
            "stands": {},
            "corrected": {"correction": hand.json},
            "adjusted": {"points": [points * (each == seat) for each in range(4)]},
        }
        outcome = rng.choices(list(terms), [1, 3, 2])[0]
        body, (earlier, undone) = {"outcome": outcome, **terms[outcome], **REASON}, self.model.in_force(dispute)
        if any(each.dispute is not dispute for each in earlier):
            assert self.send(f"{path}ruling/", body, 409)["code"] == "ruling_in_force"
        elif replaces:
            replaces = None
        self.send(f"{path}ruling/", body | {"replaces_earlier": replaces})

        earlier, sheet = ([], game.sheet) if replaces is False else (earlier, undone)
        is_undoing = sheet != game.sheet
        for each in earlier:
            self.model.rulings.remove(each)
            self.model.penalties = [penalty for penalty in self.model.penalties if penalty is not each.penalty]
        if outcome == "corrected":
            place = sheet.place_of(dispute.key)
            before, sheet = sheet.rows[place].hand, sheet.edited("replace", place, hand)
            ruling.correction = dispute.key, before, sheet.rows[place].hand
        elif outcome == "adjusted":
            ruling.penalty = model.Penalty(points, game, sheet.chairs[seat])
            self.model.penalties.append(ruling.penalty)
        if is_undoing:
            game.become(self.with_deals_kept(game, sheet), self.handed_on(game), is_undo=True)
            game.history, game.last_swap = [], None
        else:
            game.change(sheet, ruling=ruling)
        self.model.rulings.append(ruling)
        dispute.is_open = False

    def with_deals_kept(self, game, sheet):
        """The model does not say which deals stay when a correction is undone beneath later ones."""
        hands = self.get(f"games/{game.id}/")["record"]["hands"]
        for place, (row, hand) in enumerate(zip(sheet.rows, hands, strict=True)):
            is_kept = "streak" in hand and row.hand.streak is None
            sheet = sheet.spliced(place, 1, replace(row, kept=(hand["dealer"], hand["streak"]) if is_kept else None))
        return sheet

    def handed_on(self, game):
        """Nor which one the game after a swap then has."""
        changes = [edit["change"] for edit in self.get(f"games/{game.id}/edits/?page_size=200")["results"]]
        kept = [None, *(change["handed_on"][1] for change in changes if "handed_on" in change)][-1]
        verdict = self.get(f"games/{game.id}/")["verdict"]
        return tuple(kept or (verdict["next_dealer"], verdict["next_streak"]))

    @operation(disputes(is_open=False), weight=4)
    def reopen(self, rng, dispute):
        self.send(f"disputes/{dispute.id}/reopen/", REASON)
        dispute.is_open = True

    # The club

    @operation(games("open", "finished"), weight=2)
    def penalise(self, rng, game):
        seat, points = rng.randrange(4), -next(self.serials)
        body = {"player": self.player_id(game.sheet.players[seat]), "points": points, "game": game.id, **REASON}
        self.send(f"{self.home}adjustments/", body, 201)
        self.model.penalties.append(model.Penalty(points, game, game.sheet.chairs[seat]))

    @operation(games("open", "finished"))
    def void(self, rng, game):
        kept = [each for each in self.model.penalties if each.game is game and rng.random() < 0.5]
        ids = {each["points"]: each["id"] for each in self.get(f"{self.home}adjustments/")["results"]}
        self.send(f"games/{game.id}/void/", {"keep_adjustments": [ids[each.points] for each in kept], **REASON})
        game.is_void = True
        for each in kept:
            (each.player, each.day), each.game = each.place, None

    @operation(games("void"), weight=2)
    def restore(self, rng, game):
        self.send(f"games/{game.id}/restore/", REASON)
        game.is_void = False

    @operation(lambda club: [None] if club.games and len(club.merged) < 5 else [])
    def merge(self, rng, _):
        tables = [set(self.people(game.sheet.players)) for game in self.model.games]
        pair = rng.sample(sorted(set().union(*tables)), 2)
        have_met = any(table >= set(pair) for table in tables)
        one, other = map(self.player_id, pair)
        self.send(f"{self.home}players/{one}/merge/", {"into": other}, 409 if have_met else 200)
        if not have_met:
            self.model.merged[pair[0]] = pair[1]

    @operation(lambda club: [month for month in MONTHS if month not in club.seasons])
    def add_season(self, rng, month):
        self.model.seasons[month] = base = rng.randrange(4)
        days = {"starts_on": f"2025-0{month}-01", "ends_on": f"2025-0{month}-28"}
        rules = {"zongyang": {"base_points": base}}
        self.send(f"{self.home}seasons/", {"name": f"S{month}", "house_rules": rules, **days}, 201)

    @operation()
    def import_file(self, rng, _):
        """Half of the files are withdrawn again."""
        sheet = self.sheet(rng, rng.randint(1, 3))
        job = imported(self.client, json.dumps(record_of(sheet)).encode(), club=self.club.slug)
        game = self.stored(job["results"][0]["game_id"], sheet)
        if rng.random() < 0.5:
            self.send(f"{self.home}imports/{job['id']}/void/", REASON)
            game.is_void = True

    @operation()
    def export_and_import(self, rng, _):
        """Everything after this happens in the copy."""
        export, old_ids = download(self.client, f"{self.home}export/"), self.listed()
        self.new_club()
        job = imported(self.client, export, club=self.club.slug)
        assert [result for result in job["results"] if result["code"]] == []
        new_ids = dict(zip(old_ids, self.listed(), strict=True))
        for each in (*self.model.games, *self.model.disputes):
            each.id = new_ids[each.id]
        for game in self.model.games:
            game.takes_late_hands = False

    def listed(self):
        rows = [
            row for kind in ("games", "disputes") for row in self.get(f"{self.home}{kind}/?page_size=200")["results"]
        ]
        return [row["id"] for row in sorted(rows, key=lambda row: row["created_at"])]

    def check(self, game, shown):
        sheet, verdict = game.sheet, shown["verdict"]
        kept = [dict(zip(("dealer", "streak"), row.kept or (), strict=False)) for row in sheet.rows]
        assert shown["record"]["hands"] == [row.hand.json | deal for row, deal in zip(sheet.rows, kept, strict=True)], (
            game.id
        )
        deals = [(hand["dealer"], hand["streak"]) for hand in verdict["hands"]]
        assert [*deals, (verdict["next_dealer"], verdict["next_streak"])] == sheet.deals, game.id
        assert shown["totals"] == verdict["totals"] == sheet.totals(game.base)
        assert [player["name"] for player in shown["players"]] == self.people(sheet.players)
        assert (shown["state"], shown["day"], shown["ranked"]) == (game.state, str(sheet.day), True)

    @invariant()
    def all_is_as_the_model_says(self):
        shown = {game["id"]: game for game in self.get(f"{self.home}games/whole/?page_size=200")["results"]}
        assert len(shown) == len(self.model.games)
        for game in self.model.games:
            self.check(game, shown[game.id])
        self.club.refresh_from_db()
        bring_up_to_date(self.club)
        for month in (None, *self.model.seasons):
            rows = self.get(f"{self.home}leaderboard/" + (f"?season=S{month}" if month else ""))["results"]
            points = {row["player"]["name"]: row["net_points"] for row in rows if row["net_points"]}
            assert points == self.model.leaderboard(month)


def record_of(sheet):
    record = {"players": sheet.players, "played_at": str(sheet.day)}
    return record | {"hands": [row.hand.json for row in sheet.rows]} if sheet.rows else record


def test_every_operation_in_turn(client_for):
    machine, rng, waiting = Machine(client_for), Random(1), list(OPERATIONS)
    with machine.stack:
        while waiting:
            if method := next((each for each in waiting if OPERATIONS[each][0](machine.model)), None):
                machine.perform(method, rng)
                waiting.remove(method)
            else:
                machine.step(0)
            machine.all_is_as_the_model_says()


def test_any_sequence_of_operations(client_for):
    options = settings(
        max_examples=int(os.environ.get("MACHINE_RUNS", "2")),
        stateful_step_count=int(os.environ.get("MACHINE_STEPS", "40")),
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    run(seed(os.environ.get("MACHINE_SEED", "1"))(lambda: Machine(client_for)), settings=options)
