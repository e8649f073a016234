import pytest

from games import engine
from tests.examples import example
from tests.games.engine.helpers import moves, record

STRAIGHT = {"indicator": "3s", "tiles": "12346789m 4s 234p EE", "winning_tile": "1m"}  # 14 points
AT_STREAK = {**STRAIGHT, "seat": 1, "dealer": 0, "streak": 2}  # [-17, 45, -14, -14]


def explain(hand, **claim):
    return engine.explain(engine.read_explain_request({**hand, "claim": claim}))


def slips(answer):
    return [[(slip.kind, slip.item or slip.rules) for slip in entry.slips] for entry in answer.explanations]


def test_a_right_claim_needs_no_explanation():
    answer = explain(STRAIGHT, points=14)
    assert (answer.result, answer.explanations, answer.score.points) == ("right", [], 14)


def test_a_forgotten_item():
    answer = explain(STRAIGHT, points=6)
    assert slips(answer) == [[("item_omitted", "straight")]]
    assert answer.explanations[0].message.text("zh") == "漏算了一龙（8 分）。"


def test_an_item_that_the_hand_lacks_says_why_and_several_fits_are_called_several():
    answer = explain(STRAIGHT, points=15)
    assert str(answer.explanations[0].message) == "Hard hand (硬牌) was counted for 1, but the hand holds a wild (4s)."
    assert answer.message.code == "explain.several"


def test_claimed_items_single_out_the_explanation_however_many_slips_it_takes():
    counted = {"win": 1, "missing_suits": 1, "concealed": 3, "nine_tiles": 1, "straight": 8}
    assert slips(explain(STRAIGHT, points=15, items=counted | {"replacements": 1})) == [
        [("item_added", "replacements")]
    ]
    (only,) = slips(explain(STRAIGHT, items={"win": 1, "missing_suits": 1, "hard": 1}))
    assert {item for _, item in only} == {"concealed", "nine_tiles", "straight", "hard"}
    assert [("house_rule", {"points": {"straight": 5}})] in slips(explain(STRAIGHT, items=counted | {"straight": 5}))


def test_a_lower_reading_comes_with_its_groups():
    hand = {"indicator": "3s", "tiles": "112233m 445566p EE", "winning_tile": "1m"}
    (lower,) = [entry for entry in explain(hand, points=6).explanations if entry.kind == "lower_reading"]
    assert lower.slips[0].reading.shape == "standard"


@pytest.mark.parametrize(
    ("deltas", "wording"),
    [
        ([-14, 42, -14, -14], "slip.bonus.omitted"),
        ([-17, 51, -17, -17], "slip.bonus.everyone"),
        ([-14, 45, -17, -14], "slip.bonus.wrong_seat"),
        ([-19, 47, -14, -14], "slip.bonus.wrong_streak"),
        ([-16, 44, -14, -14], "slip.bonus.by_ones"),
        ([-17, 44, -14, -14], "slip.unbalanced.seat"),
        ([-90, 44, -1, -14], "slip.unbalanced"),
    ],
)
def test_slips_in_the_payments(deltas, wording):
    assert [slip.message.code for slip in explain(AT_STREAK, points=14, deltas=deltas).explanations[0].slips] == [
        wording
    ]


def test_two_slips_are_offered_only_when_one_will_not_do():
    found = slips(explain(AT_STREAK, points=6, deltas=[-6, 18, -6, -6]))
    assert found[0] == [("item_omitted", "straight"), ("dealer_bonus", None)]


def test_a_house_rule_that_is_offered_gives_the_claim_when_scored_again():
    hand = {"indicator": "3s", "tiles": "123345678999m EE", "winning_tile": "1m"}
    offered = {}
    for points in range(40):
        for entry in explain(hand, points=points).explanations:
            if entry.kind == "house_rule":
                offered |= entry.slips[0].rules
                assert engine.score(engine.read_score_request({**hand, "rules": entry.slips[0].rules})).points == points
    assert offered.keys() == {"max_points", "straight_needs_runs", "excludes"}


def test_nothing_is_invented():
    answer = explain(STRAIGHT, points=977)
    assert (answer.result, answer.explanations) == ("unexplained", [])


def test_a_refused_win_has_its_obstacle_and_the_house_that_would_allow_it():
    hand = {
        "indicator": "3s",
        "tiles": "123567m 23p 4s EE",
        "winning_tile": "1m",
        "melds": [{"type": "pung", "tile": "8p"}],
    }
    answer = explain(hand, points=2)
    assert answer.obstacle.code == "below_minimum"
    assert slips(answer) == [[("house_rule", {"minimum_points": 2})]]


