"""Writes tests/fixtures/release-1.0 from a checkout of release 1.0. See the README there."""

import gzip
import json
import os
import re
import sqlite3
import sys
import tempfile
from datetime import UTC, datetime
from pathlib import Path

import surface

FIXTURE = Path(__file__).resolve().parents[1] / "fixtures" / "release-1.0"
SECRET_KEY = "the-key-of-the-release-1.0-fixture"
CENTURY_DAYS = 36500
CLUB = "/api/v1/clubs/riverside/"
# Django makes these tables, and the service has no use for them.
UNUSED_TABLES = {"auth_group", "auth_group_permissions", "games_user_groups", "games_user_user_permissions"}
# Numbers are given a value of their own; these need another kind.
VARIABLES = {
    "ALLOWED_HOSTS": "records.example",
    "CELERY_BROKER_URL": "redis://broker.example/3",
    "DATABASE_URL": "sqlite:////srv/elsewhere.sqlite3",
    "DEBUG": "true",
    "SECRET_KEY": "another-key",
    "ZONGYANG_ANYONE_CREATES_CLUBS": "true",
    "ZONGYANG_CORS_ORIGINS": "https://app.example",
    "ZONGYANG_CSRF_TRUSTED_ORIGINS": "https://records.example",
    "ZONGYANG_DATA_DIR": "/srv/zongyang",
    "ZONGYANG_HTTPS": "true",
    "ZONGYANG_LANGUAGE": "zh-hans",
    "ZONGYANG_LOG_LEVEL": "debug",
    "ZONGYANG_PAGE_SIZE": "7",
    "ZONGYANG_QUEUE": "another-queue",
}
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
    return surface.ANY_TEXT if may_change else english


class Answers:
    def __init__(self, tokens):
        self.tokens, self.asked = tokens, []

    def ask(self, path, caller="owner", body=None, **headers):
        from django.test import Client

        sent = headers | ({"Authorization": f"Bearer {self.tokens[caller]}"} if caller else {})
        method = "GET" if body is None else "POST"
        english, chinese = (
            Client().generic(method, path, body or "", "application/json", headers=sent | {"Accept-Language": language})
            for language in ("en", "zh")
        )
        assert english.status_code < 500
        content = surface.content(english)
        self.asked.append(
            {"path": path, "caller": caller, "body": body, "headers": headers, "status": english.status_code}
            | {"content": without_wording(content, surface.content(chinese))}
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


def routes(patterns, prefix="/"):
    for pattern in patterns:
        route = prefix + str(pattern.pattern)
        yield from routes(pattern.url_patterns, route) if hasattr(pattern, "url_patterns") else [route]


def pages(known, ids):
    """The status that the owner gets at every page address."""
    from django.test import Client

    from replays.pages.urls import urlpatterns

    browser = Client()
    browser.cookies["sessionid"] = known["session"]
    values = ids | {"slug": "riverside", "variant": "zongyang", "secret": known["invitation"], "hand": 1, "number": 1}
    statuses = {}
    for route in routes(urlpatterns):
        own = values | ({"game_id": known["open_game"]} if "/sheet/" in route else {})
        own["job_id"] = ids["audit_id" if "/audits/" in route else "import_id"]
        address = re.sub(r"<(?:\w+:)?(\w+)>", r"{\1}", route).format(**own)
        address += "?move=1" if route.endswith("/hints/") else "?hand=1" if route.endswith("disputes/new/") else ""
        statuses[address] = browser.get(address, follow=True).status_code
    return statuses


def changed(before, after):
    if not isinstance(after, dict):
        return after
    return {key: changed(before.get(key, {}), value) for key, value in after.items() if before.get(key) != value}


def settings(checkout):
    """A value for every variable, and the settings that these change."""
    source = "".join(path.read_text() for path in sorted(checkout.glob("config/settings/*.py")))
    numeric = re.findall(r'env\.(?:int|float)\("(\w+)"', source)
    environment = {name: str(101 + index) for index, name in enumerate(numeric)} | VARIABLES
    assert set(re.findall(r'"(ZONGYANG_\w+)"', source)) - set(environment) == {"ZONGYANG_STATELESS"}
    before = surface.settings_under({"ZONGYANG_DATA_DIR": os.environ["ZONGYANG_DATA_DIR"]}, checkout)
    return {"environment": environment, "settings": changed(before, surface.settings_under(environment, checkout))}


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

    from replays.models.jobs import Heartbeat, Job
    from replays.services.jobs import run_here

    command("migrate")
    history = History()
    history.play()
    # Whether a worker counts as alive must not depend on when the tests run.
    Heartbeat.objects.update(seen_at=datetime(2026, 1, 1, tzinfo=UTC))
    known = history.known | {"secret_key": SECRET_KEY, "ids": history.ids}
    write("zongyang.sqlite3.gz", dump_database(scratch / "copy.sqlite3"))
    command("exportgames", "riverside", str(scratch / "export.jsonl"))
    write("export.jsonl.gz", (scratch / "export.jsonl").read_bytes())
    write("openapi.json.gz", json.loads(command("spectacular", "--format", "openapi-json")))

    stored, retried, finished = (Answers(known["tokens"]) for _ in range(3))
    read_everything(stored, history.ids)
    for retry in known.pop("retries"):
        retried.ask(retry["path"], body=retry["body"], **{"Idempotency-Key": retry["key"]})
    described = {
        "libraries": {name: surface.library(name) for name in surface.LIBRARIES},
        "commands": surface.commands(),
        "tasks": surface.tasks(),
        "pages": pages(known, history.ids),
    }
    write("surface.json.gz", described | settings(checkout))
    for path, job_id in known["unfinished_jobs"].items():
        assert not Job.objects.get(pk=job_id).is_over, path
        run_here(Job.objects.get(pk=job_id))
        finished.ask(path, "teahouse")
    write("answers.json.gz", {"stored": stored.asked, "retried": retried.asked, "finished": finished.asked})
    write("known.json.gz", known)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as directory:
        main(Path(sys.argv[1]).resolve(), Path(directory))
