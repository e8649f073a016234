"""The clubs in the fixture, made by release 1.0 itself. Only `make_fixture.py` imports this."""

import io
import json
import random
import zlib
from itertools import islice
from pathlib import Path
from unittest.mock import patch

from django.core.management import call_command
from django.test import Client

from games import engine
from games.engine.simulation import simulate_game
from games.models import Game, Revision, Verdict
from games.models.blobs import unpack
from replays.models.installation import Installation
from replays.models.jobs import Job
from replays.services import heartbeat
from replays.services.imports import job as import_job
from replays.services.jobs import leases, run_here
from replays.services.jobs.running import run_chunk
from tests.records import plain_win, record, reported, won
from tests.replays.audits.helpers import FALSE_WIN, judged_by_an_older_engine

CLUB = "clubs/riverside/"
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


def first_batch_only(items):
    yield [(item, item.work()) for item in islice(items, 2)]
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
            self.known["retries"].append({"path": "/api/v1/" + path, "body": text, "key": key})
        return answer

    def post(self, path, body=None, **options):
        return self.call("POST", path, body, **options)

    def submit(self, body, **options):
        return self.post(CLUB + "games/", body, **options)["id"]

    def job(self, path, body=None):
        return Job.objects.get(public_id=self.post(path, body)["id"])

    def play(self):
        for step in (self.people, self.games, self.players, self.disputes, self.imports, self.audits, self.other_club):
            step()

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
        # Release 1.0 reads either encoding in any row, but it writes encoding 1 only for binary data.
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
        with patch.object(import_job, "_batches", first_batch_only), patch("logging.Logger.handle"):
            run_chunk(leases.claim(rehearsal.pk))
        queued = self.job("clubs/teahouse/imports/", lines([record(plain_win(seat)) for seat in range(2)]))
        self.known["unfinished_jobs"] = {
            f"/api/v1/clubs/teahouse/{job.kind}s/{job.public_id}/": job.pk for job in (audit, rehearsal, queued)
        }
        heartbeat.beat()
