import pytest

from games.models import Change, Club
from tests.games.api.helpers import API, CLUB, refusal, signed_in


def test_an_owner_makes_another_club_which_is_private(club, member):
    client = signed_in(member(club, "owner"))
    made = client.post(f"{API}/clubs/", {"slug": "east-gate", "name": " 东门 "}).json()
    assert (made["name"], made["role"], made["is_public"], made["time_zone"]) == (
        "东门",
        "owner",
        False,
        "Asia/Shanghai",
    )
    assert client.get(f"{API}/clubs/east-gate/").json() == made
    assert refusal(client.post(f"{API}/clubs/", {"slug": "east-gate", "name": "x"})) == (409, "slug_taken", "/slug")


def test_other_users_make_clubs_only_where_the_server_allows(club, member, settings):
    client, body = signed_in(member(club, "referee")), {"slug": "mine", "name": "Mine"}
    assert refusal(client.post(f"{API}/clubs/", body)) == (403, "cannot_create_club")
    settings.ANYONE_CREATES_CLUBS = True
    assert client.post(f"{API}/clubs/", body).status_code == 201


@pytest.mark.parametrize("slug", ["", "Has Space", "东门", "a/b", "a\n", "x" * 51])
def test_a_slug_must_fit_in_a_path(club, member, slug):
    response = signed_in(member(club, "owner")).post(f"{API}/clubs/", {"slug": slug, "name": "x"})
    assert refusal(response) == (400, "invalid_slug", "/slug")


def test_the_list_holds_the_callers_clubs_and_the_public_ones(viewer, anonymous, public_club, other_club):
    def listed(client):
        return [(club["slug"], club["role"]) for club in client.get(f"{API}/clubs/").json()["results"]]

    assert listed(viewer) == [("riverside", "viewer"), ("teahouse", None)]
    assert listed(anonymous) == [("teahouse", None)]


def test_house_rules_are_replaced_one_variant_at_a_time(owner):
    def amend(rules):
        return owner.patch(f"{CLUB}/", {"house_rules": rules}).json()["house_rules"]

    amend({"zongyang": {"max_pungs": 2}})
    assert amend({"hongzhong": {"horses": 2}}) == {"zongyang": {"max_pungs": 2}, "hongzhong": {"horses": 2}}
    assert amend({"zongyang": {}}) == {"hongzhong": {"horses": 2}}


@pytest.mark.parametrize(
    ("change", "pointer"),
    [
        ({"time_zone": "Beijing"}, "/time_zone"),
        ({"time_zone": "../../etc/passwd"}, "/time_zone"),
        ({"name": "a\0b"}, "/name"),
        ({"name": "x" * 101}, "/name"),
        ({"slug": "other"}, "/slug"),
        ({"house_rules": {"riichi": {}}}, "/house_rules"),
        ({"house_rules": {"zongyang": 2}}, "/house_rules/zongyang"),
        ({"house_rules": {"zongyang": None}}, "/house_rules/zongyang"),
        ({"house_rules": {"zongyang": {"max_pung": 1}}}, "/house_rules/zongyang/max_pung"),
    ],
)
def test_a_bad_setting_changes_nothing(owner, change, pointer):
    status, _, at = refusal(owner.patch(f"{CLUB}/", {"is_public": True, **change}))
    assert (status, at) == (400, pointer)
    assert not Club.objects.get().is_public


@pytest.mark.parametrize("flat", [{"max_pungs": 2}, {"variant": "hongzhong", "horses": 2}, {"points": {"win": 2}}])
def test_house_rules_sent_flat_are_shown_where_they_go(owner, flat):
    season = {"name": "Spring", "starts_on": "2026-03-01", "ends_on": "2026-05-31"}
    for response in (
        owner.patch(f"{CLUB}/", {"house_rules": flat}),
        owner.post(f"{CLUB}/seasons/", {**season, "house_rules": flat}),
    ):
        assert refusal(response) == (400, "unknown_variant", "/house_rules")
        assert '{"zongyang": {"max_pungs": 2}}' in response.json()["detail"]


def test_only_a_real_change_is_logged(owner):
    for change in ({"name": "Renamed"}, {"name": "Renamed"}, {"time_zone": "Europe/London"}, {}):
        assert owner.patch(f"{CLUB}/", change).status_code == 200
    assert list(Change.objects.values_list("kind", "author")) == [("club", "owner")] * 2
