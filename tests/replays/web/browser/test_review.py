from random import Random

from playwright.sync_api import expect

from games.archive.submit import submit
from games.engine.simulation import simulate_game
from games.models import Role
from replays.standings.upkeep import bring_up_to_date


def test_from_this_is_me_to_the_costliest_turn(page, club, actor, member, sign_in, shot):
    submit(club, simulate_game(Random(2), 6, players=["阿强", "小梅", "老王", "大刘"]), actor)
    bring_up_to_date(club)
    sign_in(page, member(club, Role.VIEWER))
    page.goto("/clubs/riverside/players/")
    page.get_by_role("link", name="小梅").click()
    page.get_by_role("button", name="这是我").click()
    page.goto("/")
    shot(page, "home-own")
    page.get_by_role("link", name="小梅").click()
    shot(page, "own-results")
    page.locator("a[href$='#review']").first.click()
    expect(page.locator("#review")).to_be_in_viewport()
    expect(page.locator(".chart [data-series]")).to_have_count(4)
    page.locator("#hinting").check()
    page.locator("#review [data-move]").first.click()
    expect(page.locator("#hints .advice")).to_be_in_viewport()
    shot(page, "review")
