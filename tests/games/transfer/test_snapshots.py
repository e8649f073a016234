import msgspec
import pytest

from games.archive.contents import content_of
from games.archive.decisions import accept_verdict
from games.archive.players import create_player
from games.archive.settings import update_club
from games.common.problems import Problem
from games.models import Game
from games.transfer.envelope import GameLine
from games.transfer.game_restore import make_ready, restore_lines
from games.transfer.snapshots import GameSnapshot, take_snapshots
from tests.records import PLAYERS, act, correct, record, send, won


@pytest.fixture
def snapshots(club, actor, referee):
    """A game with a history, one that may repeat, and an open one, as they come back from a file."""
    game = send(referee, record(external_id="x"))
    correct(referee, game, record(won(1), external_id="x"))
    act(referee, game, "ranking", {"ranked": False, "reason": "Friendly."})
    act(referee, game, "void", {"reason": "Practice."})
    content = content_of(Game.objects.get())
    accept_verdict(content.revision, content.verdict, "auditor")
    update_club(club, actor, house_rules={"zongyang": {"base_points": 2}})
    send(referee, record(played_at=None))
    act(referee, send(referee, {"players": PLAYERS}), "hands", won(), 201, **{"If-Match": "*"})
    return msgspec.json.decode(msgspec.json.encode(take_snapshots(club.games.order_by("pk"))), type=list[GameSnapshot])


@pytest.fixture
def players(club, other_club, snapshots):
    return {player.public_id: create_player(other_club, player.name, "importer") for player in club.players.all()}


def restore(club, snapshots, players):
    return restore_lines(club, [make_ready(GameLine(each, [], [])) for each in snapshots], players, "importer")


def test_a_restored_game_is_the_same_in_all_but_its_ids(club, other_club, outsider, snapshots, players):
    assert all(result.status == "created" for result in restore(other_club, snapshots, players))

    copies = take_snapshots(other_club.games.order_by("pk"))
    for original, copy in zip(snapshots, copies, strict=True):
        copy.keys.remove(f"origin:{original.id}")
        copy.id = original.id
    text = msgspec.json.encode(copies).decode()
    for exported_id, player in players.items():
        text = text.replace(player.public_id, exported_id)
    assert text == msgspec.json.encode(snapshots).decode()

    derived = ("state", "played_at", "status", "item_mask", "ranked", "standard_rules", "seats__player__name")
    assert set(other_club.games.values_list(*derived)) == set(club.games.values_list(*derived))
    assert send(outsider, record(external_id="x"), 200, club="hilltop")["revision"] == 2


def test_restoring_twice_or_into_the_same_club_adds_nothing(club, other_club, snapshots, players):
    restore(other_club, snapshots, players)
    own_players = {player.public_id: player for player in club.players.all()}
    for target, mapping in ((other_club, players), (club, own_players)):
        assert all(result.status == "existing" for result in restore(target, snapshots, mapping))
    assert Game.objects.count() == 6


def edit_a_tile(game):
    game.revisions[0].record = msgspec.Raw(bytes(game.revisions[0].record).replace(b'"3s"', b'"4s"'))


@pytest.mark.parametrize(
    ("edit", "code"),
    [
        (edit_a_tile, "wrong_digest"),
        (lambda game: game.revisions.pop(0), "broken_chain"),
        (lambda game: game.revisions[-1].verdicts.pop(), "inconsistent_game"),
        (lambda game: setattr(game, "state", "open"), "inconsistent_game"),
        (lambda game: setattr(game, "club_rules", '{"max_pungs": 9}'), "unreadable"),
        (lambda game: setattr(game.events[0], "reason", "\0"), "control_character"),
        (lambda game: setattr(game.revisions[0], "player_ids", ["x"] * 4), "unknown_player"),
        (lambda game: setattr(game.revisions[0].verdicts[0], "verdict", msgspec.Raw(b"{}")), "unreadable_verdict"),
    ],
)
def test_an_edited_snapshot_is_refused(other_club, snapshots, players, edit, code):
    edit(snapshots[0])
    try:
        [refusal] = restore(other_club, snapshots[:1], players)
    except Problem as problem:
        refusal = problem
    assert (refusal.code, other_club.games.count()) == (code, 0)
