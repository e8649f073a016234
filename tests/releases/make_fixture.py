"""Writes the latest release's fixture from a checkout of it. See tests/fixtures/releases/README.md."""

import gzip
import json
import os
import sqlite3
import sys
import tempfile
from datetime import UTC, datetime
from pathlib import Path

import contents

FIXTURE = Path(__file__).resolve().parents[1] / "fixtures" / "releases" / "1.1"
SECRET_KEY = "the-key-of-the-fixture"
CENTURY_DAYS = 36500
CLUB = "/api/v1/clubs/riverside/"
# Django makes these tables, and the service has no use for them.
UNUSED_TABLES = {"auth_group", "auth_group_permissions", "games_user_groups", "games_user_user_permissions"}
HAND = {"indicator": "3s", "tiles": "123567m 234678p EE", "winning_tile": "1m"}
CLUB_QUERIES = """
    games/?state=void games/?status=illegal games/?variant=hongzhong games/?evidence=wall games/?ranked=false
    games/?item=any_tile_wait games/?min_points=8 games/?external_id=app-7 games/?season={season_id}
    games/?player={player_id} games/?date_from=2026-03-01&date_to=2026-03-10 players/?merged=true players/?name=小王
    leaderboard/?season={season_id} leaderboard/?variant=hongzhong leaderboard/?format=csv changes/?after=60
    leaderboard/?date_from=2026-01-01&date_to=2026-02-28 leaderboard/chart/?season={season_id} disputes/?state=open
    adjustments/?cancelled=true export/?format=csv export/?format=csv&table=hands audits/schedule/
    audits/{audit_id}/findings/?format=csv games/?page_size=3
"""


def write(name, data):
    data = data if isinstance(data, bytes) else json.dumps(data, ensure_ascii=False, indent=1).encode() + b"\n"
    (FIXTURE / name).write_bytes(gzip.compress(data, mtime=0) if name.endswith(".gz") else data)


def without_wording(english, chinese):
    """Cursors and text that follows the reader's language may change, so only their presence is pinned."""
    if isinstance(english, dict) and english.keys() == chinese.keys():
        return {key: without_wording(value, chinese[key]) for key, value in english.items()}
    if isinstance(english, list):
        return [without_wording(*pair) for pair in zip(english, chinese, strict=True)]
    may_change = isinstance(english, str) and (english != chinese or "cursor=" in english)
    return contents.ANY_TEXT if may_change else english


class Answers:
    def __init__(self, tokens):
        self.tokens, self.asked = tokens, []

    def ask(self, path, caller="owner", body=None, **headers):
        from django.test import Client

        sent = headers | ({"Authorization": f"Bearer {self.tokens[caller]}"} if caller else {})
        method = "GET" if body is None else "POST"

        def read(language):
            spoken = sent | {"Accept-Language": language}
            response = Client().generic(method, path, body or "", "application/json", headers=spoken)
            return response.status_code, contents.content(response)

        (status, content), (_, chinese) = read("en"), read("zh")
        assert status < 500
        self.asked.append(
            {"path": path, "caller": caller, "body": body, "headers": headers, "status": status}
            | {"content": without_wording(content, chinese)}
        )
        return content

    def each(self, path, caller="owner"):
        return self.ask(path, caller)["results"]


