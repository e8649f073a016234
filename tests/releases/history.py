"""The clubs in the fixture, made by the release itself. Only `make_fixture.py` imports this."""

import base64
import io
import json
import random
import zlib
from itertools import islice
from pathlib import Path
from unittest.mock import patch

from django.core.management import call_command
from django.test import Client
from PIL import Image

from games import engine
from games.engine.simulation import simulate_game
from games.models import Game, Revision, Verdict
from games.models.blobs import unpack
from replays.imports import job as import_job
from replays.jobs import health, leases
from replays.jobs.running import run_chunk, run_here
from replays.models.installation import Installation
from replays.models.jobs import Job
from tests.records import plain_win, record, reported, won
from tests.replays.audits.helpers import FALSE_WIN, judged_by_an_older_engine

CLUB = "clubs/riverside/"
HARBOUR = "clubs/harbour/"
PASSWORD = "nine-gates-to-heaven"
NAMES = ["张伟", "王芳", "Ann", "Bo"]
REASON = {"reason": "记错了。"}


def command(*arguments):
    output = io.StringIO()
    call_command(*arguments, stdout=output)
    return output.getvalue()


def lines(records):
    return "".join(json.dumps(each, ensure_ascii=False) + "\n" for each in records)


def example(name):
    return Path(f"examples/{name}.json").read_text()


def simulated(seed, day, evidence):
    game = simulate_game(random.Random(seed), hands=2, players=NAMES, evidence=evidence)
    return {"players": NAMES, "hands": engine.to_builtins(game.hands), "played_at": f"2026-{day}T19:30:00"}


def first_batch_only(items, *limits):
    yield list(islice(items, 2))
    raise OSError("The worker lost its disk.")


