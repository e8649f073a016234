import jsonpatch
import msgspec
import pytest

from games.common.problems import BadRequest
from games.models import Game
from games.transfer.checks import check_disputes, check_snapshot
from games.transfer.envelope import GameLine
from games.transfer.game_restore import make_ready
from games.transfer.snapshots import DisputeSnapshot, take_dispute_snapshots, take_snapshots
from tests.games.disputes.helpers import dispute, history, look, rule, step
from tests.transfers import download, imported


@pytest.fixture
def written(viewer, referee, game, opened):
    """Two disputes with every kind of event between them, as JSON."""
    second = dispute(viewer, game, hand=1)
    step(viewer, opened, "comments", 201, text="看照片。")
    rule(referee, opened, "corrected")
    step(viewer, opened, "reopen", reason="And a penalty.")
    rule(referee, opened, "adjusted", points=[-5, 0, 0, 0], replaces_earlier=False)
    step(viewer, second, "refresh")
    step(viewer, second, "withdraw")
    (snapshots,) = take_dispute_snapshots(Game.objects.all()).values()
    return msgspec.json.decode(msgspec.json.encode(snapshots))


def snapshots_in(written):
    return msgspec.json.decode(msgspec.json.encode(written), type=list[DisputeSnapshot])


def test_disputes_come_back_whole_in_another_club(club, other_club, viewer, outsider, written):
    imported(outsider, download(viewer, "clubs/riverside/export/"), club="hilltop")

    def told(client, club):
        disputes = [{"id": each.public_id} for each in club.disputes.order_by("pk")]
        text = str([(look(client, each), history(client, each)) for each in disputes])
        for rows in (club.disputes, club.games, club.adjustments, club.players):
            for place, row in enumerate(rows.order_by("pk")):
                text = text.replace(row.public_id, str(place))
        return text

    assert told(outsider, other_club) == told(viewer, club)
    assert other_club.games.get().revisions.count() == 2
    assert other_club.changes.filter(kind="dispute", action="imported").count() == 2


def test_any_number_of_disputes_takes_three_queries(written, django_assert_num_queries):
    games = list(Game.objects.all())
    with django_assert_num_queries(3):
        take_dispute_snapshots(games)


FORGERIES = [
    ("0/assessment/verdict/points", 9, "wrong_assessment"),
    ("0/assessment/digest", "0" * 64, "wrong_assessment"),
    ("0/assessment/revision", 3, "wrong_assessment"),
    ("0/assessment/hand", 7, "wrong_assessment"),
    ("0/assessment/move", 0, "wrong_assessment"),
    ("0/assessment/proposal/hand/showdown/seat", 2, "wrong_assessment"),
    ("0/assessment/proposal/hand/showdown/indicator", "0x", "wrong_assessment"),
    ("0/assessment/proposal/verdict/points", 1, "wrong_assessment"),
    ("0/assessment/proposal/effect/change/0", 0, "wrong_assessment"),
    ("0/assessment/verdict/items/0/reason/code", "no.such.text", "unreadable_dispute"),
    ("0/assessment", None, "unreadable_dispute"),
    ("0/kind", "commented", "impossible_history"),
    ("1/kind", "withdrawn", "impossible_history"),
    ("1/text", "a\0b", "control_character"),
    ("1/created_at", "0001-01-01T00:00:00+08:00", "invalid_time"),
    ("2/text", "Another reason.", "wrong_ruling"),
    ("2/ruling/outcome", "stands", "wrong_ruling"),
    ("2/ruling/effect/change/1", 500, "wrong_ruling"),
    ("4/ruling/revision", 1, "wrong_ruling"),
]


def test_an_edited_history_is_refused(written):
    revisions = check_snapshot(take_snapshots(Game.objects.all())[0])
    for path, value, code in FORGERIES:
        edited = jsonpatch.apply_patch(written, [{"op": "replace", "path": f"/0/events/{path}", "value": value}])
        with pytest.raises(BadRequest) as refused:
            check_disputes(snapshots_in(edited), revisions)
        assert (refused.value.code, refused.value.errors[0].pointer[:10]) == (code, "/0/events/"), path


def test_one_bad_dispute_keeps_all_of_the_games_out(written):
    written[1]["events"].reverse()
    with pytest.raises(BadRequest):
        make_ready(GameLine(*take_snapshots(Game.objects.all()), [], snapshots_in(written)))
