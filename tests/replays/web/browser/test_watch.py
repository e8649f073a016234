from playwright.sync_api import expect

from games.models import Club
from tests.live import open_with, play, whole_hand
from tests.records import act


def test_a_visitor_watches_a_sealed_game_to_its_end(new_page, shot, club, recorder):
    hand = whole_hand()
    *moves, last = hand["moves"]
    game = open_with(recorder, hand | {"moves": []}, sealed=True)
    page = new_page()
    page.set_viewport_size({"width": 360, "height": 640})
    Club.objects.update(is_public=True)
    page.goto(f"/games/{game['id']}/")
    page.get_by_role("link", name="实时观战").click()
    expect(page.locator(".watch-seat")).to_have_count(4)
    expect(page.locator("[data-discards] .tile")).to_have_count(0)

    seats = play(recorder, game, 0, *moves)["frame"]["seats"]
    expect(page.locator("[data-discards] .tile")).to_have_count(sum(len(seat["discards"]) for seat in seats))
    shot(page, "watch")
    for seat in page.locator(".watch-seat").all():
        expect(seat).to_be_in_viewport(ratio=1)

    totals = play(recorder, game, len(moves), last)["totals"]
    expect(page.locator("[data-total]").nth(totals.index(max(totals)))).to_have_text(f"+{max(totals)}")
    shot(page, "watch-won")
    act(recorder, game, "finish")
    page.wait_for_url(f"**/games/{game['id']}/")


def test_the_table_leaves_a_visitors_page_when_the_club_turns_private(new_page, club, recorder):
    game, page = open_with(recorder), new_page()
    Club.objects.update(is_public=True)
    page.goto(f"/games/{game['id']}/watch/")
    expect(page.locator(".watch-seat")).to_have_count(4)
    page.allowed_errors.append("404")
    Club.objects.update(is_public=False)
    expect(page.locator(".watch-seat")).to_have_count(0)