def read_everything(answers, ids):
    ask, each = answers.ask, answers.each
    for caller in (*answers.tokens, None):
        for path in ("/api/v1/me/", "/api/v1/clubs/", CLUB):
            ask(path, caller)
    below = {"players": "statistics/", "audits": "findings/", "imports": "results/"}
    for name in ("players", "audits", "imports", "seasons", "members", "tokens", "adjustments"):
        for row in each(f"{CLUB}{name}/"):
            for suffix in sorted({"", below.get(name, "")}):
                ask(f"{CLUB}{name}/{row['id']}/{suffix}")
    for path in ("invitations/", "changes/?page_size=200", "leaderboard/", "leaderboard/chart/", "export/"):
        ask(CLUB + path)
    for query in CLUB_QUERIES.split():
        ask(CLUB + query.format(**ids))
    for dispute in each(CLUB + "disputes/"):
        ask(f"/api/v1/disputes/{dispute['id']}/")
        ask(f"/api/v1/disputes/{dispute['id']}/history/")
    for game in each(CLUB + "games/"):
        path = f"/api/v1/games/{game['id']}/"
        for suffix in ("", "history/", "disputes/", "case-file/", "hands/0/explain/"):
            ask(path + suffix)
        for revision in each(path + "revisions/"):
            ask(f"{path}revisions/{revision['number']}/")
    for suffix in ("frames/", "frames/3/?seat=1", "frames/3/hints/?seat=0", "review/"):
        ask(f"/api/v1/games/{ids['game_id']}/hands/0/{suffix}")
    for game in each("/api/v1/clubs/teahouse/games/", None):
        ask(f"/api/v1/games/{game['id']}/", None)
    for path in ("export/", "leaderboard/", "changes/"):
        ask("/api/v1/clubs/teahouse/" + path, None)
    ask("/api/v1/rules/", None)
    for name in ("clean-game", "mis-scored-game", "illegal-game", "hongzhong-game"):
        ask("/api/v1/verify/", None, Path(f"examples/{name}.json").read_text())
    for name, body in {"score": HAND, "hints": HAND, "explain": HAND | {"claim": {"points": 5}}}.items():
        ask(f"/api/v1/{name}/", None, json.dumps(body))


def read_harbour(answers):
    club = "/api/v1/clubs/harbour/"
    for name in ("leaderboard", "players", "adjustments", "webhooks"):
        answers.ask(f"{club}{name}/", "harbour")
    for name, below in {"meets": club + "meets/", "games": "/api/v1/games/", "disputes": "/api/v1/disputes/"}.items():
        for row in answers.each(f"{club}{name}/", "harbour"):
            answers.ask(f"{below}{row['id']}/", "harbour")


def dump_database(path):
    from django.db import connection

    with connection.cursor() as cursor:
        cursor.execute("VACUUM INTO %s", [str(path)])
    database = sqlite3.connect(path)
    tables = {name for (name,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")}
    empty = {table for table in tables if not database.execute(f"SELECT 1 FROM {table}").fetchone()}
    assert empty == UNUSED_TABLES, empty - UNUSED_TABLES
    return path.read_bytes()


def main(checkout, scratch):
    os.chdir(checkout)
    sys.path.insert(0, str(checkout))
    sys.dont_write_bytecode = True
    os.environ |= {
        "DJANGO_SETTINGS_MODULE": "config.settings",
        "DATABASE_URL": "",
        "CELERY_BROKER_URL": "",
        "SECRET_KEY": SECRET_KEY,
        "ZONGYANG_DATA_DIR": str(scratch),
        "ZONGYANG_INVITATION_DAYS": str(CENTURY_DAYS),
    }
    import django
    from django.conf import settings as django_settings

    django.setup()
    django_settings.SESSION_COOKIE_AGE = CENTURY_DAYS * 24 * 60 * 60
    from history import History, command

    from replays.jobs.running import run_here
    from replays.models.jobs import Heartbeat, Job

    command("migrate")
    history = History()
    history.play()
    # Whether a worker counts as alive must not depend on when the tests run.
    Heartbeat.objects.update(seen_at=datetime(2026, 1, 1, tzinfo=UTC))
    known = history.known | {"secret_key": SECRET_KEY, "ids": history.ids}
    write("zongyang.sqlite3.gz", dump_database(scratch / "copy.sqlite3"))
    command("exportgames", "riverside", str(scratch / "export.jsonl"))
    write("export.jsonl.gz", (scratch / "export.jsonl").read_bytes())
    command("exportgames", "harbour", str(scratch / "harbour.jsonl"))
    write("harbour.jsonl.gz", (scratch / "harbour.jsonl").read_bytes())

    stored, retried, finished = (Answers(known["tokens"]) for _ in range(3))
    read_everything(stored, history.ids)
    read_harbour(stored)
    for retry in known.pop("retries"):
        retried.ask(retry["path"], retry["caller"], retry["body"], **{"Idempotency-Key": retry["key"]})
    for path, job_id in known["unfinished_jobs"].items():
        assert not Job.objects.get(pk=job_id).is_over, path
        run_here(Job.objects.get(pk=job_id))
        finished.ask(path, "teahouse")
    write("answers.json.gz", {"stored": stored.asked, "retried": retried.asked, "finished": finished.asked})
    write("known.json.gz", known)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as directory:
        main(Path(sys.argv[1]).resolve(), Path(directory))