class History:
    def __init__(self):
        self.known = {"password": PASSWORD, "retries": [], "tokens": {}}
        self.ids = {}

    def call(self, method, path, body=None, key=None, client=None):
        text = body if isinstance(body, str) else json.dumps(body or {})
        headers = {} if client else {"Authorization": f"Bearer {self.token}"}
        headers |= {"Idempotency-Key": key} if key else {}
        response = (client or Client()).generic(method, "/api/v1/" + path, text, "application/json", headers=headers)
        assert response.status_code < 300, (path, response.content)
        answer = response.json() if response.content else None
        if key:
            caller = next(name for name, token in self.known["tokens"].items() if token == self.token)
            self.known["retries"].append({"path": "/api/v1/" + path, "body": text, "key": key, "caller": caller})
        return answer

    def post(self, path, body=None, **options):
        return self.call("POST", path, body, **options)

    def submit(self, body, **options):
        return self.post(CLUB + "games/", body, **options)["id"]

    def job(self, path, body=None):
        return Job.objects.get(public_id=self.post(path, body)["id"])

    def play(self):
        for step in (self.people, self.games, self.players, self.disputes, self.imports, self.audits):
            step()
        self.harbour()
        self.other_club()

    def people(self):
        Installation.get()
        made = json.loads(command("createclub", "riverside", "--name", "枞阳河畔", "--json"))
        self.token = self.known["tokens"]["owner"] = made["token"]
        self.call("PATCH", CLUB, {"house_rules": {"hongzhong": {"seven_pairs": False}}})
        self.ids["season_id"] = self.post(
            CLUB + "seasons/", {"name": "春季", "starts_on": "2026-03-01", "ends_on": "2026-05-31", "min_games": 1}
        )["id"]
        winter = {"name": "Winter", "starts_on": "2026-01-01", "ends_on": "2026-02-28"}
        self.post(CLUB + "seasons/", winter | {"house_rules": {"zongyang": {"base_points": 2}}})
        browser = Client()
        secret = made["invitation"].strip("/").split("/")[-1]
        account = {"username": "laozhang", "password": PASSWORD, "display_name": "老张"}
        self.post("invitations/accept/", {"secret": secret, **account}, client=browser)
        self.post("session/", {"username": "laozhang", "password": PASSWORD}, client=browser)
        self.known["session"] = browser.cookies["sessionid"].value
        member = self.ids["member_id"] = self.call("GET", CLUB + "members/")["results"][0]["id"]
        for name, role in {"viewer": "viewer", "member": "referee", "revoked": "recorder"}.items():
            body = {"name": name, "role": role} | ({"member": member} if name == "member" else {})
            token = self.post(CLUB + "tokens/", body)
            self.known["tokens"][name], self.ids["token_id"] = token["token"], token["id"]
        self.call("DELETE", f"{CLUB}tokens/{token['id']}/")
        withdrawn = self.post(CLUB + "invitations/", {"role": "viewer"})
        self.call("DELETE", f"{CLUB}invitations/{withdrawn['id']}/")
        invitation = self.post(CLUB + "invitations/", {"role": "recorder", "note": "周五", "max_uses": 3})
        self.known["invitation"], self.ids["invitation_id"] = invitation["secret"], invitation["id"]
        self.browser = browser

    def games(self):
        self.known["readme_game"] = example("mis-scored-game")
        sent = [example(name) for name in ("mis-scored-game", "illegal-game", "hongzhong-game")]
        sent += [simulated(1, "03-02", "wall"), simulated(2, "02-03", "moves"), simulated(3, "04-04", "showdown")]
        sent += [record(won(1), FALSE_WIN, external_id="app-7", title="=周五", metadata={"table": 3})]
        sent += [record(won(2), rules={"base_points": 3}), record(won(3), reported(1), {"exhausted": True})]
        sent = [each if isinstance(each, str) else json.dumps(each) for each in sent]
        made = [self.submit(each) for each in sent]
        self.known["sent"] = dict(zip(made, sent, strict=True))
        self.ids["game_id"] = made[3]
        self.post(f"games/{made[8]}/revisions/", {"record": record(won(0), reported(1)), **REASON})
        self.post(f"games/{made[5]}/void/", REASON)
        self.post(f"games/{made[5]}/restore/", REASON)
        for ranked in (False, None, True):
            self.post(f"games/{made[7]}/ranking/", {"ranked": ranked, **REASON})
        self.post(f"games/{self.submit(record(plain_win(1)))}/void/", REASON)
        self.submit(record(plain_win(2), played_at=None), key="undated")
        for name in ("finished", "open"):
            game = self.submit({"players": NAMES, "title": name})
            self.post(f"games/{game}/hands/", won(1), key=f"hand of the {name} game")
            if name == "finished":
                self.post(f"games/{game}/finish/")
        self.known["open_game"] = game
        # The release reads either encoding in any row, but it writes encoding 1 only for binary data.
        for model, path in ((Revision, "game__public_id"), (Verdict, "revision__game__public_id")):
            row = model.objects.get(**{path: made[4]})
            model.objects.filter(pk=row.pk).update(data=b"\x01" + zlib.compress(unpack(row.data)))

    def players(self):
        self.submit(record(won(0), players=["Annie", "Bo", "Cai", "Dan"]))
        ids = {each["name"]: each["id"] for each in self.call("GET", CLUB + "players/")["results"]}
        self.post(f"{CLUB}players/{ids['Annie']}/merge/", {"into": ids["Ann"]})
        self.call("PATCH", f"{CLUB}players/{ids['王芳']}/", {"aliases": ["小王"]})
        self.post(CLUB + "players/", {"name": "张伟"})
        self.ids["player_id"], self.known["merged_player"] = ids["Ann"], ids["Annie"]
        penalty = {"player": ids["Annie"], "points": -5, "day": "2026-03-20", "reason": "迟到"}
        self.post(CLUB + "adjustments/", penalty, key="penalty")
        self.ids["adjustment_id"] = self.post(CLUB + "adjustments/", penalty | {"points": 8})["id"]
        self.post(f"{CLUB}adjustments/{self.ids['adjustment_id']}/cancel/", REASON)

    def disputes(self):
        def dispute(game):
            body = {"hand": 0, "statement": "是南家胡的。", "correction": won(1)}
            return self.post(f"games/{game}/disputes/", body)["id"]

        game = self.submit(record(won(0), title="Disputed"))
        waiting, withdrawn = dispute(game), dispute(game)
        self.post(f"disputes/{waiting}/comments/", {"text": "I saw it too."})
        self.post(f"disputes/{withdrawn}/withdraw/")
        self.post(f"disputes/{waiting}/ruling/", {"outcome": "stands", **REASON})
        self.post(f"disputes/{waiting}/reopen/", REASON)
        self.post(f"disputes/{dispute(game)}/ruling/", {"outcome": "stands", **REASON})
        self.post(f"disputes/{dispute(game)}/ruling/", {"outcome": "adjusted", "points": [-10, 0, 4, 0], **REASON})
        self.ids["dispute_id"] = dispute(game)
        self.post(f"disputes/{self.ids['dispute_id']}/ruling/", {"outcome": "corrected", **REASON})
        self.post(f"disputes/{waiting}/refresh/", {"hand": 0, "correction": won(2)})
        self.known["open_dispute"] = waiting
        voided = dispute(self.submit(record(won(0), title="Voided by a ruling")))
        self.post(f"disputes/{voided}/ruling/", {"outcome": "voided", **REASON})

    def imports(self):
        undated = record(reported(2, 7), played_at=None)
        self.known["undated_file"] = lines([undated, undated, {"players": ["Ann"]}])
        self.ids["import_id"] = run_here(
            self.job(CLUB + "imports/?name=paper.jsonl", self.known["undated_file"])
        ).public_id

    def audits(self):
        for title in ("Judged by an older engine", "Still judged by an older engine"):
            judged_by_an_older_engine(Game.objects.get(public_id=self.submit(record(won(0), title=title))))
        command("reindex", "riverside")
        audit = run_here(self.job(CLUB + "audits/"))
        applied, waiting = audit.findings.exclude(proposal="").order_by("pk")
        self.post(f"{CLUB}audits/{audit.public_id}/findings/{applied.public_id}/apply/")
        self.ids |= {"audit_id": audit.public_id, "finding_id": waiting.public_id}
        run_here(self.job(CLUB + "audits/", {"variant": "zongyang", "rules": {"base_points": 2}}))
        self.call("PUT", CLUB + "audits/schedule/", {"enabled": True, "hour": 4})

    def harbour(self):
        """A club whose history has the cases where the ways of changing and recognising a game meet."""
        made = json.loads(command("createclub", "harbour", "--json"))
        self.token = self.known["tokens"]["harbour"] = made["token"]
        self.post("invitations/accept/", {"secret": made["invitation"].strip("/").split("/")[-1]}, client=self.browser)
        for step in (self.members, self.evening, self.live_hands, self.rulings, self.sheets):
            step()
        self.post(HARBOUR + "webhooks/", {"url": "https://app.example/hook"})
        command("rebuildstandings", "harbour")

    def members(self):
        def as_owner(path, body=None):
            return self.post(HARBOUR + path, body, client=self.browser)

        as_owner("tokens/", {"name": "Table 1", "role": "recorder"})
        secret = as_owner("invitations/", {"role": "referee"})["secret"]
        self.post("invitations/accept/", {"secret": secret, "username": "ming", "password": PASSWORD}, client=Client())
        member = next(each for each in self.call("GET", HARBOUR + "members/")["results"] if each["role"] == "referee")
        self.call("PATCH", f"{HARBOUR}members/{member['id']}/", {"role": "viewer"})
        as_owner(f"members/{member['id']}/reset-link/")
        as_owner(f"webhooks/{as_owner('webhooks/', {'url': 'https://club.example/hook'})['id']}/test/")

    def played(self, title, hands, **fields):
        game = self.post(HARBOUR + "games/", {"players": NAMES, "title": title, **fields})["id"]
        for number, hand in enumerate(hands):
            self.post(f"games/{game}/hands/", hand, key=f"{title} {number}")
        return game

    def evening(self):
        meet = self.post(HARBOUR + "meets/", {"name": "周五夜"})["id"]
        first = self.played("Before the swap", [reported(0, 5), reported(1, 4)], meet=meet)
        second = self.post(f"games/{first}/swap/", {"players": [*NAMES[:3], "Cai"]})["id"]
        self.post(f"games/{second}/hands/", reported(3, 6))
        self.post(f"games/{first}/late-hands/", {"hands": [reported(2, 3)]}, key="late")
        self.known["links"] = [
            self.post(path)["url"] for path in (f"games/{first}/share/", f"{HARBOUR}meets/{meet}/share/")
        ]
        self.post(HARBOUR + "players/", {"name": "Dan", "external_id": "member-4"})
        self.post(
            HARBOUR + "games/", {"players": [*NAMES, "Dan"], "totals": [9, -3, -3, -1, -2], "played_at": "2026-03-08"}
        )
        self.post(HARBOUR + "games/", record(reported(0), played_at="2126-03-08T19:00:00"))

    def live_hands(self):
        for sealed in (True, False):
            hand = {"indicator": "3s", "deal": ["12346789m 4s 234p EN", *["?" * 13] * 3], "moves": []}
            game = self.played(f"Sealed: {sealed}", [reported(0), hand], sealed=sealed)
            self.post(
                f"games/{game}/hands/1/moves/", {"after": 0, "moves": [{"type": "discard", "seat": 0, "tile": "N"}]}
            )

    def rulings(self):
        hands = [reported(0, 5), reported(0, 6), reported(1, 4), {"exhausted": True}, reported(2, 10), reported(3, 3)]
        kept, stacked, void = (self.played(title, hands) for title in ("Kept deals", "Stacked rulings", "Void"))
        for game in (kept, stacked, void):
            self.post(f"games/{game}/finish/")
        self.post(f"games/{kept}/hands/1/correct/", {"correction": reported(1, 6), "keep_deals": True, **REASON})
        self.known["kept_deals"] = kept
        photo = io.BytesIO()
        Image.new("RGB", (8, 8), "green").save(photo, "JPEG")
        statement = {"hand": 0, "statement": "诈胡。", "photos": [base64.b64encode(photo.getvalue()).decode()]}
        for game in (stacked, stacked, void):
            dispute = self.post(f"games/{game}/disputes/", statement)["id"]
            self.post(f"disputes/{dispute}/ruling/", {"outcome": "adjusted", "points": [-10, 0, 0, 0], **REASON})
        self.post(f"games/{void}/void/", REASON)
        dispute = self.post(
            f"games/{stacked}/disputes/", {"hand": 2, "statement": "是西家。", "correction": reported(2, 4)}
        )
        self.post(f"disputes/{dispute['id']}/ruling/", {"outcome": "corrected", **REASON})
        self.known["ruled_dispute"] = dispute["id"]

    def sheets(self):
        heading = "日期,张伟,王芳,Ann,Bo\n"
        twins = heading + "2026-04-03,30,-10,-10,-10\n" * 2 + "2026-04-10,-5,15,-5,-5\n"
        undone = heading + "2026-05-01,-7,-7,21,-7\n2026-05-08,-2,-2,-2,6\n"
        self.known["sheets"] = {"april.csv": twins, "may.csv": undone}
        run_here(self.job(HARBOUR + "imports/?name=april.csv", twins))
        first = run_here(self.job(HARBOUR + "imports/?name=may.csv", undone))
        self.post(f"{HARBOUR}imports/{first.public_id}/void/", REASON)
        run_here(self.job(HARBOUR + "imports/?name=may.csv", undone))

    def other_club(self):
        """A public club, whose jobs were queued or half done when the server stopped."""
        self.token = json.loads(command("createclub", "teahouse", "--public", "--time-zone", "UTC", "--json"))["token"]
        self.known["tokens"]["teahouse"] = self.token
        for seat in range(3):
            self.post("clubs/teahouse/games/", record(won(seat), FALSE_WIN, metadata={"private": True}))
        for slug in ("riverside", "teahouse"):
            command("rebuildstandings", slug)
        audit = self.job("clubs/teahouse/audits/")
        rehearsal = self.job("clubs/teahouse/imports/?dry_run=true", lines([record(reported())] * 4))
        for _ in ("plan", "check"):
            run_chunk(leases.claim(audit.pk))
        with patch.object(import_job, "in_batches", first_batch_only), patch("logging.Logger.handle"):
            run_chunk(leases.claim(rehearsal.pk))
        queued = self.job("clubs/teahouse/imports/", lines([record(plain_win(seat)) for seat in range(2)]))
        self.known["unfinished_jobs"] = {
            f"/api/v1/clubs/teahouse/{job.kind}s/{job.public_id}/": job.pk for job in (audit, rehearsal, queued)
        }
        health.beat()
