from collections import Counter
from random import Random

import pytest

from games import engine
from tests.effort import how_many
from tests.games.engine import brute_force
from tests.games.engine.helpers import items, score
from tests.games.engine.random_hands import random_request


def outcome(request):
    scored = engine.score(engine.read_score_request(request))
    return scored.points if scored.valid else scored.error.code


@pytest.mark.parametrize(("wilds", "hands"), list(enumerate(how_many([150, 80, 12, 2, 1], [400, 400, 60, 6, 1]))))
def test_agrees_with_trying_every_kind_for_every_wild(wilds, hands):
    rng = Random(wilds)
    for _ in range(hands):
        request = random_request(rng, wilds)
        assert outcome(request) == brute_force.best(request), request


def test_swapping_suits_changes_no_score():
    rng = Random(5)
    for _ in range(how_many(150, 500)):
        request = random_request(rng, rng.randint(0, 4))
        swap = str.maketrans("mps", "".join(rng.sample("mps", 3)))
        swapped = request | {
            **{key: request[key].translate(swap) for key in request.keys() & {"indicator", "wild", "winning_tile"}},
            "tiles": [tile.translate(swap) for tile in request["tiles"]],
            "melds": [meld | {"tile": meld["tile"].translate(swap)} for meld in request["melds"]],
        }
        assert outcome(swapped) == outcome(request), request


def test_a_reading_holds_the_hand_in_real_sets_whatever_the_order_of_its_tiles():
    rng, readings = Random(6), 0
    for _ in range(hands := how_many(250, 1000)):
        request = random_request(rng, rng.randint(0, 4))
        scored = engine.score(engine.read_score_request(request))
        assert scored == engine.score(engine.read_score_request(request | {"tiles": request["tiles"][::-1]}))
        if not scored.valid:
            continue
        readings += 1
        concealed = scored.reading.groups[: len(scored.reading.groups) - len(request["melds"])]
        assert Counter(tile for group in concealed for tile in group.tiles) == Counter(request["tiles"])
        for group in scored.reading.groups:
            for tile, kind in zip(group.tiles, group.read_as, strict=True):
                assert kind == tile or (tile == scored.wild and kind != "F") or (tile, kind) == ("C", scored.wild)
            if group.type == "run":
                first = group.read_as[0]
                assert group.read_as == [f"{int(first[0]) + step}{first[1]}" for step in range(3)]
            elif group.type != "loose":
                assert len(set(group.read_as)) == 1
        if {"any_tile_wait", "direct_call"} & items(scored).keys():
            assert [request["winning_tile"], scored.wild] in [group.tiles for group in concealed]
    assert readings > 0.4 * hands


def test_a_reading_can_avoid_an_item_that_drops_more_than_it_brings():
    rules = {"excludes": {"straight": ["full_flush"]}}
    assert "straight" in items(score("12345678m 4s 222m 55m", "2m"))
    assert items(score("12345678m 4s 222m 55m", "2m", rules=rules)).keys() >= {"full_flush"}


def test_reasons_point_at_the_tiles_in_both_languages():
    straight = score("12346789m 4s 234p EE", "1m").items[-1]
    assert (str(straight.name), str(straight.reason)) == ("Straight (一龙)", "The characters 1 to 9 are all there.")
    assert (straight.name.text("zh"), straight.reason.text("zh")) == ("一龙", "一万到九万俱全。")


@pytest.mark.parametrize(
    ("tiles", "more", "words"),
    [
        ("123567m 23444p 678s", {}, "bamboo: 678s"),
        ("123567m 234678p FF", {}, "bonus tile F is still in the hand"),
        (
            "123567m 23p 4s EE",
            {"melds": [{"type": "pung", "tile": "8p"}]},
            "worth 2, which is 1 short of the minimum of 3",
        ),
        ("123567m 234678p 4s E", {"wild_run": 1}, "A wild (4s) was thrown earlier"),
    ],
)
def test_a_refusal_says_what_stood_in_the_way(tiles, more, words):
    assert words in str(score(tiles, "1m", **more).error.message)


def test_a_request_with_seats_gets_the_payments():
    assert score("123567m 234678p EE", "1m", seat=2, dealer=1, streak=2).deltas == [-6, -9, 21, -6]
    assert score("123567m 234678p EE", heavenly=True, seat=2, dealer=1).error.code == "impossible_hand"
