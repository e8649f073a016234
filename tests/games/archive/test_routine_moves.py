"""A routine move is worked out before the lock is taken, and must not overwrite what came between."""

import pytest

from games import engine
from games.archive.live import MovesIn, add_moves
from games.clubs.access import Actor
from games.common.problems import Conflict, PreconditionFailed
from games.models import Draft, Game
from tests.live import DISCARD, DRAW, open_with, play


def test_a_move_on_an_old_copy_of_the_game_is_judged_on_the_new_one(club, recorder):
    opened = open_with(recorder, sealed=False)
    one, two, three = (Game.objects.select_related("draft").get() for _ in range(3))
    play(recorder, opened, 0, DISCARD, DRAW)

    def discard(game, tile, **options):
        return add_moves(
            game, 0, MovesIn(after=0, moves=[engine.Move("discard", 0, tile)]), Actor.operator(), **options
        )

    with pytest.raises(Conflict, match="different move"):
        discard(one, "E")
    with pytest.raises(PreconditionFailed):
        discard(two, "N", version=two.version)
    assert not discard(three, "N").is_new
    assert [move.tile for move in Draft.objects.get().live.log.hand.moves] == ["N", "9s"]


def test_a_routine_move_takes_five_statements_and_a_transaction(club, recorder, django_assert_max_num_queries):
    opened = open_with(recorder)
    with django_assert_max_num_queries(7):
        play(recorder, opened, 0, DISCARD)
