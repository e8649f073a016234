import pytest

from games import engine
from replays.jobs.runner import run_here
from tests.records import won
from tests.replays.web.records import store

CLUB = "/clubs/riverside/"


def edit(client, path, changes=()):
    """Send the form as it is shown, with these changes."""
    shown = {field.name: field.value() for field in client.get(CLUB + path).context["form"]} | dict(changes)
    return client.post(CLUB + path, {name: value for name, value in shown.items() if value is not None})


@pytest.mark.parametrize("variant", engine.VARIANTS)
def test_saving_an_untouched_form_states_no_rule(client, club, variant):
    assert edit(client, f"rules/{variant}/").status_code == 302
    club.refresh_from_db()
    assert club.house_rules == {}


def test_every_type_of_rule_is_saved_kept_and_reset(client, club):
    changes = {"max_points": 50, "dealer_bonus": False, "chain_scales": "both", "points-hard": 4}
    changes |= {"wild_discard_points-2": 20, "excludes-0-when": "full_flush"}
    assert "Choose both items" in edit(client, "rules/zongyang/", changes).text
    edit(client, "rules/zongyang/", changes | {"excludes-0-drop": "nine_tiles"})
    edit(client, "rules/zongyang/")
    club.refresh_from_db()
    assert club.house_rules["zongyang"] == {
        "max_points": 50,
        "dealer_bonus": False,
        "chain_scales": "both",
        "points": {"hard": 4},
        "wild_discard_points": [10, 20, 90, 200],
        "excludes": {"full_flush": ["nine_tiles"]},
    }
    edit(client, "rules/zongyang/", {"reset": ""})
    club.refresh_from_db()
    assert club.house_rules == {}


def test_a_season_states_only_what_differs_from_the_club(client, club):
    edit(client, "rules/zongyang/", {"max_points": 50, "max_pungs": 2})
    edit(client, "seasons/new/", {"name": "Spring", "starts_on": "2026-03-01", "ends_on": "2026-05-31"})
    edit(client, f"seasons/{club.seasons.get().public_id}/rules/zongyang/", {"max_points": None})
    assert club.seasons.get().house_rules == {"zongyang": {"max_points": None}}


def test_a_what_if_tries_the_changed_rules(client, club):
    store(club, hands=[won()])
    assert "at least one house rule" in edit(client, "what-if/zongyang/").text
    page = edit(client, "what-if/zongyang/", {"base_points": 2})["Location"]
    run_here(club.jobs.get())
    report = client.get(page).context
    assert (report["rules"], report["found"]) == ([("Base points", "2")], 1)


def test_the_link_to_the_rules_opens_at_the_variants_chapter(client, club):
    assert 'href="/rules/#hongzhong"' in client.get(f"/clubs/{club.slug}/rules/hongzhong/").text
    assert 'id="hongzhong"' in client.get("/rules/").text
