import pytest

from games.models import Change, Season
from tests.games.api.helpers import CLUB, bearing, refusal
from tests.races import race

SEASONS = f"{CLUB}/seasons/"
SPRING = {"name": "Spring", "starts_on": "2026-03-01", "ends_on": "2026-05-31"}


def test_a_season_from_start_to_end(owner):
    made = owner.post(SEASONS, SPRING).json()
    assert made == SPRING | {"id": made["id"], "house_rules": {}, "min_games": 0, "min_evidence": "totals"}
    url = f"{SEASONS}{made['id']}/"
    change = {"ends_on": "2026-06-30", "min_evidence": "reported", "house_rules": {"zongyang": {"max_pungs": 2}}}
    assert owner.patch(url, change).json() == owner.get(url).json() == made | change
    assert owner.delete(url).status_code == 204
    assert owner.get(url).status_code == 404
    logged = Change.objects.order_by("number").values_list("kind", "action", "subject")
    assert list(logged) == [("season", action, made["id"]) for action in ("created", "updated", "deleted")]


@pytest.mark.parametrize(
    ("starts_on", "ends_on", "status"),
    [
        ("2026-05-31", "2026-08-31", 409),
        ("2026-01-01", "2026-03-01", 409),
        ("2026-04-01", "2026-04-01", 409),
        ("2026-01-01", "2026-12-31", 409),
        ("2026-06-01", "2026-06-01", 201),
        ("2026-01-01", "2026-02-28", 201),
    ],
)
def test_seasons_may_touch_but_not_overlap(owner, starts_on, ends_on, status):
    owner.post(SEASONS, SPRING)
    assert owner.post(SEASONS, {"name": "Other", "starts_on": starts_on, "ends_on": ends_on}).status_code == status


def test_a_change_cannot_cause_an_overlap_or_a_second_name(owner, outsider):
    spring = owner.post(SEASONS, SPRING).json()["id"]
    summer = owner.post(SEASONS, {"name": "Summer", "starts_on": "2026-06-01", "ends_on": "2026-08-31"}).json()["id"]
    overlap = owner.patch(f"{SEASONS}{spring}/", {"ends_on": "2026-06-01"})
    assert refusal(overlap) == (409, "seasons_overlap", "/ends_on")
    assert overlap.json()["season"] == summer
    assert refusal(owner.patch(f"{SEASONS}{spring}/", {"name": "Summer"})) == (409, "season_name_taken", "/name")
    assert outsider.post("/api/v1/clubs/hilltop/seasons/", SPRING).status_code == 201


@pytest.mark.parametrize(
    "change",
    [{"ends_on": "2026-02-28"}, {"ends_on": "9999-12-31"}, {"min_games": 10**30}, {"min_evidence": "hearsay"}],
)
def test_bad_values_are_refused(owner, change):
    status, _, pointer = refusal(owner.post(SEASONS, SPRING | change))
    assert (status, pointer) == (400, "/" + next(iter(change)))


@pytest.mark.django_db(transaction=True)
def test_of_overlapping_seasons_made_at_once_one_wins(owner):
    bodies = [SPRING | {"name": f"Spring {day}", "starts_on": f"2026-03-0{day}"} for day in range(1, 5)]
    answers = race(*(lambda body=body: bearing(owner.secret).post(SEASONS, body) for body in bodies))
    assert sorted(answer.status_code for answer in answers) == [201, 409, 409, 409]
    assert Season.objects.count() == 1
