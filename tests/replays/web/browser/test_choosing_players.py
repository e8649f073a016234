"""Finding a player by typing part of their name, in Chinese."""

from playwright.sync_api import expect

from games.archive.players import create_player
from games.models import Role
from tests.live import open_with

LONG_NAME = "安徽省铜陵市枞阳县城关镇的老周师傅"
HIDDEN_PIXELS = "names => names.map(name => name.scrollWidth - name.clientWidth)"


def test_a_player_is_found_for_a_penalty_and_for_a_seat(new_page, sign_in, shot, club, member):
    for name in [*(f"阿{number}" for number in range(45)), "老周", "老周", "周大刘"]:
        create_player(club, name, "test")
    page = new_page()
    sign_in(page, member(club, Role.REFEREE))
    page.goto("/clubs/riverside/adjustments/")
    page.locator("summary").first.click()
    page.locator("[name=player]").fill("周")
    expect(page.locator(".suggestions button")).to_have_text(["老周 (1)", "老周 (2)", "周大刘"])
    shot(page, "choosing-a-player")
    page.get_by_role("button", name="老周 (2)").click()
    expect(page.locator(".suggestions")).to_be_hidden()
    page.locator("[name=points]").fill("5")
    page.locator("[name=reason]").first.fill("迟到")
    with page.expect_navigation():
        page.locator("[name=points]").press("Enter")
    assert club.adjustments.get().player == club.players.filter(name="老周").latest("pk")

    page.goto("/clubs/riverside/sheet/")
    page.locator("[name=player]").first.fill("阿44")
    page.get_by_role("button", name="阿44").click()
    expect(page.locator("[name=player]").first).to_have_attribute("data-id", club.players.get(name="阿44").public_id)


def test_long_names_are_offered_whole_under_a_narrow_field(new_page, sign_in, shot, club, member, recorder):
    open_with(recorder)
    for name in [LONG_NAME, LONG_NAME, "Simulated 周 04402"]:
        create_player(club, name, "test")
    page = new_page()
    sign_in(page, member(club, Role.VIEWER))
    page.goto("/clubs/riverside/?find=1")
    page.locator("[name=player]").fill("周")
    names = page.locator(".suggestions .name")
    expect(names).to_have_count(3)
    shot(page, "choosing-a-long-name")
    assert names.evaluate_all(HIDDEN_PIXELS) == [0, 0, 0]


def test_a_hands_line_gives_a_long_winners_name_whole(new_page, sign_in, shot, club, member, recorder):
    game, page = open_with(recorder, {"winner": 0, "claim": {"points": 5}}), new_page()
    club.players.filter(public_id=game["players"][0]["id"]).update(name=LONG_NAME)
    sign_in(page, member(club, Role.VIEWER))
    page.goto(f"/games/{game['id']}/")
    winner = page.locator(".hand > summary .name")
    expect(winner).to_have_text(LONG_NAME)
    shot(page, "a-long-winner")
    assert winner.evaluate_all(HIDDEN_PIXELS) == [0]
