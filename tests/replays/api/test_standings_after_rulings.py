import pytest

from replays.standings.upkeep import bring_up_to_date
from tests.games.disputes.helpers import dispute, rule
from tests.records import PLAYERS, answer, record, send, won


@pytest.mark.parametrize(
    ("outcome", "terms", "expected"),
    [
        ("stands", {}, [51, -17, -17, -17]),
        ("corrected", {}, [-17, 51, -17, -17]),
        ("voided", {}, []),
        ("adjusted", {"points": [-9, 3, 0, 0]}, [42, -14, -17, -17]),
    ],
)
def test_the_leaderboard_follows_a_ruling(club, viewer, referee, outcome, terms, expected):
    opened = dispute(viewer, send(referee, record(won(0))), correction=won(1))
    bring_up_to_date(club)
    rule(referee, opened, outcome, **terms)
    bring_up_to_date(club)
    rows = answer(viewer.get("/api/v1/clubs/riverside/leaderboard/"), 200)["results"]
    assert {row["player"]["name"]: row["net_points"] for row in rows} == dict(zip(PLAYERS, expected, strict=False))
