from random import Random

import pytest

from games import engine
from games.engine.simulation import simulate_game
from replays.web.games import differences as page
from tests.live import HAND, open_with
from tests.records import answer, logged, record, reported, won


def differences(before, after):
    old = engine.TrackedRecord(engine.with_rules(before), engine.Tracking.load(None, len(before.hands)))
    change = engine.change_between(old, engine.apply_edits(old, [engine.ReplaceRecord(after)]))
    return page.differences(change, before.players, after.players, with_metadata=True)


def test_differences_are_in_words():
    before, after = logged(), logged() | {"rules": {"dealer_bonus": False}}
    after["hands"][0]["moves"].insert(0, {"type": "discard", "seat": 1, "tile": "5m"})
    assert differences(engine.read_record(before), engine.read_record(after)) == [
        ("Hand 1 · Move 1", "", "Bo discard 5 characters"),
        ("Dealer bonus", "Yes", "No"),
    ]


def test_any_two_records_can_be_compared():
    records = [simulate_game(Random(seed), 1, evidence=level) for seed in (1, 2) for level in engine.EVIDENCE]
    records.append(engine.read_record({"players": list("ABCDEF"), "totals": [5, -1, -1, -1, -1, -1]}))
    records.append(engine.read_record({"players": list("AB"), "totals": [-1, 1], "first_dealer": 3}))
    places = {found.place for one in records for other in records for found in differences(one, other)}
    assert len(places) > 20
    assert [place for place in places if "_" in place] == []


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        (record(reported(0)), record(reported(2)), ("Hand 1 · Winner", "Ann", "Cai")),
        (record(won(0)), record(won(0), won(3)), ("Hand 2", "", "Winner Dan")),
        (record(won(0), reported(1)), record(won(0)), ("Hand 2", "Winner Bo · The table's figure Points 10", "")),
        (
            record(reported(0)),
            record({"winner": 0, "claim": {"points": 10, "deltas": [30, -10, -10, -10]}}),
            ("Hand 1 · The table's figure · Payments", "", "Ann\xa0+30 · Bo\xa0−10 · Cai\xa0−10 · Dan\xa0−10"),
        ),
    ],
)
def test_figures_and_seats_are_given_with_names(before, after, expected):
    assert differences(engine.read_record(before), engine.read_record(after)) == [expected]


def test_a_dropped_log_is_summed_up():
    before = engine.read_record(logged())
    removed = [found.old for found in differences(before, engine.read_record(logged() | {"hands": [reported()]}))]
    assert {"Every hand as dealt", f"A log of {len(before.hands[0].moves)} moves"} <= set(removed)


@pytest.mark.parametrize("sealed", [False, True])
def test_undo_is_not_offered_for_a_sealed_hand(client, club, member, recorder, sealed):
    game = open_with(recorder, sealed=sealed)
    answer(recorder.put(f"/api/v1/games/{game['id']}/hands/0/", HAND | {"indicator": "4s"}), 200)
    client.force_login(member(club, "referee"))
    assert ("/history/2/undo/" in client.get(f"/games/{game['id']}/history/").text) != sealed
    assert client.get(f"/games/{game['id']}/sheet/").context["can_undo"] != sealed


def test_results_that_move_with_their_players_have_not_changed():
    before = engine.with_rules(engine.read_record(record(reported(0), {"claim": {"deltas": [2, -6, 2, 2]}})))
    old, names = engine.TrackedRecord(before, engine.Tracking.load(None, 2)), ["Bo", "Ann", "Cai", "Dan"]
    new = engine.apply_edits(old, [engine.SetSeating(names, 1, move_results=True)])
    change = engine.change_between(old, new)
    change.new_seats = [1, 0, 2, 3]
    assert page.differences(change, before.players, names, with_metadata=True) == [
        ("Players · East", "Ann", "Bo"),
        ("Players · South", "Bo", "Ann"),
    ]
