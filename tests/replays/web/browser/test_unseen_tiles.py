from random import Random

from playwright.sync_api import expect

from games import engine
from games.engine.simulation import simulate_game
from tests.replays.web.records import store


def test_unseen_tiles_lie_face_down_until_the_winner_shows_them(page, public_club, shot):
    (hand,) = simulate_game(Random(3), 1, evidence="observed").hands
    winner = hand.moves[-1].seat
    assert winner != 0
    page.goto(f"/games/{store(public_club, hands=[engine.to_builtins(hand)]).public_id}/hands/1/")

    def face_down(seat):
        return page.locator(f'.seat[data-seat="{seat}"] .concealed [data-tile="back"]')

    expect(face_down(winner)).to_have_count(13)
    expect(face_down(0)).to_have_count(0)
    shot(page, "replay-unseen")
    page.get_by_label("进度").fill(str(len(hand.moves)))
    expect(face_down(winner)).to_have_count(0)
