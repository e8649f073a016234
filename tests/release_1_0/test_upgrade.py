"""A database written by release 1.0 migrates, gives the same answers, and can be worked on."""

import io
import json
import re

import pytest
from django.core.management import call_command
from django.test import Client

from config.celery import app
from games.models import Game, Revision
from replays.jobs.running import run_here
from replays.models.audits import Finding
from replays.models.jobs import Job
from tests.records import answer, won
from tests.release_1_0.pinned import CLUB, answer_to, assert_none, losses, pinned, unpacked
from tests.release_1_0.surface import content

pytestmark = pytest.mark.database

KNOWN = pinned("known")
# When and how often the standings were written, which says nothing of what they are.
BOOKKEEPING = "freshness"


def differences(call, asked, ignored=()):
    for each in asked:
        path, old = each["path"], each["content"]
        response = call(path, each["body"], each["caller"], each["headers"])
        if response.status_code != each["status"]:
            yield f"{path} answered {each['status']}, and answers {response.status_code}"
            continue
        if isinstance(old, dict):
            old = {key: value for key, value in old.items() if key not in ignored}
        yield from losses(old, content(response), f"{path} ", lists_grow=path == "/api/v1/rules/")


def stored(*parts):
    found = [each for each in pinned("answers")["stored"] if any(part in each["path"] for part in parts)]
    assert found
    return found


def run(*arguments):
    output = io.StringIO()
    call_command(*arguments, stdout=output, stderr=io.StringIO())
    return output.getvalue()


def test_every_answer_is_the_same(call):
    found = list(differences(call, pinned("answers")["stored"]))
    # Release 1.0 called the figures of a hand with no tiles right, though only their arithmetic can be checked.
    corrected = [each for each in found if each.endswith("/explain/ /result was 'right', and is 'unchecked'")]
    assert len(corrected) == 2
    # Its spreadsheets marked void and open games as ranked, and gave an undated game the time of its upload.
    in_sheets = [each for each in found if "/export/?format=" in each]
    unranked = [each for each in in_sheets if each.endswith("/Ranked was 'TRUE', and is 'FALSE'")]
    undated = [each for each in in_sheets if "/Played at was " in each and each.endswith("and is ''")]
    assert (len(unranked), len(undated)) == (6, 6)
    # Its findings gave the same payments, without the seats' names.
    reworded = [each for each in found if "/findings/?format=csv" in each and "/Explanation was " in each]
    figures = [[re.findall(r"[+-]\d+", side) for side in each.split(", and is ")] for each in reworded]
    assert len(reworded) == 4
    assert all(len(before) == 8 and before == after for before, after in figures)
    corrected += unranked + undated + reworded
    assert_none(each for each in found if each not in corrected)


def test_what_is_derived_again_is_the_same(call):
    for slug in ("riverside", "teahouse"):
        run("reindex", slug)
        run("rebuildstandings", slug)
    assert_none(differences(call, stored("/leaderboard/", "/statistics/", CLUB + "games/"), [BOOKKEEPING]))


def test_every_page_is_still_at_its_address(upgraded):
    browser = Client()
    browser.cookies["sessionid"] = KNOWN["session"]
    old = pinned("surface")["pages"]
    assert_none(losses(old, {address: browser.get(address, follow=True).status_code for address in old}))
    assert browser.get("/api/v1/me/").json()["username"] == "laozhang"


def test_a_password_and_an_invitation_still_work(call):
    sign_in = {"username": "laozhang", "password": KNOWN["password"]}
    assert Client().post("/api/v1/session/", sign_in, "application/json").status_code == 200
    newcomer = {"secret": KNOWN["invitation"], "username": "xiaoli", "password": KNOWN["password"]}
    assert call("/api/v1/invitations/accept/", json.dumps(newcomer), None).status_code < 300
    assert sorted(each["role"] for each in call(CLUB + "members/").json()["results"]) == ["owner", "recorder"]


def test_a_retry_gets_the_answer_that_was_stored(call):
    before = call(CLUB + "changes/?page_size=200").json()
    assert_none(differences(call, pinned("answers")["retried"]))
    assert call(CLUB + "changes/?page_size=200").json() == before


def test_a_record_sent_again_finds_its_game(call):
    for game_id, record in KNOWN["sent"].items():
        assert answer(call(CLUB + "games/", record), 200)["id"] == game_id


def test_a_file_of_undated_games_adds_nothing_the_second_time(upgraded, tmp_path):
    path = tmp_path / "paper.jsonl"
    path.write_text(KNOWN["undated_file"])
    before, output = Game.objects.count(), io.StringIO()
    with pytest.raises(SystemExit):
        call_command("importgames", "riverside", str(path), "--json", stdout=output, stderr=io.StringIO())
    assert output.getvalue().count('"existing"') >= 2
    assert Game.objects.count() == before


