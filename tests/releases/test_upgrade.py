"""A database written by a release migrates, gives the same answers, and can be worked on."""

import io
import json
import re

import pytest
from django.core.management import call_command
from django.test import Client

from config.celery import app
from games import engine
from games.models import Club, Dispute, Game, Revision
from replays.jobs.runner import run_here
from replays.models.audits import Finding
from replays.models.jobs import Job
from replays.standings.upkeep import bring_up_to_date
from tests.records import answer, won
from tests.releases.contents import content
from tests.releases.pinned import CLUB, assert_none, losses

pytestmark = pytest.mark.database

SIGNED = r"[^+-]*([+-]\d+)"
SAME_EIGHT = "".join(rf"[^+-]*\{group}\b" for group in range(1, 9))
# When and how often the standings were written, which says nothing of what they are.
BOOKKEEPING = "freshness"
CLUB_PAGES = "leaderboard/ adjustments/ players/ meets/ settings/ seasons/ disputes/ audits/ members/ tokens/ uploads/"
JOB_PAGES = {"audit": "audits", "import": "uploads"}
# Answers that were changed on purpose, and how many of each kind the fixture has.
NEEDS_AFTER_ID = r"/changes/\?after=60 answered 200, and answers 400$"
# A game's tag was only its version.
LONGER_TAG = r"""/etag was '"(\d+)"', and is '"\1-"""
# Findings name players, not seats.
NAMES_THE_PLAYER = r"/Explanation was 'Seat South (.*)', and is 'Simulated B \1'$"
# Spreadsheets tell namesakes apart.
NUMBERED = r"/export/\?format=csv.* was '张伟', and is '张伟 \(1\)'$"
# A date range is current once a worker has fitted its ratings.
UNFITTED = r"/leaderboard/\?date_from.* /freshness/is_current was True, and is False$"
# Release 1.1's uncertainty was too narrow, and the harbour has games of other sizes, which now weigh as four seats do.
REFITTED = r"(/[Rr]ating[_ ]uncertainty|/harbour/leaderboard/ .*/(mean_place|rating)) was [-'\d.]+, and is [-'\d.]+$"
INTENDED = {
    "1.0": {
        # An export says which rules rank a game in `ranked_rules`.
        r"/game/club_rules was .* and is None$": 43,
        # Undated games gain the key by which they are recognised.
        r"/game/keys had (0 entries, and has 1|1 entries, and has 2)$": 8,
        NEEDS_AFTER_ID: 1,
        LONGER_TAG: 23,
        # Only the arithmetic of a hand with no tiles can be checked.
        r"/explain/ /result was 'right', and is 'unchecked'$": 2,
        # In spreadsheets, void and open games are not ranked, and an undated game has no time.
        r"/export/\?format=.*/Ranked was 'TRUE', and is 'FALSE'$": 6,
        r"/export/\?format=.*/Played at was .* and is ''$": 6,
        # Findings give the same eight payments, now with the players' names.
        r"/findings/\?format=csv.*/Explanation was" + SIGNED * 8 + ".*, and is" + SAME_EIGHT: 4,
        NAMES_THE_PLAYER: 1,
        NUMBERED: 18,
        UNFITTED: 1,
    },
    "1.1": {
        # An export says which rules rank a game in `ranked_rules`.
        r"/game/club_rules was .* and is None$": 43,
        # A penalty on a void game is detached from it.
        r"/(adjustments|results)/0/game was '\w+', and is None$": 3,
        # Undated games gain the key by which they are recognised.
        r"/game/keys had 0 entries, and has 1$": 4,
        NEEDS_AFTER_ID: 1,
        LONGER_TAG: 39,
        # Ratings are back once workers have rebuilt the standings, as the next test shows.
        r"/(leaderboard|statistics)/.*/[Rr]ating([_ ]uncertainty)? was .*, and is (None|'')$": 116,
        # Open games are sealed.
        r"/sealed was False, and is True$": 3,
        NAMES_THE_PLAYER: 1,
        NUMBERED: 18,
        UNFITTED: 1,
        r"/findings/\?format=csv.*/Explanation was" + SIGNED * 8 + ".*, and is" + SAME_EIGHT: 4,
        # Every dispute on a hand shows all the rulings that are in force on it.
        r"/disputes/\w+/ /in_force had [01] entries, and has 2$": 7,
    },
}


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


def stored(release, *parts):
    found = [each for each in release.answers["stored"] if any(part in each["path"] for part in parts)]
    assert found
    return found


def run(*arguments):
    output = io.StringIO()
    call_command(*arguments, stdout=output, stderr=io.StringIO())
    return output.getvalue()


def test_every_answer_is_the_same(release, call):
    found = list(differences(call, release.answers["stored"]))
    for pattern, count in INTENDED[release.name].items():
        intended = [each for each in found if re.search(pattern, each)]
        assert len(intended) == count, pattern
        found = [each for each in found if each not in intended]
    assert_none(found)


def test_what_is_derived_again_is_the_same(release, call):
    asked = stored(release, "/leaderboard/", "/statistics/", CLUB + "games/")
    for club in Club.objects.all():
        run("reindex", club.slug)
        run("rebuildstandings", club.slug)
    for each in stored(release, "/leaderboard/?date_from"):  # Asking has a worker fit the range's ratings.
        call(each["path"], each["body"], each["caller"], each["headers"])
    bring_up_to_date(Club.objects.get(slug="riverside"))
    assert_none(each for each in differences(call, asked, [BOOKKEEPING]) if not re.search(REFITTED, each))


