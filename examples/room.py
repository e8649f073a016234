"""A small room app: three robots play from a shuffled wall, and the game is streamed to the service.

    python examples/room.py http://127.0.0.1:8000 TOKEN [SEED]

The room names its wild, and has an item of its own for a quick win. It dissolves during its last hand.
"""

import sys
from collections.abc import Iterator
from random import Random
from typing import Any

from client import Client, Refused

PLAYERS = ["Robot A", "Robot B", "Robot C"]
OWN_ITEM = "快胡"
RULES = {"own_items": {OWN_ITEM: 5}}
HANDS = 3
SUITED = [f"{rank}{suit}" for suit in "mps" for rank in range(1, 10)]
BONUS_TILE = "F"


class Robot:
    def __init__(self, tiles: list[str], wild: str) -> None:
        self.tiles, self.wild, self.bonus_tiles = tiles, wild, 0
        # A winning hand must lack a suit.
        self.unwanted = min("mps", key=lambda suit: sum(tile.endswith(suit) for tile in tiles))

    def worth(self, tile: str) -> int:
        if tile == self.wild:
            return 100
        if tile.endswith(self.unwanted):
            return -1
        neighbours = {f"{int(tile[0]) + step}{tile[1]}" for step in (-1, 1)} if tile in SUITED else set()
        return 3 * (self.tiles.count(tile) - 1) + 2 * len(neighbours & set(self.tiles))


def play(client: Client, wall: list[str], wild: str, dealer: int) -> Iterator[dict[str, Any]]:
    """What to send for each turn. The deal and the draws come from the wall's front, and replacements from its back."""
    order = [(dealer + step) % len(PLAYERS) for step in range(len(PLAYERS))]
    dealt: dict[int, list[str]] = {seat: [] for seat in order}
    for count in (4, 4, 4, 1):
        for seat in order:
            dealt[seat] += [wall.pop(0) for _ in range(count)]
    robots = {seat: Robot(tiles, wild) for seat, tiles in dealt.items()}
    seat, is_first_turn = dealer, True
    while wall:
        robot, chain = robots[seat], 0
        robot.tiles.append(drawn := wall.pop(0))
        moves = [] if is_first_turn else [{"type": "draw", "seat": seat, "tile": drawn}]
        while BONUS_TILE in robot.tiles and wall:
            robot.tiles.remove(BONUS_TILE)
            robot.tiles.append(drawn := wall.pop())
            robot.bonus_tiles, chain = robot.bonus_tiles + 1, chain + 1
            moves += [
                {"type": "bonus", "seat": seat, "tile": BONUS_TILE},
                {"type": "draw", "seat": seat, "tile": drawn},
            ]
        worst = min(robot.tiles, key=robot.worth)
        if not is_first_turn and robot.worth(worst) > 0:
            declared = [OWN_ITEM] if len(wall) > 40 else []
            shown = {"tiles": robot.tiles, "winning_tile": drawn, "bonus_tiles": robot.bonus_tiles, "chain": chain}
            score = client.post("score/", shown | {"wild": wild, "declared": declared, "rules": RULES, "seats": 3})
            if score["valid"]:
                moves.append({"type": "win", "seat": seat})
                yield {"moves": moves, "declared": declared, "claim": {"points": score["points"]}}
                return
        robot.tiles.remove(worst)
        yield {"moves": [*moves, {"type": "discard", "seat": seat, "tile": worst}]}
        seat, is_first_turn = (seat + 1) % len(PLAYERS), False


def main(server: str, token: str, seed: str | None = None) -> None:
    client, rng = Client(server, token), Random(seed)
    games = f"clubs/{client.get('me/')['clubs'][0]['slug']}/games/"
    game = client.post(games, {"players": PLAYERS, "rules": RULES})
    path = f"games/{game['id']}/"
    for index in range(HANDS):
        wall, wild = [*SUITED, *"ESWNCFP"] * 4, rng.choice(SUITED)
        rng.shuffle(wall)
        dealer, after = client.get(path)["verdict"]["next_dealer"], 0
        client.post(f"{path}hands/", {"wall": wall, "wild": wild, "moves": []})
        for turn in play(client, wall, wild, dealer):
            is_dissolved = index == HANDS - 1 and after > 3 and "claim" not in turn
            body = turn | {"after": after, "abandoned": is_dissolved}
            after = client.post(f"{path}hands/{index}/moves/", body)["move_count"]
            if is_dissolved:
                break
    verdict = client.post(f"{path}finish/", {})["verdict"]
    print(f"Game {game['id']}: {verdict['status']}")
    for player, total in zip(PLAYERS, verdict["totals"], strict=True):
        print(f"  {player}: {total:+}")


if __name__ == "__main__":
    if len(sys.argv) not in (3, 4):
        sys.exit(__doc__)
    try:
        main(*sys.argv[1:])
    except (Refused, OSError) as error:
        sys.exit(str(error))
