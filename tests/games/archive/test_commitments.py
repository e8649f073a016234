"""E4: a committed wall, from the deal to a case file."""

import hashlib

import pytest
import rfc8785

from games import engine
from games.archive.edit import edit_game
from games.models import Game, Role
from games.transfer.case_files import check_case
from tests.live import open_with, play, whole_hand
from tests.records import act, read
from tests.transfers import download, imported, json_lines, parsed, with_new_checksums

HAND, OTHER = whole_hand(1), whole_hand(2)


def dealt(hand):
    return {"wall": hand["wall"], "dice": hand["dice"], "moves": []}


def states(client, game):
    return [(each["hand"], each["state"], bool(each["salt"])) for each in read(client, game)["commitments"]]


def checked(data):
    return check_case(enumerate(data.splitlines(), 1), engine.Limits())


@pytest.fixture
def game(recorder):
    return open_with(recorder, dealt(HAND))


def test_the_salt_is_shown_when_the_hand_ends_and_anyone_can_check_it(club, recorder, viewer, member, client, game):
    client.force_login(member(club, Role.VIEWER))
    salt = Game.objects.get().commitments[0]["salt"]
    commitment = hashlib.sha256(rfc8785.dumps({"salt": salt, "wall": HAND["wall"], "dice": HAND["dice"]})).hexdigest()
    play(recorder, game, 0, *HAND["moves"][:5])
    watched = client.get(f"/games/{game['id']}/watch/").text
    assert (states(viewer, game), commitment in watched) == ([(0, "playing", False)], True)
    for shown in (watched, str(read(recorder, game)), download(viewer, "clubs/riverside/export/").decode()):
        assert salt not in shown

    play(recorder, game, 5, *HAND["moves"][5:])
    assert read(viewer, game)["commitments"] == [
        {"hand": 0, "hand_id": 0, "commitment": commitment, "salt": salt, "state": "held"}
    ]
    assert "The commitment held" in client.get(f"/games/{game['id']}/hands/1/").text
    assert salt not in str(act(recorder, game, "finish")["record"])

    case = download(viewer, f"games/{game['id']}/case-file/")
    assert [each.state for each in checked(case).game.commitments] == ["held"]
    forged = json_lines(with_new_checksums(parsed(case.replace(salt.encode(), b"0" * 64)), and_digest=True))
    assert [finding.code for finding in checked(forged).findings] == ["wrong_commitment"]


def test_a_replaced_wall_is_marked_and_stays_so_in_an_export(
    club, other_club, recorder, outsider, member, client, game
):
    assert recorder.put(f"/api/v1/games/{game['id']}/hands/0/", dealt(OTHER), format="json").status_code == 200
    assert states(recorder, game) == [(0, "replaced", False), (0, "playing", False)]
    play(recorder, game, 0, *OTHER["moves"])
    act(recorder, game, "finish")
    assert states(recorder, game) == [(0, "replaced", True), (0, "held", True)]
    client.force_login(member(club, Role.VIEWER))
    assert "The wall of hand 1 was replaced" in client.get(f"/games/{game['id']}/").text
    imported(outsider, download(recorder, "clubs/riverside/export/"), club="hilltop")
    assert other_club.games.get().commitments == club.games.get().commitments


def test_dealing_again_is_marked_unless_the_wall_is_the_same(recorder, game):
    for hand, expected in ((HAND, []), (OTHER, [(None, "removed", True)])):
        assert recorder.delete(f"/api/v1/games/{game['id']}/hands/0/").status_code == 200
        act(recorder, game, "hands", dealt(hand), 201)
        assert states(recorder, game) == [*expected, (0, "playing", False)]


def test_a_correction_of_the_wall_is_marked_too(recorder, actor, game):
    play(recorder, game, 0, *HAND["moves"])
    act(recorder, game, "finish")
    other = engine.read_record({"players": list("ABCD"), "hands": [OTHER]}).hands[0]
    edit_game(Game.objects.get(), [engine.ReplaceHand(0, other)], actor, reason="Another wall.")
    assert states(recorder, game) == [(0, "replaced", True)]


def test_voiding_in_mid_hand_shows_the_salt_until_play_goes_on(
    club, other_club, referee, outsider, member, client, game
):
    salt = Game.objects.get().commitments[0]["salt"]
    act(referee, game, "void", {"reason": "The lights went out."})
    assert states(referee, game) == [(0, "voided", True)]
    client.force_login(member(club, Role.VIEWER))
    assert salt in client.get(f"/games/{game['id']}/").text
    imported(outsider, download(referee, "clubs/riverside/export/"), club="hilltop")
    assert other_club.games.get().commitments == []
    act(referee, game, "restore", {"reason": "They came back."})
    assert states(referee, game) == [(0, "playing", False)]
