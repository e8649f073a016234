"""Hands of every kind. The engine's own tests vouch for what tiles are worth, so the model is told their points."""

from functools import cache
from random import Random

from games import engine
from games.engine.simulation import simulate_game
from tests.machine import model


def random_streak(rng, sheet):
    return rng.randrange(3) if sheet.variant == "zongyang" else 0


def random_hand(rng, serial, sheet, due=None):
    """With `due`, it may name that seat as its dealer."""
    seat, other = rng.sample(range(sheet.size), 2)
    points, stated = rng.randint(1, 12), {"dealer": rng.randrange(sheet.size), "streak": random_streak(rng, sheet)}
    kind = rng.choices(["points", "showdown", "log", "exhausted", "abandoned", "payment"], [5, 2, 2, 1, 2, 1])[0]
    if kind == "payment":
        payment = tuple(points * ((each == seat) - (each == other)) for each in range(sheet.size))
        return model.Hand(serial, payment=payment)

    fields = rng.choices([{}, {"dealer": due}, stated], [7, 2, 1])[0]
    if rng.random() < 0.3:
        fields |= {"side_stakes": tuple(rng.randrange(4) for _ in sheet.players)}
    if rng.random() < 0.3:
        fields |= {"kongs": ((other, rng.choice([None, seat])),)}
    if kind == "log":
        fields |= stated if due is None else {} if "dealer" in fields else {"dealer": due}
        fields |= logged(sheet, fields["dealer"], is_abandoned=rng.random() < 0.3)
    elif kind == "showdown":
        fields |= {"winner": seat, **shown(sheet)}
    else:
        fields |= {"winner": seat, "points": points} if kind == "points" else {"is_abandoned": kind == "abandoned"}
    has_own_item = kind in ("showdown", "log") and sheet.variant == "zongyang" and rng.random() < 0.5
    return model.Hand(serial, has_own_item=has_own_item, **fields)


@cache
def simulated(variant, size, evidence):
    """A hand that East deals and somebody wins, as stored, with its points. Two name the wild."""
    rules = {"variant": variant} | ({"kong_points": 1} if variant == "zongyang" else {})
    for seed in range(100):
        game = simulate_game(Random(seed), 1, rules, "ABCD"[:size], evidence, named_wild=size == 2)
        record = engine.read_record(engine.dump(game))
        if (verdict := engine.verify(record).hands[0]).winner is not None and not any(verdict.kong_deltas or ()):
            return engine.to_builtins(record.hands[0]), verdict.points
    raise AssertionError("Nobody won.")


def shown(sheet):
    hand, points = simulated(sheet.variant, sheet.size, "showdown")
    return {"showdown": hand["showdown"], "points": points}


def logged(sheet, dealer, is_abandoned):
    hand, points = simulated(sheet.variant, sheet.size, "moves")
    moves = [move | {"seat": (move["seat"] + dealer) % sheet.size} for move in hand["moves"]]
    log = {name: hand[name] for name in ("indicator", "wild", "horses") if name in hand}
    log |= {"deal": hand["deal"][-dealer:] + hand["deal"][:-dealer], "moves": moves[:5] if is_abandoned else moves}
    return {"log": log, "kongs": (), "is_abandoned": is_abandoned, "winner": moves[-1]["seat"], "points": points}
