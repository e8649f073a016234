"""The demo's records. Stored text cannot follow the reader's language, so titles are in both."""

from collections.abc import Iterator
from datetime import date, timedelta
from random import Random

from msgspec.structs import replace

from games import engine
from games.engine.simulation import simulate_game

# 模拟 is "simulated", and the rest are the flower and season tiles.
PLAYERS = [f"模拟·{tile}" for tile in "梅兰竹菊春夏秋冬"]
WEEKS = 14
EVIDENCE: tuple[engine.Evidence, ...] = ("wall", "wall", "moves", "showdown")

# Full flush with a straight; luxury seven pairs; all honours; a win after two thrown wilds.
BIG_HANDS = [
    {"seat": 0, "indicator": "3s", "tiles": "123m456m789m234m55m", "winning_tile": "5m"},
    {"seat": 2, "indicator": "S", "tiles": "1111m44m66m22p55p88p", "winning_tile": "8p"},
    {"seat": 1, "indicator": "3s", "tiles": "EEESSSWWWNNN4sP", "winning_tile": "P"},
    {"seat": 3, "indicator": "3s", "tiles": "234m567m345p678p4s9p", "winning_tile": "9p", "wild_run": 2},
]


def weekly_games(rng: Random, today: date) -> Iterator[engine.Record]:
    """Two Zongyang tables an evening, and a Hongzhong one after them."""
    for week in range(WEEKS):
        day, seated = today - timedelta(days=7 * (WEEKS - week) - 2), rng.sample(PLAYERS, 8)
        for table in range(2):
            record = simulate_game(rng, 8, players=seated[table::2], evidence=EVIDENCE[(week + table) % len(EVIDENCE)])
            yield replace(record, played_at=f"{day}T19:{table}0:00")
        record = simulate_game(rng, 4, {"variant": "hongzhong"}, seated[2:6])
        yield replace(record, played_at=f"{day}T21:30:00")


def big_hands() -> engine.Record:
    hands = [{"showdown": showdown} for showdown in BIG_HANDS]
    return engine.read_record({"title": "大牌 Big hands", "players": PLAYERS[:4], "hands": hands})


def short_game(rng: Random, title: str) -> engine.Record:
    return replace(simulate_game(rng, 4, players=rng.sample(PLAYERS, 4)), title=title)


def stacked_game(rng: Random) -> engine.Record:
    """A guest is slipped wilds, so that the audit has unlikely luck to report."""
    record = simulate_game(rng, 8, players=["模拟·客", *PLAYERS[5:]], extra_wilds=3)
    return replace(record, title="动过手脚的牌墙 Stacked walls")


def reshuffled(rng: Random, hand: engine.Hand) -> engine.Hand:
    return replace(hand, wall=sorted(hand.wall or (), key=lambda _: rng.random()), moves=[], claim=None)


def miscounted(record: engine.Record) -> tuple[engine.Record, int]:
    """The table forgets an item of the best hand. Also returns which hand that is."""
    verdicts = engine.verify(record).hands
    index = max(range(len(verdicts)), key=lambda index: verdicts[index].points or 0)
    points = sum(item.points for item in verdicts[index].items[:-1])
    return _with_hand(record, index, claim=engine.Claim(points=points)), index


def misplayed(record: engine.Record) -> tuple[engine.Record, int]:
    """Midway through the last hand, a seat discards out of turn. Also returns which seat."""
    moves = list(record.hands[-1].moves or ())
    discards = [place for place, move in enumerate(moves) if move.type == "discard"]
    place = discards[len(discards) // 2]
    moves[place] = replace(moves[place], seat=(moves[place].seat + 2) % 4)
    return _with_hand(record, len(record.hands) - 1, moves=moves), moves[place].seat


def _with_hand(record: engine.Record, index: int, **changes: object) -> engine.Record:
    hands = list(record.hands)
    hands[index] = replace(hands[index], **changes)
    return replace(record, hands=hands)
