from games.archive.players import create_player
from games.archive.settings import update_club
from replays.audits.schedule import schedule_of
from replays.audits.scope import scope_of
from replays.jobs.runner import run_here
from tests.records import won
from tests.replays.audits.helpers import judged_by_an_older_engine
from tests.replays.web.records import store

AUDITS = "/clubs/riverside/audits/"
WHAT_IF = "/clubs/riverside/what-if/zongyang/"


def test_a_changed_verdict_is_found_and_accepted(client, club):
    judged_by_an_older_engine(store(club, hands=[won()]))
    page = client.post(AUDITS)["Location"]
    run_here(club.jobs.get())
    assert "Accept the new verdict" in client.get(page).text
    assert "Accepted by owner1" in client.post(page + "apply/", follow=True).text


def test_the_what_if_form_sends_only_the_entries_that_were_changed(client, club, actor):
    own = {"points": {"straight": 20, "hard": 5}, "excludes": {"straight": ["concealed"]}}
    update_club(club, actor, house_rules={"zongyang": own})
    form = client.get(WHAT_IF).context["form"]
    assert "winner_deals" not in form.fields
    sent = {field.name: field.value() for field in form if field.value() is not None}
    client.post(WHAT_IF, sent | {"points-straight": 8, "excludes-0-when": "", "excludes-0-drop": ""})
    assert scope_of(club.jobs.get()).rules == {"points": {"straight": 8}, "excludes": {"straight": []}}


def test_a_what_ifs_players_come_a_page_at_a_time_and_namesakes_are_numbered(client, club, settings):
    settings.PAGE_SIZE = 3
    store(club, hands=[won()])
    for player in club.players.all():
        create_player(club, player.name, "test")
    form = client.get(WHAT_IF).context["form"]
    sent = {field.name: field.value() for field in form if field.value() is not None}
    page = client.post(WHAT_IF, sent | {"base_points": 2})["Location"]
    run_here(club.jobs.get())
    first, last = client.get(page).text, client.get(page, {"page": 2}).text
    assert (first.count("(1)</th>"), 'rel="next" href="?page=2"' in first) == (3, True)
    assert (last.count("(1)</th>"), 'rel="next"' in last) == (1, False)


def test_a_waiting_audit_says_that_no_worker_runs_and_can_be_cancelled(client):
    page = client.post(AUDITS)["Location"]
    assert "No background worker" in client.get(page).text
    ended = client.post(page + "cancel/", follow=True)
    assert (ended.context["job"].status, "data-live" in ended.text) == ("cancelled", False)


def test_the_nightly_audit_is_scheduled(client, club):
    client.post(AUDITS + "schedule/", {"enabled": "on", "hour": 0})
    assert (schedule_of(club).enabled, schedule_of(club).hour) == (True, 0)
