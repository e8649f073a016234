"""Score requests at or near a win, crowded with what is rare in play: flushes, red dragons and odd house rules."""

from collections import Counter

from tests.games.engine.brute_force import KINDS, VALUES, wild_of

ITEMS = [*VALUES, "direct_call", "wild_discard"]
DEPEND_ON_READING = [
    "straight",
    "any_tile_wait",
    "direct_call",
    "nine_tiles",
    "full_flush",
    "seven_pairs",
    "red_dragons",
]


def random_request(rng, wilds):
    while True:
        request = _attempt(rng, wilds)
        counts = Counter([*request["tiles"], request["indicator"]])
        counts[wild_of(request["indicator"])] += request["wild_run"]
        counts["C" if request["indicator"] == "C" else "F"] += request["bonus_tiles"]
        for meld in request["melds"]:
            counts[meld["tile"]] += 3 + (meld["type"] != "pung")
        if max(counts.values()) <= 4:
            return _in_a_room(rng, request) if rng.random() < 0.3 else request


def _in_a_room(rng, request):
    request["wild"] = wild_of(request.pop("indicator"))
    request["rules"] |= {"own_items": {"A": 4, "B": 9}, "max_points": rng.choice([None, 12])}
    return request | {"declared": rng.sample("AB", rng.randrange(3))}


def _attempt(rng, wilds):
    indicator = rng.choice(KINDS + list("CFPN"))
    wild = wild_of(indicator)
    families = rng.choices(["m", "p", "s", "", wild[1:]], k=rng.choice([1, 1, 2, 2, 3]))
    pool = [kind for kind in KINDS if kind[1:] in families and kind != "F"]
    tiles, melds = _shape(rng, pool, [wild, "F", "C" if wild == "F" else ""])
    tiles = [tile if tile != wild else "C" if wild not in "CF" else "E" for tile in tiles]
    if rng.random() < 0.15:
        tiles[rng.randrange(len(tiles))] = rng.choice([kind for kind in KINDS if kind != wild])
    for place in rng.sample(range(len(tiles)), min(wilds, len(tiles))):
        tiles[place] = wild
    bonus_tiles = rng.choice([0, 0, 1, 2])
    return {
        "indicator": indicator,
        "tiles": tiles,
        "melds": melds,
        "winning_tile": rng.choice(tiles),
        "bonus_tiles": bonus_tiles,
        "chain": rng.randint(0, bonus_tiles),
        "wild_run": rng.choice([0, 0, 0, 1, 2]),
        "rules": _rules(rng),
    }


def _shape(rng, pool, not_meldable):
    chance = rng.random()
    if chance < 0.2:
        return rng.choices([*pool, "C"], k=7) * 2, []
    if chance < 0.27:
        spread = [f"{rank}{suit}" for suit in rng.sample("mps", 2) for rank in rng.choice(["147", "258", "369", "159"])]
        return [*spread, *"ESWNCFP", rng.choice("CE")], []
    tiles, melds = [rng.choice(pool)] * 2, []
    for start in rng.sample(["1", "4", "7", ""], 4):
        kind = rng.choice(pool)
        if len(kind) == 2 and rng.random() < 0.75:
            first = int(start) if start and chance < 0.6 else rng.randint(1, 7)
            tiles += [f"{first + step}{kind[1]}" for step in range(3)]
        elif (kind := rng.choice([kind, kind, "C"])) not in not_meldable and rng.random() < 0.4:
            melds.append({"type": rng.choice(["pung", "added_kong", "claimed_kong", "concealed_kong"]), "tile": kind})
        else:
            tiles += [kind] * 3
    return tiles, melds


def _rules(rng):
    rules = {"max_pungs": 4}
    if rng.random() < 0.7:
        rules |= {
            "straight_needs_runs": rng.random() < 0.5,
            "all_honours_any_shape": rng.random() < 0.5,
            "chain_scales": rng.choice(["direct_call", "both", "neither"]),
            "minimum_points": rng.choice([0, 3, 8, 15]),
            "points": {item: rng.choice([0, 2, 25]) for item in rng.sample(sorted(VALUES), 3)},
            "excludes": {item: rng.sample(ITEMS, 7) for item in rng.sample(DEPEND_ON_READING, rng.randint(0, 3))},
        }
    return rules
