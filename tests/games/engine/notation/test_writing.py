"""Any record, written as text, reads back as the same record."""

from random import Random

from msgspec.structs import replace

from games import engine
from games.engine.notation.words import ACTIONS, FIELDS, SEAT_WORDS
from games.engine.simulation import hide_tiles, simulate_game
from tests.effort import how_many
from tests.games.engine.notation.logs import CHINESE, ENGLISH, read

WORDS = [word for vocabulary in (FIELDS, ACTIONS, SEAT_WORDS) for words in vocabulary.values() for word in words[:2]]
PIECES = [*WORDS, *' #＃"\\,，、:：=@{[?-\u3000\u200b😀İ', "hand 1", "第1局", "none", "1m", "Ｅ"]
METADATA = [{}, {"video_time": "1:05"}, {"video_time": "soon"}, {'a # "b"\n\u2028': [1.5, None, {"：": "Ａ @1:00"}]}]
RULES = [
    {},
    {"winner_deals": True, "max_points": None, "wild_run_counted": "latest", "wild_discard_points": [1, 2, 3, 4]},
    {"points": {"hard": 0}, "excludes": {"full_flush": ["nine_tiles"], "win": []}, "max_pungs": 3},
    {"variant": "hongzhong"},
    {"variant": "hongzhong", "horses": 0, "horses_without_wild": 0},
]


def assert_reads_back(record):
    for language in engine.LANGUAGES:
        text = engine.write_text(record, language)
        assert read(text) == record, text


def odd_text(rng):
    return "".join(rng.choices(PIECES, k=rng.choice([1, 1, 2, 4])))


def disturbed(rng, hand, record):
    """With slips in its moves, so that a draw that is due may be missing."""
    moves = hand.moves
    for _ in range(rng.choice([0, 0, 1, 4]) if moves else 0):
        at = rng.randrange(len(moves))
        seated = replace(moves[at], seat=rng.choice(record.seating.seats))
        moves = rng.choice(
            [moves[: at + 1], [*moves[:at], seated, *moves[at + 1 :]], moves[:at] + moves[at + 1 :] or moves]
        )
    moves = moves and [replace(move, metadata=rng.choice(METADATA)) if rng.random() < 0.1 else move for move in moves]
    items = rng.choice([None, None, None, {}, {"win": 1, "horses": 0}, record.rules.get("own_items")])
    claim = hand.claim and replace(hand.claim, items=items)
    hand = replace(hand, moves=moves, claim=claim, metadata=rng.choice([None, *METADATA]))
    if hand.deal is None and rng.random() < 0.3:
        hand = replace(hand, dealer=rng.choice(record.seating.seats), streak=rng.choice([None, 0]))
    return hand


def odd_record(rng):
    evidence = rng.choice(engine.EVIDENCE)
    room = {"own_items": {odd_text(rng): 1 for _ in range(4)}, "kong_points": 1, "stake": 2}
    extras = rng.choice([{}, {"named_wild": True, "side_stakes": 2, "abandoned": 0.3}])
    record = simulate_game(rng, 2, rng.choice([*RULES, room, room]), "ABCD"[: rng.randint(2, 4)], evidence, **extras)
    if evidence == "moves" and rng.random() < 0.5:
        record = hide_tiles(record, lambda seat: rng.random() < 0.3)
    hands = [disturbed(rng, hand, record) for hand in record.hands]
    if hands and rng.random() < 0.3:
        hands.insert(1, engine.Hand(claim=engine.Claim(deltas=[3, -rng.randrange(3), 0, -2][: len(record.players)])))
    count = rng.randint(2, 8) if record.totals else len(record.players)
    return replace(
        record,
        hands=hands,
        players=[odd_text(rng) for _ in range(count)],
        totals=record.totals and [rng.randint(-99, 99) for _ in range(count)],
        title=rng.choice([None, "", odd_text(rng)]),
        external_id=rng.choice([None, odd_text(rng)]),
        played_at=rng.choice([None, "2026-03-14", "2026-03-14T19:30:00.5Z"]),
        first_dealer=rng.choice([0, 0, 3 if record.totals else count - 1]),
        first_streak=0 if record.variant == "hongzhong" else rng.choice([0, 2]),
        metadata=rng.choice([None, *METADATA]),
    )


def test_any_record():
    rng, evidence = Random(8), set()
    for _ in range(how_many(50, 200)):
        try:
            record = engine.read_record(engine.dump(odd_record(rng)))
        except engine.Unreadable:
            continue  # such as a blank name
        assert_reads_back(record)
        evidence.add(engine.verify(record).evidence)
    assert evidence == set(engine.EVIDENCE)


def test_a_player_may_be_named_after_any_word():
    records = [simulate_game(Random(3), 3, rules, evidence="showdown") for rules in RULES[::3]]
    for record in [read(CHINESE), *(engine.read_record(engine.dump(record)) for record in records)]:
        for word in WORDS:
            assert_reads_back(replace(record, players=[word, f"{word}:", f"{word} draw", f"{word[0]}#"]))


def test_a_log_is_written_as_people_type_it():
    expected = ENGLISH.replace("hand 1", "\nhand 1").replace("4s 234p", "234p 4s")
    assert engine.write_text(read(ENGLISH)) == expected.replace("pung", "pung 9s").replace("bonus", "bonus F")
    assert "南家 打 9条\n北家 碰 9条 打 西\n东家 摸 发 补 发 摸 东 胡 @12:40\n" in engine.write_text(
        read(CHINESE), "zh"
    )


def test_one_hand_of_a_game_keeps_its_verdict():
    record = engine.read_record(engine.dump(simulate_game(Random(5), hands=5, evidence="showdown")))
    alone = [engine.verify(read(engine.write_text(record, "zh", hand))).hands[0] for hand in range(5)]
    assert alone == engine.verify(record).hands
    assert {hand.dealer for hand in alone} != {0}


def test_an_unfinished_hand_reads_back_after_each_move():
    hand = read(CHINESE).hands[0]
    for count in range(len(hand.moves) + 1):
        so_far = replace(hand, moves=hand.moves[:count])
        assert engine.read_hand_text(engine.write_hand_text(so_far, "zh").encode())[0] == so_far
