"""Playing a hand through the API move by move."""

from tests.records import PLAYERS, act, logged, send

# Seat 0 deals. Nobody discards 9s or 8p, which only the concealed tiles have.
DEAL = ["12346789m 4s 234p EN", "1122335s 99s WWW P", "55566677788p SS", "567m 1199p 678s CCP"]
HAND = {"indicator": "3s", "deal": DEAL, "moves": []}
DISCARD = {"type": "discard", "seat": 0, "tile": "N"}
DRAW = {"type": "draw", "seat": 1, "tile": "9s"}


def open_with(client, hand=HAND, **fields):
    game = send(client, {"players": PLAYERS, **fields})
    return act(client, game, "hands", hand, 201)


def play(client, game, after, *moves, status=201, hand=0, **more):
    return act(client, game, f"hands/{hand}/moves", {"after": after, "moves": list(moves), **more}, status)


def whole_hand(seed=1, evidence="wall"):
    return logged(seed, evidence=evidence)["hands"][0]