def test_the_pages_show_all_that_is_stored(release, upgraded):
    browser = Client()
    browser.cookies["sessionid"] = release.known["session"]
    assert browser.get("/api/v1/me/").json()["username"] == "laozhang"
    addresses = [*release.known.get("links", ())]
    for club in Club.objects.filter(memberships__user__username="laozhang"):
        addresses += [f"/clubs/{club.slug}/{page}" for page in ("", *CLUB_PAGES.split())]
        for game in club.games.all():
            addresses += [f"/games/{game.public_id}/", f"/games/{game.public_id}/history/"]
        for job in Job.objects.filter(club=club, kind__in=JOB_PAGES):
            addresses += [f"/clubs/{club.slug}/{JOB_PAGES[job.kind]}/{job.public_id}/"]
    addresses += [f"/disputes/{dispute.public_id}/" for dispute in Dispute.objects.all()]
    assert [address for address in addresses if browser.get(address, follow=True).status_code != 200] == []


def test_a_password_and_an_invitation_still_work(release, call):
    sign_in = {"username": "laozhang", "password": release.known["password"]}
    assert Client().post("/api/v1/session/", sign_in, "application/json").status_code == 200
    newcomer = {"secret": release.known["invitation"], "username": "xiaoli", "password": release.known["password"]}
    assert call("/api/v1/invitations/accept/", json.dumps(newcomer), None).status_code < 300
    assert sorted(each["role"] for each in call(CLUB + "members/").json()["results"]) == ["owner", "recorder"]


def test_a_retry_gets_the_answer_that_was_stored(release, call):
    before = call(CLUB + "changes/?page_size=200").json()
    assert_none(differences(call, release.answers["retried"]))
    assert call(CLUB + "changes/?page_size=200").json() == before


def test_a_record_sent_again_finds_its_game(release, call):
    for game_id, record in release.known["sent"].items():
        assert answer(call(CLUB + "games/", record), 200)["id"] == game_id


def test_a_file_of_undated_games_adds_nothing_the_second_time(release, upgraded, tmp_path):
    path = tmp_path / "paper.jsonl"
    path.write_text(release.known["undated_file"])
    before, output = Game.objects.count(), io.StringIO()
    with pytest.raises(SystemExit):
        call_command("importgames", "riverside", str(path), "--json", stdout=output, stderr=io.StringIO())
    assert output.getvalue().count('"existing"') >= 2
    assert Game.objects.count() == before


def test_the_readme_game_is_archived_as_before(release, call):
    game_id = next(key for key, record in release.known["sent"].items() if record == release.known["readme_game"])
    old = release.answer_to(f"/api/v1/games/{game_id}/")
    token = json.loads(run("createclub", "hilltop", "--json"))["token"]
    headers = {"Authorization": f"Bearer {token}"}
    new = answer(call("/api/v1/clubs/hilltop/games/", release.known["readme_game"], None, headers), 201)
    assert_none(losses({key: old[key] for key in ("digest", "revision", "verdict")}, new))
    assert new["record"] == old["record"]
    assert (new["verdict"]["status"], new["verdict"]["totals"]) == ("score_mismatch", [2, 16, -9, -9])


def test_unfinished_business_can_be_finished(release, call):
    game, ids = f"/api/v1/games/{release.known['open_game']}/", release.known["ids"]
    answer(call(game + "hands/", json.dumps(won(2))), 201)
    assert [hand["winner"] for hand in answer(call(game + "finish/", ""), 200)["verdict"]["hands"]] == [1, 2]

    ruling = json.dumps({"outcome": "corrected", "reason": "West won.", "replaces_earlier": False})
    dispute = answer(call(f"/api/v1/disputes/{release.known['open_dispute']}/ruling/", ruling), 200)
    corrected = call(f"/api/v1/games/{dispute['game']}/").json()
    assert (corrected["revision"], corrected["verdict"]["hands"][0]["winner"]) == (3, 2)

    # A verdict that another version of the engine proposed is refused, and a new audit offers it again.
    applied = call(f"{CLUB}audits/{ids['audit_id']}/findings/{ids['finding_id']}/apply/", "")
    if release.answer_to(f"/api/v1/games/{ids['game_id']}/")["verdict"]["engine"] != engine.VERSION:
        assert answer(applied, 409)["code"] == "outdated_finding"
        audit = run_here(Job.objects.get(public_id=answer(call(CLUB + "audits/", "{}"), 202)["id"]))
        again = audit.findings.exclude(proposal="").get(game=Finding.objects.get(public_id=ids["finding_id"]).game)
        applied = call(f"{CLUB}audits/{audit.public_id}/findings/{again.public_id}/apply/", "")
    assert answer(applied, 200)["resolution"] == "applied"

    answer(call(f"{CLUB}players/{release.known['merged_player']}/unmerge/", ""), 200)
    assert len(call(f"{CLUB}games/?player={release.known['merged_player']}").json()["results"]) == 1


def test_jobs_that_were_queued_or_half_done_finish(release, call):
    app.loader.import_default_modules()
    for path, job_id in release.known["unfinished_jobs"].items():
        for _ in range(10):
            app.tasks["replays.work_on_job"](job_id, "00000000-0000-0000-0000-000000000000")
        assert call(path, caller="teahouse").json()["status"] == "done"
    assert_none(differences(call, release.answers["finished"], ["started_at", "finished_at"]))


def test_the_export_restores_the_same_club(release, call, tmp_path):
    path = tmp_path / "riverside.jsonl"
    path.write_bytes(release.unpacked("export.jsonl"))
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
            for page in (release.answer_to(CLUB + below), restored(below))
        )
        assert new == old
    # The export's verdicts are replaced on import, so compare the season that has none from an older engine.
    winter = "leaderboard/?date_from=2026-01-01&date_to=2026-02-28"
    old, new = (
        sorted((row["player"]["name"], row["net_points"], row["games"]) for row in page["results"])
        for page in (release.answer_to(CLUB + winter), restored(winter))
    )
    assert new == old != []
