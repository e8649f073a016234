from playwright.sync_api import expect

from games.models import Role
from tests.live import open_with, play, whole_hand
from tests.records import act


def test_a_member_watches_a_sealed_game_to_its_end(new_page, sign_in, shot, club, member, recorder):
    hand = whole_hand()
    *moves, last = hand["moves"]
    game = open_with(recorder, hand | {"moves": []}, sealed=True)
    page = new_page()
    sign_in(page, member(club, Role.VIEWER))
    page.goto(f"/games/{game['id']}/")
    page.get_by_role("link", name="实时观战").click()
    expect(page.locator(".watch-seat")).to_have_count(4)
    expect(page.locator("[data-discards] .tile")).to_have_count(0)

    seats = play(recorder, game, 0, *moves)["frame"]["seats"]
    expect(page.locator("[data-discards] .tile")).to_have_count(sum(len(seat["discards"]) for seat in seats))
    shot(page, "watch")

    totals = play(recorder, game, len(moves), last)["totals"]
    expect(page.locator(".payments").first).to_contain_text(f"+{max(totals)}")
    shot(page, "watch-won")
    act(recorder, game, "finish")
    page.wait_for_url(f"**/games/{game['id']}/")
