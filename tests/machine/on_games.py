"""Operations on open and finished games."""

from dataclasses import replace
from itertools import permutations

from tests.machine import model
from tests.machine.driver import NAMES, REASON, Driver, games, operation, record_of
from tests.machine.hands import random_streak


class OnGames(Driver):
    # Open games

    @operation(weight=2)
    def open(self, rng, _):
        sheet = self.sheet(rng, 0)
        self.stored(self.send(f"{self.home}games/", record_of(sheet), 201)["id"], sheet)

    @operation(games("open"), weight=8)
    def add(self, rng, game):
        hand = self.hand(rng, game.sheet, is_next=True)
        preview = self.send(f"games/{game.id}/hands/preview/", hand.json)
        assert self.send(f"games/{game.id}/hands/", hand.json, 201)["verdict"] == preview
        game.change(game.sheet.edited("insert", len(game.sheet.rows), hand))

    def edit(self, rng, game, action, status=200):
        place, keep = rng.randrange(len(game.sheet.rows)), rng.random() < 0.4
        hand = None if action == "remove" else self.hand(rng, game.sheet)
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
        shuffled = replace(old, players=tuple(rng.sample(old.players, old.size)))
        first = (old.first[0] + rng.randrange(1, old.size)) % old.size, random_streak(rng, old)
        moved = old.reseated(rng.choice([*permutations(range(old.size))][1:]), keep)
        sheet = rng.choice([renamed, shuffled, old.restarted(first, keep), moved, moved])
        body = {"players": sheet.players, "first_dealer": sheet.first[0], "first_streak": sheet.first[1]}
        body, query = body | {"move_results": sheet is moved}, f"?keep_deals={keep}".lower()
        if sheet is moved and any(row.hand.log for row in old.rows):
            assert self.send(f"games/{game.id}/players/", body, 409, "put")["code"] == "hand_has_log"
            return
        preview = self.send(f"games/{game.id}/players/preview/{query}", body)
        game.change(sheet)
        self.previewed(game, preview, self.send(f"games/{game.id}/players/{query}", body, method="put"))

    @operation(games("open", hands=1), weight=2)
    def swap(self, rng, game):
        """One takes another's seat, joins or leaves."""
        old, seat = game.sheet, rng.randrange(game.sheet.size)
        joined = (*old.players[:seat], rng.choice(NAMES), *old.players[seat:])
        tables = [self.newcomer(rng, old), joined, old.players[:seat] + old.players[seat + 1 :]]
        players = rng.choice([each for each in tables if 2 <= len(each) <= 4 and self.model.can_sit(each)])
        opened = self.send(f"games/{game.id}/swap/", {"players": players}, 201)
        game.next = self.stored(opened["id"], model.Sheet(players, old.day, old.variant))
        game.next.sheet, game.next.prices = replace(game.next.sheet, first=game.due(old)), game.prices
        game.is_finished, game.takes_late_hands, game.history = True, True, []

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
        hand, ruling = self.hand(rng, game.sheet), None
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
        place, hand, keep = rng.randrange(len(game.sheet.rows)), self.hand(rng, game.sheet), rng.random() < 0.4
        body = {"correction": hand.json, "keep_deals": keep, **REASON}
        self.send(f"games/{game.id}/hands/{place}/correct/", body, 201)
        game.change(game.sheet.edited("replace", place, hand, keep), keep)

    @operation(games("finished"), weight=3)
    def correct_record(self, rng, game):
        """As a client does it: read the record, change a part and send it back."""
        record, sheet = self.get(f"games/{game.id}/")["record"], game.sheet
        place, hand, keep = rng.randrange(len(sheet.rows)), self.hand(rng, game.sheet), rng.random() < 0.4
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
        sheet, _ruling, _handed_on = game.history[-1]
        if not self.model.can_sit(sheet.players):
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
