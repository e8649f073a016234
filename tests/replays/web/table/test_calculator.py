import pytest

from tests.replays.web.records import SCRIPT, SIX_POINTS

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({}, 'class="points">6<'),
        ({"rule_max_points": "4"}, "Total, cut to the cap"),
        ({"rule_minimum_points": "7"}, "#rule-H7"),
        ({"winning_tile": ""}, "The hand wins now, for 6."),
        ({"indicator": ""}, "Choose the indicator."),
        ({"tiles": "234m567m345p678p99p1s"}, "This hand is not possible"),
        ({"tiles": "234m567m345p678s99p", "winning_tile": "9p"}, "#rule-H5"),
        ({"tiles": "234m567m345p678s9p"}, "complete the shape but do not win"),
        ({"heavenly": "true", "seat": "1"}, "#rule-P6"),
        ({"claim": "6"}, "notice success"),
        ({"rule_points": '{"hard": 5}'}, 'class="points">10<'),
        ({"rule_own_items": '{"a, b": 4}', "declared": '["a, b"]'}, 'class="points">10<'),
        ({"side_stakes": "1,0,0,2"}, "+23"),
    ],
)
def test_the_address_is_judged_by_the_engine(client, changes, words):
    assert words in client.get("/calculator/result/", SIX_POINTS | changes).text


@pytest.mark.parametrize(
    "changes",
    [
        {"tiles": SCRIPT},
        {"tiles": "5z"},
        {"tiles": "1m" * 2000},
        {"indicator": "1m2m"},
        {"melds": "chow:1m"},
        {"melds": "pung"},
        {"chain": "-1"},
        {"bonus_tiles": "9" * 5000},
        {"seat": "4"},
        {"streak": "1e3"},
        {"claim": "many"},
        {"heavenly": "1"},
        {"rule_max_pung": "2"},
        {"rule_own_items": "[" * 5000},
        {"declared": '["unknown"]'},
        {"side_stakes": "1,2"},
        {"side_stakes": "1,x,0,0"},
        {"variant": "hongzhong"},
    ],
)
def test_an_address_that_cannot_be_read_says_so_on_a_working_page(client, changes):
    page = client.get("/calculator/", SIX_POINTS | changes).text
    assert "This hand cannot be read" in page
    assert "data-pick" in page
    assert SCRIPT not in page


def test_typed_tiles_keep_their_order(client):
    assert client.get("/calculator/tiles/", {"text": "中 九八万,幺鸡"}).json() == {"tiles": ["C", "9m", "8m", "1s"]}
    assert "5z" in client.get("/calculator/tiles/", {"text": "5z"}).json()["fault"]


def test_the_tab_of_the_other_variant_has_the_clubs_rules(client, club, member):
    club.house_rules = {"hongzhong": {"horses_without_wild": 2}}
    club.save()
    client.force_login(member(club, "viewer"))
    assert 'href="/calculator/?variant=hongzhong&amp;rule_horses_without_wild=2"' in client.get("/calculator/").text