def test_an_illegal_move_that_another_house_allows():
    deal = ["1235567m 23467p EN", "NN 112233s 789s 9m 9p", "55566677788s 99p", "SSSS WWW PP CC 11p"]
    log = moves("0 discard N, 1 pung N, 1 discard 9p, 2 draw 8m, 2 discard 8m, 3 draw 8m, 3 discard 8m")
    log += moves("0 draw 1p, 0 discard 1p, 1 draw 9m, 1 win")
    game = record({"indicator": "8p", "deal": deal, "moves": log}, rules={"max_pungs": 0})
    (answer,) = engine.explain(engine.read_explain_request(game)).hands
    assert (answer.obstacle.code, slips(answer)) == ("pung_limit", [[("house_rule", {"max_pungs": 1})]])


def test_a_record_is_explained_hand_by_hand():
    game = engine.read_record(example("mis-scored-game"))
    right, wrong = engine.explain_record(game).hands
    assert (right.result, slips(wrong)) == ("right", [[("item_omitted", "any_tile_wait")]])
    assert engine.load(engine.dump(wrong), engine.HandExplanation) == engine.explain_hand(game, 1)


def test_hongzhong_horses_and_kongs():
    shown = {"seat": 1, "tiles": "123567m 234p 678s 9s C", "horses": "1m 5p 2s 3s"}
    hand = {"showdown": shown, "kong_payments": [{"seat": 2}]}
    claims = [{"points": 2}, {"points": 4}, {"deltas": [-3, 9, -3, -3]}]
    game = engine.read_record(record(*({**hand, "claim": claim} for claim in claims), rules={"variant": "hongzhong"}))
    assert [slips(answer)[0] for answer in engine.explain_record(game).hands] == [
        [("item_omitted", "horses")],
        [("item_added", "horses")],
        [("item_omitted", "kong_payments")],
    ]


def test_the_search_is_bounded_and_says_so():
    game = engine.read_record(record(*[{"showdown": {**STRAIGHT, "seat": 1}, "claim": {"points": 6}}] * 33))
    assert [hand.result for hand in engine.explain_record(game).hands[15:17]] == ["explained", "not_searched"]
    assert engine.explain_hand(game, 32).result == "explained"


def test_a_heavenly_hand_with_no_seat_is_the_dealers():
    hand = {"indicator": "3s", "tiles": "123567m 234678p EE", "heavenly": True, "dealer": 2, "claim": {"points": 26}}
    assert engine.explain(engine.read_explain_request(hand)).result == "right"


def explained(*hands, **more):
    return engine.explain(engine.read_explain_request({"players": list("ABCD"), "hands": list(hands), **more}))


def test_figures_with_no_tiles_are_never_called_right():
    hands = explained({"winner": 0, "claim": {"points": 9999}}, {"claim": {"deltas": [-3, 1, 1, 1]}}).hands
    assert [(hand.result, hand.disagrees) for hand in hands] == [("unchecked", False)] * 2
    assert "only the arithmetic was checked" in str(hands[0].message)
    assert "only the arithmetic was checked" in str(explained(totals=[3, -1, -1, -1]).message)


def test_figures_that_stand_though_they_must_be_wrong_are_explained():
    unbalanced, paying = explained(
        {"winner": 0, "claim": {"deltas": [4, -1, -1, -1]}}, {"winner": 0, "claim": {"deltas": [-3, 1, 1, 1]}}
    ).hands
    assert [explanation.kind for explanation in unbalanced.explanations] == ["unbalanced"]
    assert paying.disagrees
    assert "named as the winner but pays 3" in str(paying.message)
    assert explained(totals=[4, -1, -1, -1]).imbalance == 1


FIFTEEN = {"showdown": {"seat": 1, "indicator": "3s", "tiles": "123456789m 234p EE", "winning_tile": "1m"}}


@pytest.mark.parametrize(
    ("hand", "claim", "more", "kind"),
    [
        (FIFTEEN, {"points": 45}, {}, "total_as_points"),
        (FIFTEEN, {"points": 45, "deltas": [-15, 45, -15, -15]}, {}, "total_as_points"),
        (FIFTEEN, {"points": 45, "deltas": [-45, 135, -45, -45]}, {}, "total_as_points"),
        (FIFTEEN, {"points": 48}, {"first_streak": 2}, "total_as_points"),
        (FIFTEEN, {"points": 18}, {"first_streak": 2}, "payment_as_points"),
        (FIFTEEN, {"points": 17}, {"rules": {"base_points": 2}}, "payment_as_points"),
        ({"winner": 1}, {"points": 45, "deltas": [-15, 45, -15, -15]}, {}, "total_as_points"),
    ],
)
def test_a_payment_typed_as_the_points_is_the_likeliest_slip(hand, claim, more, kind):
    first = explained(hand | {"claim": claim}, **more).hands[0].explanations[0]
    assert (first.kind, len(first.slips)) == (kind, 1)
    assert "the hand itself is worth 15" in str(first.message)


def test_the_winners_total_is_not_also_put_down_to_thirteen_scattered():
    (hand,) = explained(FIFTEEN | {"claim": {"points": 45}}).hands
    assert [explanation.kind for explanation in hand.explanations] == ["total_as_points"]