def test_the_readme_game_is_archived_as_before(call):
    game_id = next(key for key, record in KNOWN["sent"].items() if record == KNOWN["readme_game"])
    old = answer_to(f"/api/v1/games/{game_id}/")
    token = json.loads(run("createclub", "hilltop", "--json"))["token"]
    headers = {"Authorization": f"Bearer {token}"}
    new = answer(call("/api/v1/clubs/hilltop/games/", KNOWN["readme_game"], None, headers), 201)
    assert_none(losses({key: old[key] for key in ("digest", "revision", "verdict")}, new))
    assert new["record"] == old["record"]
    assert (new["verdict"]["status"], new["verdict"]["totals"]) == ("score_mismatch", [2, 16, -9, -9])


def test_unfinished_business_can_be_finished(call):
    game, ids = f"/api/v1/games/{KNOWN['open_game']}/", KNOWN["ids"]
    answer(call(game + "hands/", json.dumps(won(2))), 201)
    assert [hand["winner"] for hand in answer(call(game + "finish/", ""), 200)["verdict"]["hands"]] == [1, 2]

    ruling = json.dumps({"outcome": "corrected", "reason": "West won."})
    dispute = answer(call(f"/api/v1/disputes/{KNOWN['open_dispute']}/ruling/", ruling), 200)
    corrected = call(f"/api/v1/games/{dispute['game']}/").json()
    assert (corrected["revision"], corrected["verdict"]["hands"][0]["winner"]) == (3, 2)

    # As in 1.0, a verdict that another version of the engine proposed is refused, and a new audit offers it again.
    refusal = answer(call(f"{CLUB}audits/{ids['audit_id']}/findings/{ids['finding_id']}/apply/", ""), 409)
    assert refusal["code"] == "outdated_finding"
    audit = run_here(Job.objects.get(public_id=answer(call(CLUB + "audits/", "{}"), 202)["id"]))
    again = audit.findings.exclude(proposal="").get(game=Finding.objects.get(public_id=ids["finding_id"]).game)
    finding = answer(call(f"{CLUB}audits/{audit.public_id}/findings/{again.public_id}/apply/", ""), 200)
    assert finding["resolution"] == "applied"

    answer(call(f"{CLUB}players/{KNOWN['merged_player']}/unmerge/", ""), 200)
    assert len(call(f"{CLUB}games/?player={KNOWN['merged_player']}").json()["results"]) == 1


def test_jobs_that_were_queued_or_half_done_finish(call):
    app.loader.import_default_modules()
    for path, job_id in KNOWN["unfinished_jobs"].items():
        for _ in range(10):
            app.tasks["replays.work_on_job"](job_id, "00000000-0000-0000-0000-000000000000")
        assert call(path, caller="teahouse").json()["status"] == "done"
    assert_none(differences(call, pinned("answers")["finished"], ["started_at", "finished_at"]))


def test_the_export_restores_the_same_club(call, tmp_path):
    path = tmp_path / "riverside.jsonl"
    path.write_bytes(unpacked("export.jsonl"))
    token = json.loads(run("createclub", "restored", "--json"))["token"]
    run("importgames", "restored", str(path))
    run("rebuildstandings", "restored")

    def history(slug):
        revisions = Revision.objects.filter(game__club__slug=slug)
        return sorted(revisions.values_list("digest", "previous_digest", "reason", "game__state", "game__ranked"))

    def restored(below):
        return call(f"/api/v1/clubs/restored/{below}", None, None, {"Authorization": f"Bearer {token}"}).json()

    assert history("restored") == history("riverside") != []
    for below, keys in {
        "disputes/": ("state", "outcome", "statement"),
        "adjustments/": ("points", "day", "reason"),
        "games/": ("state", "status", "title", "played_at"),
        "seasons/": ("name", "house_rules"),
    }.items():
        old, new = (
            sorted(repr([row[key] for key in keys]) for row in page["results"])
            for page in (answer_to(CLUB + below), restored(below))
        )
        assert new == old
    # The export's verdicts are replaced on import, so compare the season that has none from an older engine.
    winter = "leaderboard/?date_from=2026-01-01&date_to=2026-02-28"
    old, new = (
        sorted((row["player"]["name"], row["net_points"], row["games"]) for row in page["results"])
        for page in (answer_to(CLUB + winter), restored(winter))
    )
    assert new == old != []
