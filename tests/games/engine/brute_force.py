"""The rules read literally: every kind is tried for every wild. It shares no code with the engine."""

from collections import Counter
from itertools import combinations_with_replacement, pairwise

KINDS = [f"{rank}{suit}" for suit in "mps" for rank in range(1, 10)] + list("ESWNCFP")
CYCLES = [KINDS[0:9], KINDS[9:18], KINDS[18:27], list("ESWN"), list("CFP")]
VALUES = {
    **dict.fromkeys(["win", "missing_suits", "hard", "nine_tiles", "replacements", "red_dragons", "white_dragons"], 1),
    **dict.fromkeys(["concealed", "any_tile_wait", "kong_bloom"], 3),
    **{"half_flush": 6, "full_flush": 10, "all_honours": 60, "seven_pairs": 6, "luxury_seven_pairs": 12},
    **{"straight": 8, "thirteen_scattered": 30, "heavenly": 20},
}
REFUSALS = ["no_missing_suit", "wild_discard_restriction", "below_minimum"]


def wild_of(indicator):
    cycle = next(cycle for cycle in CYCLES if indicator in cycle)
    return cycle[(cycle.index(indicator) + 1) % len(cycle)]


def best(request):
    """The points of the best reading, or the code of the refusal."""
    rules, wild = request["rules"], request.get("wild") or wild_of(request["indicator"])
    bonus = "C" if wild == "F" else "F"
    results = [judge(request, wild, *reading) for reading in readings(request, wild, bonus)]
    if wins := [result for result in results if isinstance(result, int)]:
        points = max(wins) + sum(rules["own_items"][name] for name in request.get("declared", []))
        return min(points, rules.get("max_points") or points)
    return max(
        results, key=REFUSALS.index, default="bonus_tile_in_hand" if bonus in request["tiles"] else "no_winning_shape"
    )


def payments(request, points):
    """Each payment is made on its own."""
    rules, winner, seats = request["rules"], request["seat"], range(request["seats"])
    owed = []
    for loser in seats:
        bonus = 2 * request["streak"] - 1 if request["streak"] and request["dealer"] in (winner, loser) else 0
        sides = request["side_stakes"][winner] + request["side_stakes"][loser]
        owed.append((loser, winner, points + rules["base_points"] + bonus + sides))
    for kong in request["kong_payments"]:
        owed += [(payer, kong["seat"], rules["kong_points"]) for payer in seats if kong.get("from", payer) == payer]
    deltas = [0 for _ in seats]
    for payer, paid, amount in owed:
        deltas[payer] -= amount * rules["stake"]
        deltas[paid] += amount * rules["stake"]
    return deltas


def readings(request, wild, bonus):
    tiles, melds = request["tiles"], request["melds"]
    stands_in = wild not in "CF"
    real = [tile for tile in tiles if tile != wild]
    for turned in range(real.count("C") + 1 if stands_in else 1):
        plain = [*(Counter(real) - Counter(C=turned)).elements(), *[wild] * turned]
        for meld_kind in ["C", wild] if stands_in and any(meld["tile"] == "C" for meld in melds) else ["C"]:
            melded = [
                meld_kind if meld["tile"] == "C" else meld["tile"]
                for meld in melds
                for _ in range(3 + (meld["type"] != "pung"))
            ]
            reds = (plain + melded).count("C") if stands_in else 0
            if not melds and scattered(plain):
                yield "thirteen_scattered", plain, [], False, reds
            if bonus in plain:
                continue
            allowed = [kind for kind in KINDS if kind not in (bonus, "F")]
            for chosen in combinations_with_replacement(allowed, len(tiles) - len(real)):
                kinds = plain + list(chosen)
                for shape, pairs, runs in shapes(kinds, melded, request["rules"]):
                    yield shape, kinds + melded, runs, waits(request, wild, plain, chosen, pairs), reds


def waits(request, wild, plain, chosen, pairs):
    winning = request["winning_tile"]
    if winning == wild:
        return any(chosen.count(kind) >= 2 for kind in pairs)
    return any(
        kind in pairs and kind in plain and kind in chosen
        for kind in ([winning, wild] if winning == "C" else [winning])
    )


