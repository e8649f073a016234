from random import Random

import pytest

from games import engine
from games.engine.simulation import simulate_game
from tests.records import record, reported


def tracked(game):
    return engine.TrackedRecord(engine.with_rules(game), engine.Tracking.load(None, len(game.hands)))


def win(seat, **more):
    return engine.read_hand(reported(seat) | more)


def of(*hands):
    return tracked(engine.read_record(record(*map(engine.to_builtins, hands))))


@pytest.mark.parametrize("evidence", ["wall", "moves"])
@pytest.mark.parametrize("action", ["replace", "insert", "remove"])
def test_later_logs_keep_their_deal_when_an_earlier_hand_changes(evidence, action):
    before = tracked(simulate_game(Random(3), 5, evidence=evidence))
    played = engine.verify(before.record).hands
    edit = {
        "replace": engine.ReplaceHand(0, win(1 if played[1].dealer == 0 else 0)),
        "insert": engine.InsertHand(win(1), before=0),
        "remove": engine.RemoveHand(0),
    }[action]
    after = engine.apply_edits(before, [edit])
    assert after.tracking.kept
    hands = engine.verify(engine.read_record(engine.canonical_json(after.record))).hands
    assert [(hand.status, hand.deltas) for hand in hands[-4:]] == [("verified", hand.deltas) for hand in played[1:]]


@pytest.mark.parametrize(("keep_deals", "second"), [(False, (None, None)), (True, (0, 1))])
def test_hands_with_no_deal_of_their_own_keep_it_only_on_request(keep_deals, second):
    after = engine.apply_edits(of(win(0), win(0), win(0)), [engine.ReplaceHand(0, win(1))], keep_deals=keep_deals)
    assert [(hand.dealer, hand.streak) for hand in after.record.hands] == [(None, None), second, (None, None)]
    plain = (engine.read_record(record(reported(first), reported(0), reported(0))) for first in (0, 1))
    assert engine.keep_later_deals(*plain, every_hand=keep_deals).hands == after.record.hands


def test_a_wrong_dealer_is_not_excused_by_a_correction_elsewhere():
    after = engine.apply_edits(of(win(0), win(0, dealer=3)), [engine.ReplaceHand(0, win(1))])
    assert after == of(win(1), win(0, dealer=3))


def test_stating_a_kept_deal_makes_it_the_word_of_the_table():
    kept = engine.apply_edits(of(win(0), win(0)), [engine.ReplaceHand(0, win(1))], keep_deals=True)
    after = engine.apply_edits(kept, [engine.StateDeal(1, 0, 1), engine.ReplaceHand(0, win(2))])
    assert after == of(win(2), win(0, dealer=0, streak=1))
    assert engine.apply_edits(after, [engine.StateDeal(1)]) == of(win(2), win(0))


def test_new_points_for_a_log_drop_the_old_payments():
    game = simulate_game(Random(1), 1, evidence="moves")
    right = engine.verify(game).hands[0]
    game.hands[0].claim = engine.Claim(points=right.points + 1, deltas=[3, -1, -1, -1])
    hand = engine.load(engine.dump(game.hands[0]), engine.Hand)
    hand.claim.points = right.points
    assert engine.verify(engine.apply_edits(tracked(game), [engine.ReplaceHand(0, hand)]).record).status == "verified"


@pytest.mark.parametrize(
    ("winners", "ids"),
    [
        ([0, 3, 2], [0, 1, 2]),
        ([1, 2], [1, 2]),
        ([3, 0, 1, 2], [3, 0, 1, 2]),
        ([2, 0, 1], [2, 0, 1]),
        ([1, 2, 3], [1, 2, 3]),
    ],
)
def test_the_hands_of_a_whole_record_are_lined_up_with_the_stored_ones(winners, ids):
    whole = engine.ReplaceRecord(of(*map(win, winners)).record)
    assert engine.apply_edits(of(win(0), win(1), win(2)), [whole]).tracking.ids == ids


def some_hand(rng):
    deal = rng.choice([{}, {"dealer": rng.randrange(4)}, {"dealer": rng.randrange(4), "streak": rng.randrange(3)}])
    return rng.choice([win(rng.randrange(4), **deal)] * 3 + [engine.Hand(claim=engine.Claim(deltas=[3, -1, -1, -1]))])


def some_game(rng):
    return of(*(some_hand(rng) for _ in range(rng.randint(1, 5))))


def some_edit(rng, game):
    ids = game.tracking.ids
    edits = [
        engine.InsertHand(some_hand(rng), rng.choice([None, *ids])),
        engine.SetSeating(rng.sample(game.record.players, 4), rng.randrange(4), rng.randrange(4), rng.random() < 0.5),
        engine.ReplaceRecord(some_game(rng).record),
    ]
    if ids:
        edits += [engine.ReplaceHand(rng.choice(ids), some_hand(rng)), engine.RemoveHand(rng.choice(ids))]
    return rng.choice(edits)


def test_edits_are_reverted_exactly():
    for seed in range(150):
        edit_and_revert(Random(seed))


def edit_and_revert(rng):
    states, changes = [some_game(rng)], []
    for _ in range(4):
        before = states[-1]
        states.append(engine.apply_edits(before, [some_edit(rng, before)], keep_deals=rng.random() < 0.5))
        changes.append(engine.load(engine.dump(engine.change_between(before, states[-1])), engine.RecordChange))
        assert changes[-1].is_consistent
        assert states[-1].tracking.fits(states[-1].record)
    now = states.pop()
    for change, expected in zip(changes[::-1], states[::-1], strict=True):
        now = engine.apply_edits(now, [engine.Revert(change)])
        assert engine.canonical_json(now.record) == engine.canonical_json(expected.record)
        assert (now.tracking.ids, now.tracking.kept) == (expected.tracking.ids, expected.tracking.kept)
