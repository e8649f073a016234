"""Operations on penalties, players, seasons and files."""

import json

from tests.machine import model
from tests.machine.driver import MONTHS, REASON, Driver, games, operation, record_of
from tests.transfers import download, imported


class OnTheClub(Driver):
    @operation(games("open", "finished"), weight=2)
    def penalise(self, rng, game):
        seat, points = rng.randrange(game.sheet.size), -next(self.serials)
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
            (each.player, each.day, each.variant), each.game = each.place, None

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
        self.model.seasons[month] = base, stake = rng.randrange(4), rng.randint(1, 3)
        days = {"starts_on": f"2025-0{month}-01", "ends_on": f"2025-0{month}-28"}
        rules = {"zongyang": {"base_points": base, "stake": stake}}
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
