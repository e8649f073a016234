"""Operations on disputes."""

from dataclasses import replace

from tests.machine import model
from tests.machine.driver import REASON, Driver, games, operation


def disputes(is_open):
    return lambda club: [
        each
        for each in club.disputes
        if (each.is_open, each.game.state) == (is_open, "finished") and each.game.sheet.place_of(each.key) is not None
    ]


class OnDisputes(Driver):
    @operation(games("finished"), weight=3)
    def dispute(self, rng, game):
        """Often on a hand that has been disputed before."""
        earlier = [game.sheet.place_of(each.key) for each in self.model.disputes if each.game is game]
        place = rng.choice([rng.randrange(len(game.sheet.rows)), *(each for each in earlier if each is not None)])
        opened = self.send(f"games/{game.id}/disputes/", {"hand": place, "statement": "Not so."}, 201)
        self.model.disputes.append(model.Dispute(opened["id"], game, game.sheet.rows[place].key))

    @operation(disputes(is_open=True), weight=8)
    def rule_on(self, rng, dispute, outcome=None):
        game, path = dispute.game, f"disputes/{dispute.id}/"
        if self.get(path)["outdated"]:
            self.send(f"{path}refresh/", {})
        ruling, replaces, seat = model.Ruling(dispute), rng.random() < 0.7, rng.randrange(game.sheet.size)
        hand, points = self.hand(rng, game.sheet), -next(self.serials)
        terms = {
            "stands": {},
            "corrected": {"correction": hand.json},
            "adjusted": {"points": [points * (each == seat) for each in range(game.sheet.size)]},
        }
        outcome = outcome or rng.choices(list(terms), [1, 3, 2])[0]
        body, (earlier, undone) = {"outcome": outcome, **terms[outcome], **REASON}, self.model.in_force(dispute)
        if any(each.dispute is not dispute for each in earlier):
            assert self.send(f"{path}ruling/", body, 409)["code"] == "ruling_in_force"
        elif replaces:
            replaces = None
        self.send(f"{path}ruling/", body | {"replaces_earlier": replaces})

        earlier, sheet = ([], game.sheet) if replaces is False else (earlier, undone)
        is_undoing, ruling.replaced = sheet != game.sheet, earlier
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

    @operation(disputes(is_open=True), weight=2)
    def overrule_a_penalty_and_undo(self, rng, dispute):
        """Chance alone would seldom put these in a row."""
        self.rule_on(rng, dispute, "adjusted")
        self.reopen(rng, dispute)
        self.rule_on(rng, dispute, "corrected")
        if dispute.game.history:
            self.undo(rng, dispute.game)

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
        return kept and tuple(kept)

    @operation(disputes(is_open=False), weight=4)
    def reopen(self, rng, dispute):
        self.send(f"disputes/{dispute.id}/reopen/", REASON)
        dispute.is_open = True
