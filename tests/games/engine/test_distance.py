"""E1 and E2 against a plain search, which shares no code with the engine."""

from functools import cache
from itertools import combinations
from random import Random

import pytest

from games import engine
from tests.effort import how_many
from tests.games.engine.brute_force import KINDS, scattered, wild_of
from tests.games.engine.random_hands import random_request

HANDS = how_many(8, 20)


def in_one_set(tiles):
    if len(set(tiles)) == 1:
        return True
    is_run = len(set(tiles)) == len(tiles) and {tile[1:] for tile in tiles} in ({"m"}, {"p"}, {"s"})
    return is_run and int(tiles[-1][0]) - int(tiles[0][0]) < 3


@cache
def most_in_groups(tiles, sets, pairs):
    """The first tile is dropped, or goes into a pair or a set with any others that fit."""
    if not tiles:
        return 0
    first, *rest = tiles
    most = most_in_groups(tuple(rest), sets, pairs)
    near = [place for place, tile in enumerate(rest) if tile == first or (tile[1:] and tile[1:] == first[1:])]
    for places in (chosen for count in range(3) for chosen in combinations(near, count)):
        group = [first, *(rest[place] for place in places)]
        left = tuple(tile for place, tile in enumerate(rest) if place not in places)
        if sets and in_one_set(group):
            most = max(most, len(group) + most_in_groups(left, sets - 1, pairs))
        if pairs and group in ([first], [first] * 2):
            most = max(most, len(group) + most_in_groups(left, sets, pairs - 1))
    return most


@cache
def most_apart(kinds):
    return max(size for size in range(4) for some in combinations(kinds, size) if scattered(list(some)))


def searched_distance(tiles, melds, wild, rules):
    zongyang = rules.get("variant") != "hongzhong"
    bonus, real, kept = "C" if wild == "F" else "F", [tile for tile in tiles if tile != wild], []
    for turned in range(real.count("C") + 1 if wild not in "CF" else 1):
        read = [tile for tile in real if tile != "C"] + ["C"] * (real.count("C") - turned) + [wild] * turned
        for missing in {*"mps"} - {meld["tile"][1:] for meld in melds} if zongyang else "-":
            usable = sorted((tile for tile in read if tile[1:] != missing), key=KINDS.index)
            plain = tuple(tile for tile in usable if tile != bonus)
            kept.append(most_in_groups(plain, 4 - len(melds), 1))
            if not melds and rules.get("seven_pairs", True):
                kept.append(most_in_groups(plain, 0, 7))
            if not melds and zongyang:
                apart = [most_apart(frozenset(tile for tile in usable if tile[1:] == suit)) for suit in "mps"]
                kept.append(sum(apart) + len({tile for tile in usable if len(tile) == 1}))
            if rules.get("all_honours_any_shape") and all(len(meld["tile"]) == 1 for meld in melds):
                kept.append(sum(len(tile) == 1 for tile in plain))
    return 14 - 3 * len(melds) - tiles.count(wild) - max(kept) if kept else None


def some_request(rng, variant):
    """A winning hand with any number of its tiles changed."""
    request = random_request(rng, rng.randint(0, 3))
    request = {key: request[key] for key in ("indicator", "wild", "tiles", "melds", "rules") if key in request}
    kinds = KINDS
    if variant == "hongzhong":
        kinds, rules = [*KINDS[:27], "C"], {"variant": variant, "seven_pairs": rng.random() < 0.5}
        melds = [meld for meld in request["melds"] if meld["tile"] in KINDS[:27]]
        tiles = [*(tile for tile in request["tiles"] if tile in kinds), *rng.choices(kinds, k=14)]
        request = {"tiles": tiles[: 14 - 3 * len(melds)], "melds": melds, "rules": rules}
    tiles = request["tiles"]
    for place in rng.sample(range(len(tiles)), rng.randrange(len(tiles))):
        tiles[place] = rng.choice(kinds)
    return request, kinds


@pytest.mark.parametrize("variant", ["zongyang", "hongzhong"])
def test_distance_and_useful_tiles_agree_with_a_plain_search(variant):
    rng, met = Random(25), set()
    for _ in range(HANDS):
        request, kinds = some_request(rng, variant)
        answer = engine.hints(engine.read_hints_request(request))
        if not answer.valid:
            continue
        melds, wild = request["melds"], request.get("wild") or wild_of(request.get("indicator", "P"))
        assert answer.distance == searched_distance(request["tiles"], melds, wild, request["rules"]), request
        discard = rng.choice(answer.discards)
        rest = request["tiles"].copy()
        rest.remove(discard.tile)
        distance = searched_distance(rest, melds, wild, request["rules"])
        held = [*rest, request.get("indicator"), *(m["tile"] for m in melds for _ in range(3 + (m["type"] != "pung")))]
        useful = [
            kind
            for kind in kinds
            if distance and held.count(kind) < 4
            if searched_distance([*rest, kind], melds, wild, request["rules"]) < distance
        ]
        assert (discard.distance, [each.tile for each in discard.useful]) == (distance, useful), (request, discard.tile)
        met.add(distance)
    assert met >= {1, 2, 3, 4}