def scattered(plain):
    ranks = [sorted(int(tile[0]) for tile in plain if tile[1:] == suit) for suit in "mps"]
    return len(set(plain)) == len(plain) and all(high - low >= 3 for suit in ranks for low, high in pairwise(suit))


def shapes(kinds, melded, rules):
    counts = Counter(kinds)
    if not melded and all(count % 2 == 0 for count in counts.values()):
        yield "seven_pairs", list(counts), []
    if rules.get("all_honours_any_shape") and all(len(kind) == 1 for kind in kinds + melded):
        yield "all_honours", [], []
    for pair in [kind for kind, count in counts.items() if count >= 2]:
        rest = sorted(kinds)
        rest.remove(pair)
        rest.remove(pair)
        yield from (("standard", [pair], runs) for runs in sets(rest))


def sets(kinds):
    if not kinds:
        yield []
        return
    first = kinds[0]
    if kinds.count(first) >= 3:
        yield from sets(kinds[3:])
    run = [f"{int(first[0]) + step}{first[1]}" for step in range(3)] if len(first) == 2 else []
    if run and all(kind in kinds for kind in run):
        rest = kinds.copy()
        for kind in run:
            rest.remove(kind)
        yield from ([first, *runs] for runs in sets(rest))


def judge(request, wild, shape, kinds, runs, waiting, reds):
    rules, tiles, melds, chain = request["rules"], request["tiles"], request["melds"], request["chain"]
    suits = Counter(kind[1] for kind in kinds if len(kind) == 2)
    honours = any(len(kind) == 1 for kind in kinds)
    whites = tiles.count("P") + sum(3 + (meld["type"] != "pung") for meld in melds if meld["tile"] == "P")
    value = VALUES | rules.get("points", {})
    scaling = rules.get("chain_scales", "direct_call")
    if rules.get("straight_needs_runs"):
        straight = any(all(f"{rank}{suit}" in runs for rank in "147") for suit in "mps")
    else:
        straight = any(all(f"{rank}{suit}" in kinds for rank in "123456789") for suit in "mps")
    luxury = shape == "seven_pairs" and any(tiles.count(tile) == 4 for tile in tiles if tile != wild)
    steps = {
        "win": not request["wild_run"],
        "missing_suits": 3 - len(suits),
        "concealed": all(meld["type"] == "concealed_kong" for meld in melds),
        "hard": wild not in tiles,
        "nine_tiles": max(suits.values(), default=0) >= 9,
        "replacements": request["bonus_tiles"] + sum(meld["type"] != "pung" for meld in melds),
        "any_tile_wait": waiting and not chain,
        "kong_bloom": 0 if waiting else chain if scaling == "both" else min(chain, 1),
        "red_dragons": max(reds - 2, 0),
        "white_dragons": max(whites - 2, 0) if wild != "P" else 0,
        "half_flush": len(suits) == 1 and honours,
        "full_flush": len(suits) == 1 and not honours,
        "all_honours": not suits,
        "seven_pairs": shape == "seven_pairs" and not luxury,
        "luxury_seven_pairs": luxury,
        "straight": straight,
        "thirteen_scattered": shape == "thirteen_scattered",
    }
    held = {item: count * value[item] for item, count in steps.items() if count}
    if waiting and chain:
        held["direct_call"] = (1 if scaling == "neither" else chain) * value["kong_bloom"] + value["any_tile_wait"]
    if request["wild_run"]:
        held["wild_discard"] = [10, 30, 90, 200][request["wild_run"] - 1]
    dropped = {other for item in held for other in rules.get("excludes", {}).get(item, [])}
    points = sum(worth for item, worth in held.items() if item not in dropped)
    if len(suits) == 3:
        return "no_missing_suit"
    if request["wild_run"] and not (wild not in tiles or waiting or chain):
        return "wild_discard_restriction"
    return points if points >= rules.get("minimum_points", 3) else "below_minimum"
