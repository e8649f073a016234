import pytest

from games import engine
from games.clubs.access import Actor
from tests.edits import correct_game
from tests.replays.web.records import NAMES, SCRIPT, SIX_POINTS, played_hand, store


def test_a_seat_is_sent_only_what_it_could_see(client, public_club):
    game = store(public_club, hands=[played_hand()])
    frames = client.get(f"/games/{game.public_id}/hands/1/?seat=2").context["frames"]
    assert [seat["tiles"] is not None for seat in frames[10]["seats"]] == [False, False, True, False]


def test_a_replay_holds_no_metadata_and_no_markup_from_the_record(client, public_club):
    hand = played_hand() | {"metadata": {"note": "members only"}}
    hand["moves"] = [move | {"metadata": {"note": "members only"}} for move in hand["moves"]]
    page = client.get(f"/games/{store(public_club, hands=[hand]).public_id}/hands/1/").text
    assert ("members only" in page, SCRIPT in page, "&lt;script&gt;" in page) == (False, False, True)


@pytest.mark.parametrize(
    "path", ["0/", "2/", "1/?seat=4", "1/?seat=²", "1/?revision=0", "1/?revision=2", "1/hints/", "1/hints/?move=999"]
)
def test_what_the_game_does_not_have_is_not_found(client, public_club, path):
    game = store(public_club, hands=[played_hand()])
    assert client.get(f"/games/{game.public_id}/hands/{path}").status_code == 404


@pytest.mark.parametrize(
    ("hand", "words"),
    [
        ({"exhausted": True}, "nobody won"),
        ({"winner": 0, "claim": {"deltas": [6, -1, -2, -3]}}, "Points only"),
        ({"showdown": SIX_POINTS | {"seat": 0, "tiles": "234m567m345s678p99p"}}, "#rule-H5"),
        ({"showdown": SIX_POINTS | {"seat": 0}, "claim": {"points": 3}}, "What may explain the difference"),
        (played_hand() | {"moves": []}, "The log stops early"),
        (played_hand() | {"dealer": 2}, "#rule-S3"),
    ],
)
def test_every_kind_of_ending_is_shown(client, public_club, hand, words):
    assert words in client.get(f"/games/{store(public_club, hands=[hand]).public_id}/hands/1/").text


def test_an_earlier_revision_is_shown_as_it_was(client, public_club):
    game = store(public_club, hands=[{"exhausted": True}])
    corrected = engine.read_record({"players": NAMES, "hands": [{"winner": 0, "claim": {"points": 5}}]})
    correct_game(game, corrected, Actor.operator(), reason="East had won.")
    old, new = (client.get(f"/games/{game.public_id}/hands/1/{query}").text for query in ("?revision=1", ""))
    assert ("nobody won" in old, "has since been corrected" in old, "nobody won" in new) == (True, True, False)


def test_an_old_revision_leads_back_to_that_revision_of_the_game(client, public_club):
    game = store(public_club, hands=[{"showdown": SIX_POINTS | {"seat": 1}}])
    corrected = engine.read_record({"players": NAMES, "hands": [{"showdown": SIX_POINTS | {"seat": 2}}]})
    correct_game(game, corrected, Actor.operator(), reason="West won.")
    way_back = f'href="/games/{game.public_id}/?revision=1"'
    pages = [client.get(f"/games/{game.public_id}/hands/1/?revision={number}").text for number in (1, 2)]
    assert [way_back in page for page in pages] == [True, False]
