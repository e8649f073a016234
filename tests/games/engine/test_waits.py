from random import Random

from games import engine
from tests.effort import how_many
from tests.games.engine.brute_force import KINDS
from tests.games.engine.random_hands import random_request


def hints(tiles, **more):
    return engine.hints(engine.read_hints_request({"indicator": "3s", "tiles": tiles, **more}))


def scores_of_draws(request):
    drawn = [request | {"tiles": [*request["tiles"], tile], "winning_tile": tile} for tile in KINDS]
    scores = [engine.score(engine.read_score_request(one)) for one in drawn]
    return {tile: score.points for tile, score in zip(KINDS, scores, strict=True) if score.valid}


def test_hints_agree_with_scoring_each_draw():
    rng, waiting = Random(7), 0
    for _ in range(hands := how_many(40, 150)):
        request = random_request(rng, rng.randint(0, 4))
        request["tiles"].remove(request.pop("winning_tile"))
        waits = engine.hints(engine.read_hints_request(request)).waits
        assert {wait.tile: wait.points for wait in waits} == scores_of_draws(request), request
        waiting += bool(waits)
    assert waiting > hands / 2


def test_hints_after_each_discard_agree_too():
    rng = Random(8)
    for _ in range(how_many(4, 12)):
        request = random_request(rng, rng.randint(0, 2))
        answer = engine.hints(engine.read_hints_request(request))
        assert answer.now == engine.score(engine.read_score_request(request))
        assert {discard.tile for discard in answer.discards} == set(request["tiles"])
        for discard in answer.discards:
            rest = request["tiles"].copy()
            rest.remove(discard.tile)
            after = request | {"tiles": rest, "chain": 0, "wild_run": request["wild_run"] + discard.throws_wild}
            assert {wait.tile: wait.points for wait in discard.waits} == scores_of_draws(after), request


def test_waits_have_points_and_unseen_copies():
    waits = hints("23567m 234678p EE").waits
    assert [(wait.tile, wait.points, wait.unseen) for wait in waits] == [("1m", 6, 4), ("4m", 6, 4), ("4s", 5, 4)]


def test_any_tile_wins_but_for_the_third_suit():
    answer = hints("123567m 234678p 4s")
    assert answer.any_tile
    assert {miss.tile: miss.error.code for miss in answer.near_misses} == {
        f"{rank}s": "no_missing_suit" for rank in "12356789"
    }
    assert str(hints("123567999m EEE 4s").message) == "Any tile wins (跑风)."
    assert not hints("23567m 23678p 4s EE").any_tile


def test_throwing_a_wild_shows_its_worth():
    thrown = next(discard for discard in hints("123567m 234678p 44s").discards if discard.throws_wild)
    assert {wait.points for wait in thrown.waits} == {17}


def test_a_win_that_depends_on_the_tile_just_drawn_is_not_promised():
    answer = hints("123567m 234678p 4s E", wild_run=1)
    assert (answer.now.valid, [(wait.tile, wait.points) for wait in answer.if_drawn]) == (False, [("E", 17)])


def test_hongzhong_hints_come_before_the_horses():
    answer = engine.hints(
        engine.read_hints_request({"tiles": "23567m 234p 678s 99s", "rules": {"variant": "hongzhong"}})
    )
    assert [(wait.tile, wait.points) for wait in answer.waits] == [("1m", 1), ("4m", 1), ("C", 1)]


def test_an_impossible_hand_gets_no_hints():
    assert [hints(tiles).error.code for tiles in ("123m", "11111m 234678p EE")] == ["impossible_hand"] * 2
